import { basename, dirname, join } from "node:path";
import { ifWritable, sweep, writeCacheFile } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { hasSettled, stampOf, statsAt } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { type DiscoverOptions, type Discovery, discoverSkills, rediscover } from "../skill/discover.js";
import type { SkillEntry } from "../skill/entry.js";
import { bytesReader, sealBlocks } from "./index-file.js";
import { flagsToReread, type Pack, packOf } from "./pack.js";
import {
  type Head,
  type IndexSlot,
  MOST_PACKS,
  type Row,
  rowMaker,
  type SourceIndex,
  type Survey,
} from "./source-index.js";
import { stampEntry } from "./stamped-entry.js";
import { type Reader, startReader } from "./start-reader.js";

/** Long enough for another run to name the pack that it has just written. */
const PACK_GRACE_MS = 60_000;

const packsOf = (rows: Row[]): Pack[] => [...new Set(rows.map(({ pack }) => pack))];
const isRow = (item: Row | SkillEntry): item is Row => "pack" in item;

/** Puts the entries among `items` into one new pack. It stays in memory, so it serves even if it cannot be written. */
async function packEntries(
  workspace: Workspace,
  slot: IndexSlot,
  items: (Row | SkillEntry)[],
  listedAt: number,
  reader?: Reader,
): Promise<Row[]> {
  if (items.every(isRow)) return items;
  const { packBytes } = await import("./pack-writer.js");
  const name = `${basename(slot.path)}.${Math.random().toString(36).slice(2)}`;
  const bytes = await packBytes(
    workspace,
    name,
    items.filter((item): item is SkillEntry => !isRow(item)),
    listedAt,
    reader,
  );
  writeCacheFile(join(dirname(slot.path), name), bytes);
  const rowAt = rowMaker(packOf(name, bytesReader(bytes)));
  let document = 0;
  return items.map((item) => (isRow(item) ? item : rowAt(document++)));
}

function saveHead({ path, key, stored }: IndexSlot, { survey, rows }: SourceIndex): void {
  const isSame = stored?.rows.length === rows.length && rows.every((row, at) => row === stored.rows[at]);
  if (isSame && JSON.stringify(survey) === JSON.stringify(stored.survey)) return;
  const packs = packsOf(rows);
  const head: Head = { survey, packs: packs.map(({ name }) => name) };
  const places = Int32Array.from(rows, ({ pack, document }) => document * MOST_PACKS + packs.indexOf(pack));
  if (!writeCacheFile(path, sealBlocks(key, head, [places]))) return;
  // Runs that have read the last head still need its packs.
  const inUse = [...head.packs, ...packsOf(stored?.rows ?? []).map(({ name }) => name)];
  const isDropped = (name: string): boolean => name.startsWith(`${basename(path)}.`) && !inUse.includes(name);
  ifWritable(() => sweep(dirname(path), PACK_GRACE_MS, isDropped));
}

/** The packs that are mostly alive and, once there are too many, only the large ones. The rest are read again. */
function worthKeeping(rows: Row[]): Set<Pack> {
  const alive = new Map<Pack, number>();
  for (const { pack } of rows) alive.set(pack, (alive.get(pack) ?? 0) + 1);
  const least = alive.size < MOST_PACKS ? 0 : (2 * rows.length) / MOST_PACKS;
  return new Set([...alive].flatMap(([pack, count]) => (count >= Math.max(pack.size / 2, least) ? [pack] : [])));
}

function surveyOf(found: Discovery, listedAt: number, options: DiscoverOptions | undefined): Survey {
  const { watched, deliveredCopies, diagnostics } = found;
  const stats = watched.map(statsAt);
  const lasts =
    stats.every((one) => hasSettled(one, listedAt)) && !diagnostics.some(({ code }) => code === "FILE_SYSTEM");
  return {
    options: lasts ? JSON.stringify(options) : undefined,
    watched,
    stamps: stats.map(stampOf),
    deliveredCopies,
    diagnostics,
  };
}

/** Indexes what a search that began at `listedAt` found, reading only the entries that the slot does not hold. */
export async function indexDiscovery(
  workspace: Workspace,
  slot: IndexSlot,
  found: Discovery,
  listedAt: number,
  options?: DiscoverOptions,
  reader?: Reader,
): Promise<SourceIndex> {
  const settled = slot.stored?.rows.filter(({ flags }) => !(flags & flagsToReread(workspace))) ?? [];
  const known = new Map(settled.map((row) => [`${row.pack.column("entryStamps")[row.document]}${row.file}`, row]));
  const { entries } = found;
  const matches =
    known.size === 0 ? [] : entries.map((entry) => known.get(`${stampEntry(entry, listedAt).stamp}${entry.file}`));
  const kept = worthKeeping(matches.filter((row) => row !== undefined));
  const items = entries.map((entry, at) => {
    const row = matches[at];
    return row && kept.has(row.pack) ? row : entry;
  });
  const survey = surveyOf(found, listedAt, options);
  const index = { survey, rows: await packEntries(workspace, slot, items, listedAt, reader), searched: true };
  saveHead(slot, index);
  return index;
}

export async function searchFolder(
  workspace: Workspace,
  slot: IndexSlot,
  folder: string,
  options: DiscoverOptions,
): Promise<SourceIndex> {
  // Where words are weighed, that takes the second core. The thread starts now, to be ready when the search ends.
  const mayShare = workspace.ranksNothing && !slot.stored;
  const reader = mayShare ? startReader(unlessBroken(() => listFolder(folder).length) ?? 0) : undefined;
  try {
    const listedAt = Date.now();
    return await indexDiscovery(workspace, slot, discoverSkills(folder, options), listedAt, options, reader);
  } finally {
    reader?.stop();
  }
}

/** Reads the changed skills again without searching their source. Undefined if it has to be searched after all. */
export async function patchIndex(
  workspace: Workspace,
  slot: IndexSlot,
  changed: Row[],
  { mostFiles }: DiscoverOptions,
): Promise<SourceIndex | undefined> {
  const listedAt = Date.now();
  const { stored } = slot;
  if (!stored || packsOf(stored.rows).length === MOST_PACKS) return undefined;
  const fresh = new Map<Row, SkillEntry>();
  for (const row of changed) {
    const entry = rediscover(row.pack.record(row.document).entry, mostFiles);
    if (!entry) return undefined;
    fresh.set(row, entry);
  }
  const items = stored.rows.map((row) => fresh.get(row) ?? row);
  const index = { survey: stored.survey, rows: await packEntries(workspace, slot, items, listedAt) };
  saveHead(slot, index);
  return index;
}
