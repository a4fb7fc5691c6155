import { pacer } from "../base/pacer.js";
import { stampOf, stampOfText } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { jsonBlock } from "../match/blocks.js";
import type { MatchDocument } from "../match/segment-writer.js";
import type { SkillEntry } from "../skill/entry.js";
import { sealBlocks } from "./index-file.js";
import { NUMBER_COLUMNS, pathsBlock } from "./pack.js";
import { packEntry } from "./packed-entry.js";
import type { Reader } from "./start-reader.js";

/** Reads and indexes each entry, as the document of that number. `listedAt` is when their search began. */
export async function packBytes(
  workspace: Workspace,
  name: string,
  entries: SkillEntry[],
  listedAt: number,
  reader?: Reader,
): Promise<Uint8Array> {
  const pause = pacer((done) => workspace.onProgress?.(`Indexing skills: ${done}/${entries.length}`));
  const segment = workspace.ranksNothing
    ? undefined
    : (await import("./start-segment.js")).startSegment(entries.length);
  const texts: Record<"ids" | "files" | "folders", string[]> = { ids: [], files: [], folders: [] };
  const numbers: Record<(typeof NUMBER_COLUMNS)[number], number[]> = {
    flags: [],
    pathStamps: [],
    fileStamps: [],
    folderStamps: [],
    folderEnds: [],
    entryStamps: [],
  };
  const records: Int32Array[] = [];

  const weigh = segment && ((document: MatchDocument) => segment.add(document));
  const packedAt = reader?.share({ entries, limits: workspace.settings, listedAt });
  for (const [at, entry] of entries.entries()) {
    const { id, flags, stamp, folderStamps, record } =
      packedAt?.(at) ?? packEntry(entry, workspace.settings, listedAt, weigh);
    records.push(record);
    texts.ids.push(id);
    texts.files.push(entry.file);
    texts.folders.push(...entry.folders);
    numbers.flags.push(flags);
    numbers.pathStamps.push(stampOfText(entry.file));
    numbers.fileStamps.push(stampOf(entry.stats));
    numbers.folderEnds.push(numbers.folderStamps.push(...folderStamps));
    numbers.entryStamps.push(stamp);
    await pause();
  }

  const finished = segment?.finish() ?? new Uint8Array();
  const blocks = sealBlocks(name, entries.length, [
    jsonBlock(texts.ids),
    pathsBlock(texts.files),
    pathsBlock(texts.folders),
    ...NUMBER_COLUMNS.map((column) => Int32Array.from(numbers[column])),
    ...records,
  ]);
  const start = Buffer.alloc(4);
  start.writeUInt32LE(start.length + blocks.length);
  return Buffer.concat([start, blocks, await finished]);
}
