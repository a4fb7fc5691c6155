import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { refuseLinkOutside } from "../base/files.js";
import { ancestors, portableRelative, realLocation } from "../base/paths.js";
import { refuseHomeAsProject, type Workspace } from "../config/workspace.js";
import type { Host, SkillSetting } from "../hosts/host.js";
import { hostPlaces, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import type { Marker } from "../ownership/marker.js";

/** Where delivery writes: a project, or the hosts' user folders. Its paths are real, with links resolved. */
export interface Target {
  scope: Marker["scope"];
  root: string;
  recordFile: string;
  skillsFolder(host: Host): string;
  /** Every folder in which the host finds skills by itself when it starts here. */
  foldersReadBy(host: Host): string[];
  settingFile(setting: SkillSetting): string;
  relative(path: string): string;
}

function projectTarget(workspace: Workspace): Target {
  refuseHomeAsProject(workspace);
  const { root, repositoryRoot } = workspace.project;
  const inProject = (path: string): string => {
    refuseLinkOutside(repositoryRoot, join(root, path));
    const real = realLocation(join(root, path));
    if (!/(^|\/)\.git(\/|$)/i.test(portableRelative(repositoryRoot, real))) return real;
    throw new UserError("LINK_OUTSIDE", "A link on this path leads into git's own folder", {
      path: join(root, path),
      hint: "Replace the link with a real file or folder.",
    });
  };
  return {
    scope: "project",
    root,
    recordFile: inProject(".kitbag/prepared.json"),
    skillsFolder: (host) => inProject(host.skills.folder.project),
    foldersReadBy: (host) =>
      ancestors(root, repositoryRoot).flatMap((parent) => projectFoldersOf(host).map((folder) => join(parent, folder))),
    settingFile: (setting) => inProject(setting.file.project),
    relative: (path) => portableRelative(root, path),
  };
}

function globalTarget(workspace: Workspace): Target {
  const places = hostPlaces(workspace);
  return {
    scope: "global",
    root: places.home,
    recordFile: join(workspace.folders.state, "prepared.json"),
    skillsFolder: (host) => realLocation(host.skills.folder.user(places)),
    foldersReadBy: (host) => userFoldersOf(host, places),
    settingFile: (setting) => realLocation(setting.file.user(places)),
    relative: (path) => portableRelative(places.home, path),
  };
}

export function targetOf(workspace: Workspace, global = false): Target {
  return global ? globalTarget(workspace) : projectTarget(workspace);
}
