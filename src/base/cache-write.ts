import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isSystemError } from "./errors.js";
import { listFolder, lstatIfExists } from "./files.js";
import { DAY_MS } from "./timers.js";
import { writeAtomically } from "./write.js";

const MONTH_MS = 30 * DAY_MS;

/** Gives up quietly where it cannot write, as in a host's sandbox: a cache only saves time. */
export function ifWritable(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}

/** Deletes the files of a cache folder that were neither read nor written for that long. */
export function sweep(folder: string, idleMs: number, isSwept: (name: string) => boolean = () => true): void {
  for (const { name } of listFolder(folder).filter(({ name }) => isSwept(name))) {
    const stats = lstatIfExists(join(folder, name));
    if (stats?.isFile() && Date.now() - Math.max(stats.atimeMs, stats.mtimeMs) > idleMs)
      rmSync(join(folder, name), { force: true });
  }
}

/** Whether it was written. A folder only grows by a new file, so that is when its idle ones go. */
export function writeCacheFile(path: string, bytes: string | Uint8Array): boolean {
  return ifWritable(() => {
    if (!existsSync(path)) sweep(dirname(path), MONTH_MS);
    writeAtomically(path, bytes, { durable: false, mode: 0o600 });
  });
}

export function removeCacheFile(path: string): void {
  ifWritable(() => rmSync(path, { force: true }));
}
