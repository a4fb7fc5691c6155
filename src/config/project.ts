import { basename, dirname, join, resolve } from "node:path";
import type { Environment } from "../base/environment.js";
import { lstatIfExists, readTextIfExists } from "../base/files.js";
import { ancestors, isInside, realLocation } from "../base/paths.js";

export interface Project {
  /** The folder of the nearest `kitbag.json`, else the repository's root. */
  root: string;
  /** The git root; outside git, the same as `root`. */
  repositoryRoot: string;
  /** The git common directory, which worktrees share; outside git, where `git init` would put it. */
  commonFolder: string;
  /** When that folder was made or, outside git, the root. It tells this repository from a later one at its path. */
  madeAt: number;
  settingsFile: string;
  lockFile: string;
}

function pointedAt(file: string, prefix = ""): string | undefined {
  if (!lstatIfExists(file)?.isFile()) return undefined;
  const target = readTextIfExists(file)?.replace(prefix, "").trim();
  return target ? realLocation(resolve(dirname(file), target)) : undefined;
}

function commonFolderOf(repositoryRoot: string): string {
  const dotGit = join(repositoryRoot, ".git");
  const gitFolder = pointedAt(dotGit, "gitdir:");
  // An unpacked archive can hold any .git file, so a worktree counts only when its repository points back at it.
  const common = gitFolder && pointedAt(join(gitFolder, "commondir"));
  if (common && isInside(common, gitFolder) && pointedAt(join(gitFolder, "gitdir")) === dotGit) return common;
  return dotGit;
}

/** 0 where the file system does not say. */
export function birthOf(path: string): number {
  return lstatIfExists(path)?.birthtimeMs ?? 0;
}

/** `KITBAG_TRUST=1` trusts any repository. With the path of a repository's git folder, it trusts that one alone. */
export function isTrustedByVariable({ KITBAG_TRUST }: Environment, { commonFolder }: Project): boolean {
  return KITBAG_TRUST === "1" || KITBAG_TRUST === commonFolder;
}

const isOpenToAll = (folder: string): boolean => ((lstatIfExists(folder)?.mode ?? 0) & 0o002) !== 0;

/** Whether it lies above `cwd`, as in /tmp, and belongs neither to the user nor to the owner of `cwd`. */
function isPlanted(path: string, cwd: string): boolean {
  const owner = lstatIfExists(path)?.uid;
  return dirname(path) !== cwd && owner !== process.getuid?.() && owner !== lstatIfExists(cwd)?.uid;
}

/** Finds the project without starting git. The home folder is never taken for the root of one below it. */
export function findProject(cwd: string, home: string, namedRoot?: string): Project {
  const candidates = ancestors(cwd).filter(
    (folder) => folder === cwd || !isInside(folder, home) || !isInside(home, cwd),
  );
  const holds = (folder: string, name: string) => lstatIfExists(join(folder, name)) !== undefined;
  // Several users may share a checkout, so another's `.git` counts unless everyone can write where it lies.
  const gitRoot = candidates.find(
    (folder) => holds(folder, ".git") && !(isOpenToAll(folder) && isPlanted(join(folder, ".git"), cwd)),
  );
  const settingsRoot = (gitRoot ? ancestors(cwd, gitRoot) : candidates).find(
    (folder) => holds(folder, "kitbag.json") && (gitRoot || !isPlanted(join(folder, "kitbag.json"), cwd)),
  );
  const root = namedRoot ?? settingsRoot ?? gitRoot ?? cwd;
  const repositoryRoot = gitRoot ?? root;
  const commonFolder = commonFolderOf(repositoryRoot);
  return {
    root,
    repositoryRoot,
    commonFolder,
    madeAt: birthOf(gitRoot ? commonFolder : repositoryRoot),
    settingsFile: join(root, "kitbag.json"),
    lockFile: join(root, "kitbag.lock"),
  };
}

/** The checkout that a linked worktree belongs to, or else the repository's own root. */
export function mainRepositoryRoot({ commonFolder, repositoryRoot }: Project): string {
  return basename(commonFolder) === ".git" ? dirname(commonFolder) : repositoryRoot;
}
