import { type FileStats, hasSettled, type Stamp, stampOf, stampOfText, statsAt } from "../base/stamp.js";
import type { SkillEntry } from "../skill/entry.js";
import type { StoredRecord } from "./pack.js";

/** An entry as it was found, ready to be compared with a pack's or stored in one. */
interface StampedEntry {
  stored: StoredRecord["entry"];
  folderStamps: Stamp[];
  /** Of both the above. */
  stamp: Stamp;
  settled: boolean;
}

const kept = ({ size, mode, mtimeMs, ctimeMs, ino }: FileStats): FileStats => ({ size, mode, mtimeMs, ctimeMs, ino });

/** `listedAt` is when the search that found it began. */
export function stampEntry(entry: SkillEntry, listedAt: number): StampedEntry {
  const folders = entry.folders.map(statsAt);
  const folderStamps = folders.map(stampOf);
  const files = entry.files.map(({ path, stats }) => ({ path, stats: kept(stats) }));
  const stored = { ...entry, stats: kept(entry.stats), files, elsewhere: entry.elsewhere && [...entry.elsewhere] };
  const all = [entry.stats, ...folders, ...files.map(({ stats }) => stats)];
  return {
    stored,
    folderStamps,
    stamp: stampOfText(JSON.stringify([stored, folderStamps])),
    settled: all.every((stats) => hasSettled(stats, listedAt)),
  };
}
