import type { Stamp } from "../base/stamp.js";
import type { Limits } from "../config/settings.js";
import { jsonBlock } from "../match/blocks.js";
import type { MatchDocument } from "../match/segment-writer.js";
import { presumedId, type SkillEntry } from "../skill/entry.js";
import { readSkill } from "../skill/read-skill.js";
import { scriptsOf } from "../skill/skill.js";
import { FLAGS, type StoredRecord } from "./pack.js";
import { commandsOf } from "./skill-commands.js";
import { stampEntry } from "./stamped-entry.js";

/** What a pack holds of one entry, beside its paths. */
export interface PackedEntry {
  id: string;
  flags: number;
  stamp: Stamp;
  folderStamps: Stamp[];
  record: Int32Array;
}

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
  const runs = skill && commandsOf(skill).length + scriptsOf(skill.resources).length > 0;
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

/** Reads the entry, and gives its words to `weigh`. `listedAt` is when its search began. */
export function packEntry(
  entry: SkillEntry,
  limits: Limits,
  listedAt: number,
  weigh?: (document: MatchDocument) => void,
): PackedEntry {
  const { stored, folderStamps, stamp, settled } = stampEntry(entry, listedAt);
  const { skill, instructions = "", examples, diagnostics } = readSkill(entry, limits);
  const record = { entry: stored, folderStamps, skill, diagnostics: [...diagnostics, ...entry.diagnostics] };
  weigh?.(skill?.header.implicitActivation ? { ...skill.header, instructions, examples } : NO_DOCUMENT);
  const flags = flagsOf(record, settled) | (weigh ? 0 : FLAGS.unweighed);
  return { id: skill?.header.id ?? presumedId(entry), flags, stamp, folderStamps, record: jsonBlock(record) };
}
