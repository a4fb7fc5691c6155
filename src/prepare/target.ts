import { dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { MOST_BYTES, readTextIfExists, refuseLinkOutside } from "../base/files.js";
import { ancestors, entersGitFolder, portableRelative, realLocation } from "../base/paths.js";
import { refuseHomeAsProject, type Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, hostPlaces, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import type { HostPath, Scope } from "../hosts/places.js";
import { globalRecordFile, PROJECT_RECORD } from "../ownership/record-file.js";

/** Where delivery writes: a project, or the hosts' user folders. Its paths are real, with links resolved. */
export interface Target {
  scope: Scope;
  root: string;
  recordFile: string;
  /** Those that its settings name. */
  hosts: Host[];
  /** With `name`, a file of that name beside it. Throws where a link leads somewhere that kitbag does not write. */
  pathOf(path: HostPath, name?: string): string;
  /** Every folder in which the host finds skills by itself when it starts here. */
  foldersReadBy(host: Host): string[];
  relative(path: string): string;
}

const knownHosts = (ids: string[] = []): Host[] => HOSTS.filter(({ id }) => ids.includes(id));
const beside = (path: string, name?: string): string => (name ? join(dirname(path), name) : path);

function projectTarget(workspace: Workspace): Target {
  refuseHomeAsProject(workspace);
  const { root, repositoryRoot } = workspace.project;
  const inProject = (path: string): string => {
    const real = refuseLinkOutside(repositoryRoot, join(root, path));
    if (!entersGitFolder(repositoryRoot, real)) return real;
    throw new UserError("LINK_OUTSIDE", "A link on this path leads into git's own folder", {
      path: join(root, path),
      hint: "Replace the link with a real file or folder.",
    });
  };
  return {
    scope: "project",
    root,
    recordFile: inProject(PROJECT_RECORD),
    hosts: knownHosts(workspace.declared.project.hosts),
    pathOf: (path, name) => inProject(beside(path.project, name)),
    foldersReadBy: (host) =>
      ancestors(root, repositoryRoot).flatMap((parent) => projectFoldersOf(host).map((folder) => join(parent, folder))),
    relative: (path) => portableRelative(root, path),
  };
}

function globalTarget(workspace: Workspace): Target {
  const places = hostPlaces(workspace);
  return {
    scope: "global",
    root: places.home,
    recordFile: globalRecordFile(workspace.folders),
    hosts: knownHosts(workspace.declared.operator.hosts),
    pathOf: (path, name) => realLocation(beside(path.user(places), name)),
    foldersReadBy: (host) => userFoldersOf(host, places),
    relative: (path) => portableRelative(places.home, path),
  };
}

export function targetOf(workspace: Workspace, global = false): Target {
  return global ? globalTarget(workspace) : projectTarget(workspace);
}

/** A host's settings file, of which a missing one is empty. Only the user's own hold history, and grow large. */
export function readHostFile({ scope }: Target, file: string): string {
  return readTextIfExists(file, scope === "project" ? MOST_BYTES.handWritten : MOST_BYTES.data) ?? "";
}
