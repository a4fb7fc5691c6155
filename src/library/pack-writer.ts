import { pacer } from "../base/pacer.js";
import { stampOf, stampOfText } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { jsonBlock } from "../match/blocks.js";
import type { MatchDocument } from "../match/segment-writer.js";
import { presumedId, type SkillEntry } from "../skill/entry.js";
import { readSkill } from "../skill/read-skill.js";
import { scriptsOf } from "../skill/skill.js";
import { sealBlocks } from "./index-file.js";
import { FLAGS, NUMBER_COLUMNS, pathsBlock, type StoredRecord } from "./pack.js";
import { stampEntry } from "./stamped-entry.js";

const NO_DOCUMENT: MatchDocument = {
  id: "",
  name: "",
  description: "",
  instructions: "",
  triggers: [],
  phases: [],
  metadata: {},
};

function flagsOf({ entry, skill, diagnostics }: StoredRecord, settled: boolean): number {
  const runs = skill && (skill.hooks || skill.inlineCommands.length + scriptsOf(skill.resources).length > 0);
  // A fault of the file system may pass without a trace in any stamp.
  const lasts = settled && !diagnostics.some(({ code }) => code === "FILE_SYSTEM");
  return (
    (skill ? 0 : FLAGS.unread) |
    (skill?.header.implicitActivation ? 0 : FLAGS.hidden) |
    (diagnostics.length > 0 ? FLAGS.noted : 0) |
    (runs ? FLAGS.runs : 0) |
    (skill?.header.otherIds ? FLAGS.otherIds : 0) |
    (skill?.onboarding ? FLAGS.onboarded : 0) |
    (skill?.onboarding?.origin?.scope === "operator" ? FLAGS.copiesOwn : 0) |
    (entry.form !== "bundle" || entry.namesItself ? FLAGS.selfDeclared : 0) |
    (lasts ? 0 : FLAGS.unsettled)
  );
}

/** Reads and indexes each entry, as the document of that number. `listedAt` is when their search began. */
export async function packBytes(
  workspace: Workspace,
  name: string,
  entries: SkillEntry[],
  listedAt: number,
): Promise<Uint8Array> {
  const pause = pacer((done) => workspace.onProgress?.(`Indexing skills: ${done}/${entries.length}`));
  const segment = workspace.ranksNothing
    ? undefined
    : await (await import("./start-segment.js")).startSegment(entries.length);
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

  for (const entry of entries) {
    const { stored, folderStamps, stamp, settled } = stampEntry(entry, listedAt);
    const { skill, instructions = "", examples, diagnostics } = readSkill(entry, workspace.settings);
    const record = { entry: stored, folderStamps, skill, diagnostics: [...diagnostics, ...entry.diagnostics] };
    segment?.add(skill?.header.implicitActivation ? { ...skill.header, instructions, examples } : NO_DOCUMENT);
    records.push(jsonBlock(record));
    texts.ids.push(skill?.header.id ?? presumedId(entry));
    texts.files.push(entry.file);
    texts.folders.push(...entry.folders);
    numbers.flags.push(flagsOf(record, settled) | (segment ? 0 : FLAGS.unweighed));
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
