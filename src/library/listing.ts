import type { Diagnostic } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";
import { OutdatedIndexError } from "./index-file.js";
import { narrowing } from "./narrow.js";
import { FLAGS, isUnchanged, type SkillRecord } from "./pack.js";
import { discoverOptions, type RefusedSkill, type Scan, scanOf, sourceDiagnostics } from "./scan.js";
import { indexFolder } from "./source-check.js";
import type { Check, Row, SourceIndex } from "./source-index.js";
import type { Source } from "./sources.js";

/** A source whose skills are known by id, and are opened only when they are needed. */
export interface Listing extends Omit<SourceIndex, "survey"> {
  source: Source;
  /** Those that have no row, as there was nothing to read. */
  refused?: RefusedSkill[];
  diagnostics: Diagnostic[];
}

/** Throws an `OutdatedIndexError` if any file of the skill has changed. */
export function openRow({ searched }: Listing, row: Row): SkillRecord {
  if (row.record) return row.record;
  const record = row.pack.record(row.document);
  if (!searched && !isUnchanged(record)) throw new OutdatedIndexError(`${row.id} has changed`);
  row.record = record;
  return record;
}

/** The source as if it held only these rows. */
export function scanListing(listing: Listing, rows = listing.rows): Scan {
  const records = rows.map((row) => openRow(listing, row));
  const scan = scanOf(listing.source, records, listing.diagnostics);
  return { ...scan, refused: [...(listing.refused ?? []), ...scan.refused] };
}

function narrow(listing: Listing): Listing {
  const { source, rows, diagnostics } = listing;
  const skills = rows.filter(({ flags }) => !(flags & FLAGS.unread));
  const refused = rows.filter(({ flags }) => flags & FLAGS.unread && flags & FLAGS.noted);
  const dependenciesOf = (row: Row): string[] => openRow(listing, row).skill?.header.dependencies ?? [];
  const { isWanted, missing } = narrowing(source, { skills, refused }, dependenciesOf);
  return { ...listing, rows: rows.filter(isWanted), diagnostics: [...diagnostics, ...missing] };
}

export async function listSource(workspace: Workspace, source: Source, check: Check): Promise<Listing> {
  let listing: Listing = { source, rows: [], diagnostics: [] };
  // Most sources are folders that do not exist, and need no index. A search reports one that cannot be reached.
  if (!unlessBroken(() => lstatIfExists(source.folder) === undefined)) {
    const { survey, ...index } = await indexFolder(workspace, source.folder, discoverOptions(workspace, source), check);
    listing = { source, ...index, diagnostics: sourceDiagnostics(workspace, source, survey) };
  }
  return source.only ? narrow(listing) : listing;
}
