import { setTimeout as sleep } from "node:timers/promises";
import { hasSettled } from "../base/stamp.js";
import type { Place } from "./folders.js";
import { keep, readKept } from "./kept.js";
import { decodePath, differingPaths, type RawPath } from "./raw-path.js";
import { parseListing, readTree, type Tree } from "./read-tree.js";

export function keepListing(place: Place, { fingerprint, listing }: Tree): Promise<void> {
  return keep(place, "listing", fingerprint, listing);
}

/**
 * A hash of the path, bytes and executable bit of every file that git tracks or does not ignore, in submodules too.
 * Pass `keep` for one that goes into evidence, so that `filesChangedSince` can explain it later.
 */
export async function treeFingerprint(place: Place, options: { keep?: boolean } = {}): Promise<string> {
  const tree = await readTree(place);
  if (options.keep) await keepListing(place, tree);
  return tree.fingerprint;
}

/**
 * The files, from the worktree's root, by which the tree differs from a kept fingerprint. Undefined if that is no
 * longer kept. `watchTree` and `snapshotTree` keep theirs.
 */
export async function filesChangedSince(place: Place, fingerprint: string): Promise<string[] | undefined> {
  const listing = readKept<string>(place, "listing", fingerprint);
  if (listing === undefined) return undefined;
  return differingPaths(parseListing(listing), (await readTree(place)).contents).map(decodePath);
}

export interface TreeWatch {
  /** At the start. */
  fingerprint: string;
  /** `changed` differ from the start. `restored` were written to or replaced, and are now as they were. */
  touched(): Promise<{ changed: string[]; restored: string[] }>;
}

const SETTLE_STEP_MS = 20;
/** Outlasts the coarsest clock. A file that is dated in the future would never settle. */
const MOST_SETTLE_STEPS = 105;

/** Waits until the file system's clock has left the last edit behind, so that the next one gets another change time. */
async function settle({ files }: Tree): Promise<void> {
  const young = [...files.values()].filter(({ settled, ctimeMs }) => !settled && ctimeMs < Date.now() + SETTLE_STEP_MS);
  for (let step = 0; step < MOST_SETTLE_STEPS && !young.every((file) => hasSettled(file, Date.now())); step++)
    await sleep(SETTLE_STEP_MS);
}

/** Call it before a run, and `touched` after. It holds nothing open. A file that came and went between them is not seen. */
export async function watchTree(place: Place): Promise<TreeWatch> {
  const before = await readTree(place);
  await keepListing(place, before);
  await settle(before);
  return {
    fingerprint: before.fingerprint,
    async touched() {
      const after = await readTree(place);
      const isRestored = (path: RawPath): boolean =>
        before.contents.get(path) === after.contents.get(path) &&
        before.files.get(path)?.stamp !== after.files.get(path)?.stamp;
      return {
        changed: differingPaths(before.contents, after.contents).map(decodePath),
        restored: [...after.files.keys()].filter(isRestored).sort().map(decodePath),
      };
    },
  };
}
