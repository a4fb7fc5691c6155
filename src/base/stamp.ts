import type { Stats } from "node:fs";
import { isSystemError } from "./errors.js";
import { lstatSync, statSync } from "./read.js";
import { witnesses } from "./witness.js";

export type FileStats = Pick<Stats, "size" | "mode" | "mtimeMs" | "ctimeMs" | "ino">;

/** A 32-bit number that changes whenever a file does, or the names in a folder do. */
export type Stamp = number;

const MISSING: Stamp = 0;
const QUIETLY = { throwIfNoEntry: false };

const mix = (hash: number, value: number): number => Math.imul(hash ^ (hash >>> 15) ^ value, 0x2c1b3c6d);

/** The change time moves on every write, and unlike the modification time no tool can set it back. */
function stampFrom(ctimeMs: number, mtimeMs: number, size: number, inode: number): Stamp {
  return mix(mix(mix(mix(1, ctimeMs * 1000), mtimeMs * 1000), size), inode) | 1;
}

export function stampOf(stats: FileStats | undefined): Stamp {
  return stats ? stampFrom(stats.ctimeMs, stats.mtimeMs, stats.size, stats.ino) : MISSING;
}

function reach(stat: typeof statSync, path: string): Stats | undefined {
  try {
    return stat(path, QUIETLY);
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** Follows links. What cannot be reached counts as missing. */
export function statsAt(path: string): Stats | undefined {
  return reach(statSync, path);
}

export function stampAt(path: string): Stamp {
  return stampOf(statsAt(path));
}

type BareStat = (path: string, bigint: false, request: undefined, throwIfNoEntry: false) => Float64Array | undefined;

/**
 * A `stampAt` for thousands of paths. Node 20 makes four Dates in every `statSync`, which doubles its cost, so there
 * this calls the binding below it. Later releases make them on demand. With `lstat`, a link has a stamp of its own.
 */
export function bulkStamper(call: "stat" | "lstat" = "stat"): (path: string) => Stamp {
  const plainly = (path: string): Stamp => stampOf(reach(call === "stat" ? statSync : lstatSync, path));
  const hasBinding = process.version.startsWith("v20.") && process.platform !== "win32" && !("permission" in process);
  if (!hasBinding || witnesses.size > 0) return plainly;
  const stat = (process as unknown as { binding(name: "fs"): Record<typeof call, BareStat> }).binding("fs")[call];
  return (path) => {
    try {
      const fields = stat(path, false, undefined, false);
      if (!fields) return MISSING;
      const mtimeMs = (fields[12] ?? 0) * 1e3 + (fields[13] ?? 0) / 1e6;
      const ctimeMs = (fields[14] ?? 0) * 1e3 + (fields[15] ?? 0) / 1e6;
      return stampFrom(ctimeMs, mtimeMs, fields[8] ?? 0, fields[7] ?? 0);
    } catch {
      return plainly(path);
    }
  };
}

/**
 * Whether its stamp vouches for what was read from `readAt` on. A second edit within one tick of the file system's
 * clock leaves the same stamp, so that of a young file does not.
 */
export function hasSettled(stats: Pick<FileStats, "ctimeMs"> | undefined, readAt: number): boolean {
  return !stats || readAt - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : 50);
}

/** Tells texts apart without node:crypto, which is slow to load. It is no defence against a chosen collision. */
export function stampOfText(text: string): Stamp {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}
