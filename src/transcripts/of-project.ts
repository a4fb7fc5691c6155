import { isAbsolute, join } from "node:path";
import { lstatIfExists, statIfExists } from "../base/files.js";
import { ancestors, isInside, realLocation } from "../base/paths.js";

/** A folder that is gone may have been a worktree or another repository, so it does not count. */
export function isOfProject(cwd: string, root: string): boolean {
  if (!isAbsolute(cwd) || !statIfExists(cwd)) return false;
  const folder = realLocation(cwd);
  if (!isInside(root, folder)) return false;
  return ancestors(folder, root).every((above) => above === root || !lstatIfExists(join(above, ".git")));
}
