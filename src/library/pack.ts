// A pack is one unchanging file with all that is known of some skills of one source. It is read in part.
// Layout: a word that says where the segment starts; the columns and a record for each skill; the ranker's segment.
import { type Stamp, stampAt, stampOf } from "../base/stamp.js";
import { parseJsonBlock, type ReadBytes } from "../match/blocks.js";
import { fileOfResource, type SkillEntry } from "../skill/entry.js";
import { fileReader, OutdatedIndexError, unsealBlocks, wholeFileReader } from "./index-file.js";
import type { ReadEntry } from "./scan.js";

export const FLAGS = {
  /** It was refused, or turned out to be no skill. */
  unread: 1,
  hidden: 2,
  /** It has diagnostics. */
  noted: 4,
  /** It has scripts or commands, which a repository has to ask for. */
  runs: 8,
  /** Its stamps do not vouch for it, so it must be read again. */
  unsettled: 16,
};

/** Each has a value for every document, but for `folders` and their stamps, which `folderEnds` shares out. */
export interface Columns {
  ids: string[];
  files: string[];
  folders: string[];
  flags: Int32Array;
  fileStamps: Int32Array;
  folderStamps: Int32Array;
  folderEnds: Int32Array;
  /** Of the whole entry, with its resources. */
  entryStamps: Int32Array;
}

export const TEXT_COLUMNS = ["ids", "files", "folders"] as const;
export const NUMBER_COLUMNS = ["flags", "fileStamps", "folderStamps", "folderEnds", "entryStamps"] as const;
const COLUMNS = [...TEXT_COLUMNS, ...NUMBER_COLUMNS];

export interface SkillRecord extends ReadEntry {
  /** Of the entry's `folders`. */
  folderStamps: Stamp[];
}

export type StoredRecord = Omit<SkillRecord, "entry"> & {
  entry: Omit<SkillEntry, "elsewhere"> & { elsewhere?: [string, string][] };
};

export interface Pack {
  name: string;
  /** How many documents it holds. */
  size: number;
  column<Name extends keyof Columns>(name: Name): Columns[Name];
  record(document: number): SkillRecord;
  readSegment: ReadBytes;
}

const SEPARATE_READS = 400;

/** Reads the file whole once that has become the cheaper way. */
function readerOf(path: string): ReadBytes {
  let read = fileReader(path);
  let reads = 0;
  return (offset, length) => {
    if (++reads === SEPARATE_READS) read = wholeFileReader(path);
    return read(offset, length);
  };
}

export function openPack(folder: string, name: string): Pack {
  return packOf(name, readerOf(`${folder}/${name}`));
}

/** This and every use of the pack may throw a `DamagedSegmentError`. */
export function packOf(name: string, read: ReadBytes): Pack {
  const start = read(0, 4);
  if (start.length < 4) throw new OutdatedIndexError("The pack is empty");
  const segmentStart = Buffer.from(start).readUInt32LE();
  const { head: size, block } = unsealBlocks<number>(name, (offset, length) => read(4 + offset, length));
  const columns = new Map<keyof Columns, unknown>();
  return {
    name,
    size,
    column<Name extends keyof Columns>(column: Name) {
      if (!columns.has(column)) {
        const number = COLUMNS.indexOf(column);
        columns.set(column, number < TEXT_COLUMNS.length ? parseJsonBlock(block(number)) : block(number));
      }
      return columns.get(column) as Columns[Name];
    },
    record(document) {
      const { entry, ...rest } = parseJsonBlock<StoredRecord>(block(COLUMNS.length + document));
      return { ...rest, entry: { ...entry, elsewhere: entry.elsewhere && new Map(entry.elsewhere) } };
    },
    readSegment: (offset, length) => read(segmentStart + offset, length),
  };
}

export function hasSameResources({ entry }: SkillRecord): boolean {
  return entry.files.every(({ path, stats }) => stampAt(fileOfResource(entry, path)) === stampOf(stats));
}

export function isUnchanged(record: SkillRecord): boolean {
  const { entry, folderStamps } = record;
  return (
    stampAt(entry.file) === stampOf(entry.stats) &&
    entry.folders.every((folder, at) => stampAt(folder) === folderStamps[at]) &&
    hasSameResources(record)
  );
}
