import { captureTree } from "./capture.js";
import { captureBase } from "./capture-base.js";
import type { Place } from "./folders.js";
import { decodePath, differingPaths } from "./raw-path.js";
import { readTree } from "./read-tree.js";

/**
 * The files, from the worktree's root, that differ from `base`; a renamed one under both its names. Unlike
 * `changesSince` it compares no content, so it also works in a partial clone that lacks the old versions.
 */
export async function pathsChangedSince(place: Place, base: string): Promise<string[]> {
  const tree = await readTree(place);
  const [from, to] = await Promise.all([captureBase(tree, base), captureTree(tree)]);
  return differingPaths(from.entries, to.entries).map(decodePath);
}
