import { overLimit } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { isRecord, sortedRecord } from "../base/records.js";
import { count } from "../base/text.js";

export interface FoundEntry {
  value: unknown;
  /** Whether the file itself says that kitbag wrote it. Absent in a format that has no way to say so. */
  marked?: boolean;
  /** Whether someone has put a comment in it, which a change would lose. */
  annotated: boolean;
}

/** Reads and edits the named entries under one key of a settings file. A broken file throws. */
export interface EntryFormat {
  hash(value: unknown): string;
  /** False for a file that holds no marked entry, even where it cannot be parsed. */
  mayHoldMarks(text: string): boolean;
  read(text: string): Map<string, FoundEntry>;
  /** Undefined when the file is written in a way that leaves no place for the entry. */
  set(text: string, name: string, value: unknown): string | undefined;
  remove(text: string, name: string): string;
  /** As a diff shows it. */
  show(name: string, value: unknown): string;
}

/** The same whatever the order of keys, which a host may change when it saves its settings. */
export function valueHash(value: unknown): string {
  const ordered = (_key: string, inner: unknown): unknown => {
    if (typeof inner === "bigint") return String(inner);
    return isRecord(inner) ? sortedRecord(Object.entries(inner)) : inner;
  };
  return sha256(JSON.stringify(value, ordered));
}

/** Each edit parses the file again. */
const MOST_ENTRIES = 1000;

export function withinLimit<T>(entries: T[], key: string, path: string): T[] {
  if (entries.length <= MOST_ENTRIES) return entries;
  throw overLimit(`"${key}" holds more than ${count(MOST_ENTRIES, "item")}`, { path });
}
