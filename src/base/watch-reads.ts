import { lstatSync } from "node:fs";
import { isSystemError, unlessBroken } from "./errors.js";
import { realLocation } from "./paths.js";
import { hasSettled, type Stamp, stampOf } from "./stamp.js";
import { type Witness, witnesses } from "./witness.js";

/** All that some work has looked at. */
export interface Reads {
  /** Links are not followed, and what they lead to has an entry of its own. */
  stamps: Map<string, Stamp>;
  /** Where each path led. */
  locations: Map<string, string>;
}

/**
 * Gives no `reads` unless they vouch for the result. Each stamp is taken before its path is first read, so whatever
 * changes from then on, even by the work's own hand, no longer fits it.
 */
export async function watchReads<T>(
  work: () => Promise<T>,
  isIgnored: (path: string) => boolean,
): Promise<{ result: T; reads?: Reads }> {
  const reads: Reads = { stamps: new Map(), locations: new Map() };
  const witness: Witness = {
    path(path) {
      if (reads.stamps.has(path) || isIgnored(path)) return;
      const now = Date.now();
      try {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        reads.stamps.set(path, stampOf(stats));
        if (!hasSettled(stats, now)) witness.other();
        else if (stats?.isSymbolicLink()) witness.path(unlessBroken(() => realLocation(path)) ?? path);
      } catch (error) {
        if (isSystemError(error, "ENOTDIR")) reads.stamps.set(path, stampOf(undefined));
        else witness.other();
      }
    },
    location(path, real) {
      if (isIgnored(path)) return;
      if ((reads.locations.get(path) ?? real) === real) reads.locations.set(path, real);
      else witness.other();
    },
    other: () => witnesses.delete(witness),
  };
  witnesses.add(witness);
  try {
    const result = await work();
    return { result, reads: witnesses.has(witness) ? reads : undefined };
  } finally {
    witnesses.delete(witness);
  }
}
