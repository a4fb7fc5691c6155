// A pack is one unchanging file with all that is known of some skills of one source. It is read in part.
// Layout: a word that says where the segment starts; the columns and a record for each skill; the ranker's segment.
import { type Stamp, stampAt, stampOf } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { parseJsonBlock, type ReadBytes } from "../match/blocks.js";
import { fileOfResource, type SkillEntry } from "../skill/entry.js";
import { blockOf, bytesReader, fileReader, OutdatedIndexError, unsealBlocks } from "./index-file.js";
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
  /** An edit of its file could change its id, or whether it is a skill at all. */
  selfDeclared: 32,
  otherIds: 64,
  onboarded: 128,
  /** It was onboarded from one of the operator's own skills. */
  copiesOwn: 256,
  /** Its words are not in the ranker's segment. */
  unweighed: 512,
};

/** The flags of the rows that this run has to read again, though no file of theirs has changed. */
export function flagsToReread({ ranksNothing }: Workspace): number {
  return FLAGS.unsettled | (ranksNothing ? 0 : FLAGS.unweighed);
}

/** Each has a value for every document, but for `folders` and their stamps, which `folderEnds` shares out. */
interface Columns {
  ids: string[];
  files: string[];
  folders: string[];
  flags: Int32Array;
  /** Of the files' paths, which are slow to compare as text. */
  pathStamps: Int32Array;
  fileStamps: Int32Array;
  folderStamps: Int32Array;
  folderEnds: Int32Array;
  /** Of the whole entry, with its resources. */
  entryStamps: Int32Array;
}

export const NUMBER_COLUMNS = [
  "flags",
  "pathStamps",
  "fileStamps",
  "folderStamps",
  "folderEnds",
  "entryStamps",
] as const;
const COLUMNS = ["ids", "files", "folders", ...NUMBER_COLUMNS];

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
  read: ReadBytes;
  readSegment: ReadBytes;
}

/** No path holds a NUL, and splitting is much quicker than parsing. */
export function pathsBlock(paths: string[]): Int32Array {
  return blockOf(Buffer.from(paths.join("\0")));
}

function decode(column: keyof Columns, block: Int32Array): unknown {
  if (column === "ids") return parseJsonBlock(block);
  if (column !== "files" && column !== "folders") return block;
  return Buffer.from(block.buffer, block.byteOffset, block.byteLength).toString().split("\0");
}

export function openPack(folder: string, name: string): Pack {
  return packOf(name, fileReader(`${folder}/${name}`));
}

/** This and every use of the pack may throw a `DamagedSegmentError`. */
export function packOf(name: string, read: ReadBytes): Pack {
  const start = read(0, 4);
  if (start.length < 4) throw new OutdatedIndexError("The pack is empty");
  const segmentStart = Buffer.from(start).readUInt32LE();
  const { head: size, block } = unsealBlocks<number>(name, (offset, length) => read(4 + offset, length));
  const columns: Partial<Columns> = {};
  return {
    name,
    size,
    read,
    column<Name extends keyof Columns>(column: Name) {
      columns[column] ??= decode(column, block(COLUMNS.indexOf(column))) as Columns[Name];
      return columns[column] as Columns[Name];
    },
    record(document) {
      const record = parseJsonBlock<StoredRecord>(block(COLUMNS.length + document));
      const { elsewhere } = record.entry;
      return Object.assign(record, {
        entry: Object.assign(record.entry, { elsewhere: elsewhere && new Map(elsewhere) }),
      });
    },
    readSegment: (offset, length) => read(segmentStart + offset, length),
  };
}

/** The same pack, with all but its segment read at once. */
export function withRecordsRead({ name, read }: Pack): Pick<Pack, "record"> {
  const start = Buffer.from(read(0, 4));
  return packOf(name, bytesReader(start.length < 4 ? start : read(0, start.readUInt32LE())));
}

export function isUnchanged({ entry, folderStamps }: SkillRecord): boolean {
  return (
    stampAt(entry.file) === stampOf(entry.stats) &&
    entry.folders.every((folder, at) => stampAt(folder) === folderStamps[at]) &&
    entry.files.every(({ path, stats }) => stampAt(fileOfResource(entry, path)) === stampOf(stats))
  );
}
