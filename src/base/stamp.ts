import { type Stats, statSync } from "node:fs";
import { isSystemError } from "./errors.js";

export type FileStats = Pick<Stats, "size" | "mode" | "mtimeMs" | "ctimeMs" | "ino">;

/** A 32-bit number that changes whenever a file does, or the names in a folder do. */
export type Stamp = number;

const MISSING: Stamp = 0;
const QUIETLY = { throwIfNoEntry: false };

const mix = (hash: number, value: number): number => Math.imul(hash ^ (hash >>> 15) ^ value, 0x2c1b3c6d);

/** The change time moves on every write, and unlike the modification time no tool can set it back. */
export function stampOf(stats: FileStats | undefined): Stamp {
  if (!stats) return MISSING;
  return mix(mix(mix(mix(1, stats.ctimeMs * 1000), stats.mtimeMs * 1000), stats.size), stats.ino) | 1;
}

/** Follows links. What cannot be reached counts as missing. */
export function statsAt(path: string): Stats | undefined {
  try {
    return statSync(path, QUIETLY);
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

export function stampAt(path: string): Stamp {
  return stampOf(statsAt(path));
}

/**
 * Whether its stamp vouches for what was read from `readAt` on. A second edit within one tick of the file system's
 * clock leaves the same stamp, so that of a young file does not.
 */
export function hasSettled(stats: FileStats | undefined, readAt: number): boolean {
  return !stats || readAt - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : 50);
}

/** Tells texts apart without node:crypto, which is slow to load. It is no defence against a chosen collision. */
export function stampOfText(text: string): Stamp {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}
