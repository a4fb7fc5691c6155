import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { unlessBroken } from "../base/errors.js";
import { ancestors, isInside, portableRelative, realLocation } from "../base/paths.js";
import type { PackagePart } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import { allUserFolders, HOSTS, projectFoldersOf } from "../hosts/hosts.js";
import type { Boundary } from "../skill/links.js";
import { aliasedId, type Renaming } from "../skill/renaming.js";
import type { Layer, PackageOrigin } from "./digest.js";
import { OWN_SKILLS_FOLDER } from "./source-labels.js";

/** One folder of skills, and what it counts as. */
export interface Source {
  layer: Layer;
  /** What stands between `@` and the id in a qualified id. */
  scope: string;
  folder: string;
  /** Tells it from the other sources of its scope. */
  label: string;
  layout: "folder" | "package";
  boundary?: Boundary;
  rootName?: string;
  renaming?: Renaming;
  /** Only these ids, and what they depend on. */
  only?: string[];
  package?: PackageOrigin;
  /** Set for the skills that a catalog lists. Its `folder` is then the catalog's manifest or folder. */
  catalog?: true;
}

const PROJECT_FOLDERS = [OWN_SKILLS_FOLDER, ".agents/skills", ".claude/skills", ".zirv/skills", ".revolve/skills"];
export const REPOSITORY_FOLDERS = [...new Set([...PROJECT_FOLDERS, ...HOSTS.flatMap(projectFoldersOf)])];
const HOME_FOLDERS = [".agents/skills", ".claude/skills", ".zirv/skills", ".config/task-agent/skills"];

export function builtInSource({ folders }: Workspace): Source {
  // Source files and built files both lie two folders below the package's root.
  const folder = folders.builtIns ?? fileURLToPath(new URL("../../skills", import.meta.url));
  return { layer: "builtin", scope: "builtin", folder, label: "", layout: "folder" };
}

export function operatorSources(workspace: Workspace): Source[] {
  const { home, skills } = workspace.folders;
  const hostFolders = allUserFolders(workspace);
  const folders = new Set([skills, ...HOME_FOLDERS.map((folder) => join(home, folder)), ...hostFolders]);
  return [...folders].map((folder) => ({
    layer: "operator",
    scope: "operator",
    folder,
    label: isInside(home, folder) ? portableRelative(home, folder) : basename(folder),
    layout: "folder",
  }));
}

/** A looping or unreadable link is left for the scan to report. */
function realIfPossible(path: string): string {
  return unlessBroken(() => realLocation(path)) ?? path;
}

export function untrustedBoundary(repositoryRoot: string): Boundary {
  return { folder: repositoryRoot, name: "this untrusted repository", hint: "`kitbag trust` allows such links." };
}

/** From the working directory up to the repository's root, nearest first. */
export function repositoryFolders({ cwd, project }: Workspace): string[] {
  const directories = ancestors(cwd, project.repositoryRoot);
  return directories.flatMap((directory) => REPOSITORY_FOLDERS.map((folder) => join(directory, folder)));
}

export function repositorySources(workspace: Workspace, trusted: boolean): Source[] {
  const root = workspace.project.repositoryRoot;
  const operatorFolders = operatorSources(workspace).map(({ folder }) => realIfPossible(folder));
  return repositoryFolders(workspace)
    .filter((folder) => !operatorFolders.includes(realIfPossible(folder)))
    .map((folder) => ({
      layer: "repository",
      scope: "repo",
      folder,
      label: portableRelative(root, folder),
      layout: "folder",
      boundary: trusted ? undefined : untrustedBoundary(root),
    }));
}

/** `root` holds the package's files; `part` says what is taken from it, and under which ids. */
export function packageSource(origin: PackageOrigin, root: string, part: PackagePart): Source {
  const realRoot = realIfPossible(root);
  return {
    layer: "package",
    scope: origin.name,
    folder: join(realRoot, part.path ?? ""),
    label: origin.global ? "global" : "",
    layout: "package",
    boundary: { folder: realRoot, name: "the package", hint: "A package can offer only its own files." },
    rootName: join(realRoot, part.path ?? "", ".") === realRoot ? origin.name : undefined,
    renaming: part.aliases && { scope: origin.name, aliases: part.aliases },
    only: part.skills?.map((id) => aliasedId(part.aliases, id)),
    package: origin,
  };
}
