import { join } from "node:path";
import { readCache, writeCache } from "../base/cache-file.js";
import { removeCacheFile } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists } from "../base/files.js";
import { touch } from "../base/lock.js";
import { readableStates, writableState } from "../config/writable-state.js";
import { type Place, worktreeKey } from "./folders.js";

/** One for all worktrees, so that the sweep of idle cache files also clears up after those that are gone. */
const FOLDER = "trees";

/** How many of each kind a worktree keeps. Losing one costs time or detail, and never changes a verdict. */
const MOST_KEPT = { hashes: 1, listing: 8, snapshot: 6, rewrites: 4 };
type Kind = keyof typeof MOST_KEPT;

const prefixOf = (place: Place, kind: Kind): string => `${worktreeKey(place)}-${kind}-`;
const usedAt = (path: string): number => lstatIfExists(path)?.mtimeMs ?? 0;
const latestFirst = (paths: string[]): string[] => paths.sort((a, b) => usedAt(b) - usedAt(a));

/** Drops those used longest ago. Gives up quietly where it cannot write. */
export async function keep(place: Place, kind: Kind, key: string, value: unknown): Promise<void> {
  const folder = unlessBroken(() => writableState(place, FOLDER));
  if (!folder) return;
  const prefix = prefixOf(place, kind);
  await writeCache(join(folder, prefix + key), prefix + key, value);
  const others = listFolder(folder).filter(({ name }) => name.startsWith(prefix) && name !== prefix + key);
  for (const path of latestFirst(others.map(({ name }) => join(folder, name))).slice(MOST_KEPT[kind] - 1))
    removeCacheFile(path);
}

export function readKept<T>(place: Place, kind: Kind, key: string): T | undefined {
  const name = prefixOf(place, kind) + key;
  const copies = unlessBroken(() => latestFirst(readableStates(place, FOLDER).map((folder) => join(folder, name))));
  for (const path of copies ?? []) {
    const value = readCache<T>(path, name);
    if (value === undefined) continue;
    touch(path);
    return value;
  }
  return undefined;
}
