import * as z from "zod/mini";
import { sortedRecord } from "../base/records.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { compareText } from "../base/text.js";

export interface OwnedSetting {
  file: string;
  at: string[];
  hash: string;
}

/**
 * `prepared.json`: what `prepare` put where, by paths from the project's root. It is repository data, so it only
 * ever confirms: kitbag changes no path that it did not find itself, under a host's folder and with its own mark.
 */
export interface OwnershipRecord {
  /** Each delivered folder, with the hash of its marker, which in turn holds the hash of each file. */
  skills: Record<string, string>;
  settings: OwnedSetting[];
  /** Folders and files that were there, empty, before kitbag used them. `clean` leaves them. */
  wereEmpty: string[];
}

const FORMAT: StoredFormat<OwnershipRecord> = {
  code: "RECORD",
  version: 1,
  schema: z.object({
    skills: z.record(z.string(), z.string()),
    settings: z.array(z.object({ file: z.string(), at: z.array(z.string()), hash: z.string() })),
    wereEmpty: z.array(z.string()),
  }),
  hint: "Restore it from git, or delete it: kitbag then knows its folders by their markers.",
};

export function readRecord(path: string): OwnershipRecord | undefined {
  return readStored(FORMAT, path);
}

export function claimedPaths({ skills, settings }: Omit<OwnershipRecord, "wereEmpty">): string[] {
  return [...Object.keys(skills), ...settings.map(({ file }) => file)];
}

export function recordText({ skills, settings, wereEmpty }: OwnershipRecord): string {
  return storedText(FORMAT, {
    skills: sortedRecord(Object.entries(skills)),
    settings: settings.toSorted((a, b) => compareText([a.file, ...a.at].join("\0"), [b.file, ...b.at].join("\0"))),
    wereEmpty: [...new Set(wereEmpty)].sort(compareText),
  });
}
