import { setTimeout as sleep } from "node:timers/promises";
import { hasSettled, type Stamp } from "../base/stamp.js";
import type { Place } from "./folders.js";
import { keep, readKept } from "./kept.js";
import { decodePath, differingPaths, type RawPath } from "./raw-path.js";
import { type HashedFiles, hashFiles, parseListing } from "./read-tree.js";
import { isInGit } from "./repository.js";
import { type FileScan, scanTree } from "./scan.js";
import { scanFolder } from "./scan-folder.js";

async function scanFiles(place: Place): Promise<FileScan> {
  return isInGit(place) ? scanTree(place) : scanFolder(place.project.repositoryRoot);
}

async function readFiles(place: Place): Promise<HashedFiles> {
  return hashFiles(place, await scanFiles(place));
}

export function keepListing(place: Place, { fingerprint, listing }: HashedFiles): Promise<void> {
  return keep(place, "listing", fingerprint, listing);
}

/**
 * A hash of the path, bytes and executable bit of every file that git tracks or does not ignore, in submodules too.
 * Outside git it covers what `scanFolder` finds.
 * Pass `keep` for one that goes into evidence, so that `filesChangedSince` can explain it later.
 */
export async function treeFingerprint(place: Place, options: { keep?: boolean } = {}): Promise<string> {
  const tree = await readFiles(place);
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
  return differingPaths(parseListing(listing), (await readFiles(place)).contents).map(decodePath);
}

/** The files that a fingerprint covers, from the worktree's root. */
export async function treeFiles(place: Place): Promise<string[]> {
  return [...(await scanFiles(place)).files.keys()].map(decodePath);
}

export interface TreeWatch {
  /** At the start. */
  fingerprint: string;
  /** `changed` differ from the start. `restored` do not, but were written to or replaced since the last call. */
  touched(): Promise<{ changed: string[]; restored: string[] }>;
}

const SETTLE_STEP_MS = 20;
/** Outlasts the coarsest clock. A file that is dated in the future would never settle. */
const MOST_SETTLE_STEPS = 105;

/** Waits until the file system's clock has left the last edit behind, so that the next one gets another change time. */
async function settle({ files }: HashedFiles): Promise<void> {
  const young = [...files.values()].filter(({ settled, ctimeMs }) => !settled && ctimeMs < Date.now() + SETTLE_STEP_MS);
  for (let step = 0; step < MOST_SETTLE_STEPS && !young.every((file) => hasSettled(file, Date.now())); step++)
    await sleep(SETTLE_STEP_MS);
}

const stampsOf = ({ files }: HashedFiles): Map<RawPath, Stamp> =>
  new Map([...files].map(([path, { stamp }]) => [path, stamp]));

/** Call it before a run, and `touched` after. It holds nothing open. A file that came and went between them is not seen. */
export async function watchTree(place: Place): Promise<TreeWatch> {
  const start = await readFiles(place);
  await keepListing(place, start);
  await settle(start);
  let last = start;
  return {
    fingerprint: start.fingerprint,
    async touched() {
      const now = await readFiles(place);
      await settle(now);
      const written = differingPaths(stampsOf(last), stampsOf(now));
      last = now;
      return {
        changed: differingPaths(start.contents, now.contents).map(decodePath),
        restored: written.filter((path) => start.contents.get(path) === now.contents.get(path)).map(decodePath),
      };
    },
  };
}
