import type { Stats } from "node:fs";
import { join } from "node:path";
import { readCache, writeCache } from "../base/cache-file.js";
import { sha256 } from "../base/hash.js";
import { pacer } from "../base/pacer.js";
import type { Workspace } from "../config/workspace.js";
import type { SkillEntry } from "../skill/entry.js";
import type { SkillReading } from "../skill/read-skill.js";

type Cache = Map<string, { signature: string; reading: SkillReading }>;

export interface CacheUse {
  key: string;
  /** When listing the entries began. */
  listedAt: number;
}

// The change time moves on every write, and unlike the modification time no tool can set it back.
function stamp({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}

function signatureOf({ name, file, stats, files, listedDescription = "" }: SkillEntry): string {
  const resources = files.map((resource) => `${resource.path}:${stamp(resource.stats)}`);
  return [name, file, listedDescription, stamp(stats), ...resources].join("\0");
}

/** A second edit within one tick of the file system's clock leaves the same stamp, so young files are not cached. */
function hasSettled({ stats, files }: SkillEntry, now: number): boolean {
  const isOld = ({ ctimeMs }: Stats): boolean => now - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 50);
  return isOld(stats) && files.every((resource) => isOld(resource.stats));
}

/** Reads each entry of one folder. With `cache`, only those that changed since the last time are parsed. */
export async function readEntries(
  { folders, settings, onProgress }: Workspace,
  entries: SkillEntry[],
  cache: CacheUse | undefined,
): Promise<Map<SkillEntry, SkillReading>> {
  const path = cache && entries.length > 0 ? join(folders.cache, "skills", sha256(cache.key).slice(0, 32)) : undefined;
  const inputs = JSON.stringify(Object.entries(settings).filter(([key]) => key.startsWith("limits.")));
  const previous: Cache = (path && readCache<Cache>(path, inputs)) || new Map();
  const next: Cache = new Map();
  const readings = new Map<SkillEntry, SkillReading>();
  const pause = pacer(() => onProgress?.(`Reading skills: ${readings.size}/${entries.length}`));
  let parser: typeof import("../skill/read-skill.js") | undefined;
  let added = false;

  for (const entry of entries) {
    const signature = signatureOf(entry);
    const cached = previous.get(entry.relativePath);
    if (cached?.signature === signature) {
      next.set(entry.relativePath, cached);
      readings.set(entry, cached.reading);
      continue;
    }
    parser ??= await import("../skill/read-skill.js");
    const reading = parser.readSkill(entry, settings);
    readings.set(entry, reading);
    if (cache && hasSettled(entry, cache.listedAt) && !reading.diagnostics.some(({ code }) => code === "FILE_SYSTEM")) {
      next.set(entry.relativePath, { signature, reading });
      added = true;
    }
    await pause();
  }

  if (path && (added || next.size !== previous.size)) await writeCache(path, inputs, next);
  return readings;
}
