import { UserError } from "../base/errors.js";
import { type Capture, captureTree } from "./capture.js";
import { captureBase } from "./capture-base.js";
import { type CompareOptions, type Comparison, compare } from "./compare.js";
import { keepListing } from "./fingerprint.js";
import type { Place } from "./folders.js";
import { keep, readKept } from "./kept.js";
import { readTree } from "./read-tree.js";
import { scanTree } from "./scan.js";
import type { Change } from "./types.js";

/** How the working tree differs from `base`, an id from `changeBase`, whether committed, staged or neither. */
export async function changesSince(place: Place, base: string, options: CompareOptions = {}): Promise<Change[]> {
  const tree = await readTree(place);
  const [from, to] = await Promise.all([captureBase(tree, base), captureTree(tree)]);
  return (await compare(tree, { from, to }, { ...options, withPatch: false })).changes;
}

/** Keeps the working tree for `diffTrees`, and gives its fingerprint, which names the snapshot. */
export async function snapshotTree(place: Place): Promise<string> {
  const tree = await readTree(place);
  await keep(place, "snapshot", tree.fingerprint, await captureTree(tree));
  await keepListing(place, tree);
  return tree.fingerprint;
}

export interface TreeDiff extends Comparison {
  since: "snapshot" | "base";
}

/** From `from.snapshot` or, if there is none or it is gone, from `from.base`, to the snapshot `to`. */
export async function diffTrees(
  place: Place,
  from: { base: string; snapshot?: string },
  to: string,
  options: CompareOptions = {},
): Promise<TreeDiff> {
  const scan = await scanTree(place);
  const latest = readKept<Capture>(place, "snapshot", to);
  if (!latest) {
    throw new UserError("SNAPSHOT_MISSING", "kitbag could not keep a snapshot of the tree", {
      path: place.folders.state,
      hint: "Free some disk space, or set KITBAG_HOME to a folder that you can write to.",
    });
  }
  const diffFrom = (side: Capture): Promise<Comparison> =>
    compare(scan, { from: side, to: latest }, { ...options, withPatch: true });
  const earlier = from.snapshot === undefined ? undefined : readKept<Capture>(place, "snapshot", from.snapshot);
  try {
    if (earlier) return { ...(await diffFrom(earlier)), since: "snapshot" };
  } catch (error) {
    // A snapshot borrows what was staged or committed, which git may have pruned since.
    if (!(error instanceof UserError && error.code === "CONTENT_MISSING")) throw error;
  }
  return { ...(await diffFrom(await captureBase(scan, from.base))), since: "base" };
}
