import * as z from "zod/mini";
import { sortedRecord } from "../base/records.js";
import { readSides, type StoredFormat, storedText } from "../base/stored-file.js";
import { compareText } from "../base/text.js";
import type { Ownership } from "../portable/artifact.js";
import type { EmptyHolder } from "./json-holders.js";
import { OWNERSHIP_FIELDS } from "./marker.js";

/** One entry of a settings file. While a run replaces its value, there is one for the old and one for the new. */
export interface OwnedSetting extends Partial<Ownership> {
  file: string;
  /** A key of the file, and the entry's name under it. */
  at: string[];
  hash: string;
}

export interface Claims {
  /** Each delivered folder, with the hash of its marker, which in turn holds the hash of each file. */
  folders: Record<string, string>;
  /** Generated files, each of which holds its own hash. */
  files: string[];
  settings: OwnedSetting[];
  /** The user's empty objects and lists that now hold those settings. `clean` leaves them. */
  holders: (EmptyHolder & { file: string })[];
}

/**
 * `prepared.json`: what `prepare` put where, by paths from the project's root. It is repository data, so it only
 * ever confirms: kitbag changes nothing that it did not find itself, in a place that a host's data lists.
 */
export interface OwnershipRecord extends Claims {
  /** Those that were delivered to. Several share one skills folder, so the paths cannot tell. */
  hosts: string[];
  /** Folders and files that were there, empty, before kitbag used them. `clean` leaves them. */
  wereEmpty: string[];
  /** Set when nothing was wanted of the catalog, which no file can show. Only `doctor` reads it, to word a fix. */
  catalogDeclined?: true;
}

const strings = z.array(z.string());

const FORMAT: StoredFormat<OwnershipRecord> = {
  code: "RECORD",
  version: 1,
  schema: z.object({
    hosts: strings,
    folders: z.record(z.string(), z.string()),
    files: strings,
    settings: z.array(
      z.extend(z.partial(z.object(OWNERSHIP_FIELDS)), { file: z.string(), at: strings, hash: z.string() }),
    ),
    // The gap is written back into a settings file, so it can be nothing but white space.
    holders: z.array(z.object({ file: z.string(), at: strings, gap: z.string().check(z.regex(/^[ \t\r\n]*$/)) })),
    wereEmpty: strings,
    catalogDeclined: z.optional(z.literal(true)),
  }),
  hint: "Restore it from git, or delete it: kitbag then knows its files by their marks.",
};

/** After a merge, what either branch delivered is kitbag's. Keeping one side would disown the other's entries. */
export function readRecord(path: string): OwnershipRecord | undefined {
  const [ours, theirs] = readSides(FORMAT, path);
  if (!ours || !theirs) return ours;
  const [hosts, wereEmpty] = [ours.hosts.concat(theirs.hosts), ours.wereEmpty.concat(theirs.wereEmpty)];
  return { ...ours, ...mergeClaims([ours, theirs]), hosts, wereEmpty };
}

export function claimedPaths({ folders, files, settings }: Claims): string[] {
  return [...Object.keys(folders), ...files, ...settings.map(({ file }) => file)];
}

export function mergeClaims(all: Partial<Claims>[]): Claims {
  return {
    folders: Object.fromEntries(all.flatMap(({ folders = {} }) => Object.entries(folders))),
    files: all.flatMap(({ files = [] }) => files),
    settings: all.flatMap(({ settings = [] }) => settings),
    holders: all.flatMap(({ holders = [] }) => holders),
  };
}

function sortedSet<T>(items: T[]): T[] {
  const byText = new Map(items.map((item) => [JSON.stringify(item), item]));
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
}

export function recordText(record: OwnershipRecord): string {
  const { hosts, folders, files, settings, holders, wereEmpty, catalogDeclined } = record;
  return storedText(FORMAT, {
    hosts: sortedSet(hosts),
    folders: sortedRecord(Object.entries(folders)),
    files: sortedSet(files),
    settings: sortedSet(
      settings.map(({ file, at, hash, source, catalog, secrets }) => ({ file, at, hash, source, catalog, secrets })),
    ),
    holders: sortedSet(holders.map(({ file, at, gap }) => ({ file, at, gap }))),
    wereEmpty: sortedSet(wereEmpty),
    catalogDeclined,
  });
}
