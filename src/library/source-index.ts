// The stored index of one source, which all projects share: a small head that names packs, and their live documents.
import { dirname } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import type { Stamp } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { DamagedSegmentError } from "../match/blocks.js";
import { indexPath, unlessOutdated, unsealBlocks, wholeFileReader } from "./index-file.js";
import { openPack, type Pack, type SkillRecord } from "./pack.js";

/**
 * How far the stored index is believed, from most to least:
 * - `folders`: as far as the stamps of folders hold. That shows which ids exist, but not what unopened skills say.
 * - `stamps`: the same for each skill's file too.
 * - `search`: only where a new search agrees.
 * - `afresh`: not at all.
 */
export type Check = (typeof CHECKS)[number];
const CHECKS = ["folders", "stamps", "search", "afresh"] as const;

/** Tries the work with ever less faith in the stored index, until it meets no damaged or outdated part. */
export async function withChecks<T>(work: (check: Check) => Promise<T>, check: Check = "stamps"): Promise<T> {
  try {
    return await work(check);
  } catch (error) {
    const next = CHECKS[CHECKS.indexOf(check) + 1];
    if (!next || !(error instanceof DamagedSegmentError)) throw error;
    return withChecks(work, next);
  }
}

/** One entry of a source. */
export interface Row {
  pack: Pack;
  document: number;
  id: string;
  file: string;
  pathStamp: Stamp;
  flags: number;
  /** Set once it has been opened. */
  record?: SkillRecord;
}

/** What a search of the source found beside its entries. */
export interface Survey {
  /** How it was searched. Absent when `stamps` do not vouch for the result. */
  options?: string;
  watched: string[];
  stamps: Stamp[];
  deliveredCopies: string[];
  diagnostics: Diagnostic[];
}

export interface SourceIndex {
  survey: Survey;
  /** In order of precedence. */
  rows: Row[];
  /** Whether it has just been compared with every file, resources too. */
  searched?: boolean;
}

/** Where an index is stored, and what is there now. */
export interface IndexSlot {
  path: string;
  key: string;
  stored?: SourceIndex;
}

export interface Head {
  survey: Survey;
  packs: string[];
}

export const MOST_PACKS = 16;

export function rowMaker(pack: Pack): (document: number) => Row {
  const [ids, files, flags] = [pack.column("ids"), pack.column("files"), pack.column("flags")];
  const pathStamps = pack.column("pathStamps");
  return (document) => ({
    pack,
    document,
    id: ids[document] ?? "",
    file: files[document] ?? "",
    pathStamp: pathStamps[document] ?? 0,
    flags: flags[document] ?? 0,
  });
}

function readIndex(path: string, key: string): SourceIndex {
  const { head, block } = unsealBlocks<Head>(key, wholeFileReader(path));
  const makers = head.packs.map((name) => rowMaker(openPack(dirname(path), name)));
  const rows: Row[] = [];
  block(0).forEach((place) => {
    const row = makers[place % MOST_PACKS]?.(Math.floor(place / MOST_PACKS));
    if (row) rows.push(row);
  });
  return { survey: head.survey, rows };
}

/** `identity` tells the source from all others. */
export function openSlot({ folders, settings }: Workspace, identity: unknown, check: Check): IndexSlot {
  const path = indexPath(folders.cache, "sources", JSON.stringify(identity));
  const key = JSON.stringify([identity, Object.entries(settings).filter(([name]) => name.startsWith("limits."))]);
  return { path, key, stored: check === "afresh" ? undefined : unlessOutdated(() => readIndex(path, key)) };
}
