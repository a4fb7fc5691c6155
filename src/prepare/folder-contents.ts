import type { Stats } from "node:fs";
import { isExecutable, listFolder, lstatIfExists } from "../base/files.js";
import { pathBelow } from "../base/paths.js";
import { LITTER } from "../ownership/litter.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import type { DeliveredKind } from "./selection.js";

/** What a hook or a server may leave beside itself as it runs. */
const LEFTOVER = /\.(log|jsonl|txt|pid|lock|tmp)$/i;

/** What a delivered folder holds, less litter and the marker. Links are not followed. */
export interface FolderContents {
  /** Of what stands at the path, which may be no folder. */
  own?: Stats;
  /** Everything but folders, by portable relative path. */
  files: Map<string, Stats>;
  emptyFolders: string[];
  /** Differs after any change to the above. */
  stamp: string;
}

export const ABSENT: FolderContents = { files: new Map(), emptyFolders: [], stamp: "" };

export function readContents(folder: string): FolderContents {
  const own = lstatIfExists(folder);
  if (!own) return ABSENT;
  const files = new Map<string, Stats>();
  const emptyFolders: string[] = [];

  function visit(prefix: string): void {
    const entries = listFolder(pathBelow(folder, prefix.slice(0, -1)));
    if (prefix && entries.length === 0) emptyFolders.push(prefix.slice(0, -1));
    for (const { name } of entries) {
      const path = prefix + name;
      const stats = LITTER.has(name) || path === MARKER_FILE ? undefined : lstatIfExists(pathBelow(folder, path));
      if (stats?.isDirectory()) visit(`${path}/`);
      else if (stats) files.set(path, stats);
    }
  }

  if (own.isDirectory()) visit("");
  const stamps = [...files].map(([path, { size, mtimeMs, ctimeMs }]) => [path, size, mtimeMs, ctimeMs]);
  return { own, files, emptyFolders, stamp: JSON.stringify([own.mode, stamps, emptyFolders]) };
}

/** Whether an unmarked path is somebody's own skill or program, or not even a folder. Leftover notes are neither. */
export function isForeign(kind: DeliveredKind, { own, files }: FolderContents): boolean {
  if (!own) return false;
  const isWork = ([path, file]: [string, Stats]): boolean =>
    kind === "skill" ? /(^|\/)skill\.md$/i.test(path) : isExecutable(file) || !LEFTOVER.test(path);
  return !own.isDirectory() || [...files].some(isWork);
}
