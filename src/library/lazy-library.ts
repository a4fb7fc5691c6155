// Trust and precedence are decided id by id. So a skill that nothing else bears on need not be opened until it is asked
// for, and the library resolves the same for all the others without it.
import type { Stamp } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { isDisabled, type Switches } from "./disabled.js";
import type { Groundwork } from "./groundwork.js";
import { listLibrary } from "./list-library.js";
import { type Listing, openRow, scanListing } from "./listing.js";
import { withDependencies } from "./narrow.js";
import { FLAGS } from "./pack.js";
import { type ResolvedLibrary, settle } from "./settle.js";
import type { Check, Row } from "./source-index.js";

/** One listing's share of a pack, with a byte for each of the pack's documents in each mask. */
export interface LibraryPart {
  source: Listing["source"];
  pack: Row["pack"];
  /** The winners of their ids. */
  winners: Uint8Array;
  /** The winners that a model may choose by itself. */
  live: Uint8Array;
}

/** Any use may throw a `DamagedSegmentError`. */
export interface LazyLibrary {
  /** Has all the diagnostics, but leaves out the skills that are plainly trusted winners. */
  outline: ResolvedLibrary;
  parts: LibraryPart[];
  listings: Listing[];
  /** Enough of the library to be right about the skills with these ids, but not about its diagnostics. */
  with(ids: string[]): ResolvedLibrary;
  /** The same for one id or other id, with all that it depends on or was ejected from. */
  withStack(id: string): ResolvedLibrary;
  whole(): ResolvedLibrary;
}

/** The rows that lose to their own onboarded copies. That says nothing and is plain, so neither need be opened. */
function coveredRows(listings: Listing[], settings: Switches): Set<Row> {
  const copies = new Set<string>();
  const covered = new Set<Row>();
  for (const { source, rows } of listings) {
    if (source.layer !== "operator" || source.catalog) continue;
    for (const row of rows) {
      if (!(row.flags & FLAGS.onboarded)) {
        if (copies.size > 0 && copies.delete(row.id)) covered.add(row);
      } else if (row.flags & FLAGS.copiesOwn && !isDisabled(settings, { id: row.id, source })) copies.add(row.id);
    }
  }
  return covered;
}

/** The ids of the skills that have diagnostics or other ids, ask for trust, or may share their id or file with another. */
function notableIds(listings: Listing[], repositoryTrusted: boolean, covered: Set<Row>): Set<string> {
  const notable = new Set<string>();
  const ids = new Set<string>();
  const idsByFile = new Map<Stamp, string>();
  for (const { source, rows } of listings) {
    const isAsking = source.layer === "repository";
    const isAllNotable = source.catalog || (isAsking && !repositoryTrusted);
    const notableFlags = FLAGS.noted | FLAGS.otherIds | (isAsking ? FLAGS.runs : 0);
    rows.forEach((row) => {
      const { id, pathStamp, flags } = row;
      const twin = idsByFile.get(pathStamp);
      if (twin === undefined) idsByFile.set(pathStamp, id);
      else notable.add(twin).add(id);
      const isRepeated = ids.size === ids.add(id).size && !covered.has(row);
      if (isRepeated || isAllNotable || flags & notableFlags) notable.add(id);
    });
  }
  return notable;
}

function partsOf(
  listings: Listing[],
  notable: Set<string>,
  covered: Set<Row>,
  outline: ResolvedLibrary,
): LibraryPart[] {
  const { settings } = outline.workspace;
  return listings.flatMap(({ source, rows }) => {
    const parts = new Map<Row["pack"], LibraryPart>();
    rows.forEach((row) => {
      const { pack, document, id, flags, record } = row;
      if (flags & FLAGS.unread || covered.has(row)) return;
      if (
        record && notable.has(id)
          ? outline.byName.get(id)?.entry !== record.entry
          : isDisabled(settings, { id, source })
      )
        return;
      let part = parts.get(pack);
      if (!part) {
        part = { source, pack, winners: new Uint8Array(pack.size), live: new Uint8Array(pack.size) };
        parts.set(pack, part);
      }
      part.winners[document] = 1;
      part.live[document] = flags & FLAGS.hidden ? 0 : 1;
    });
    return [...parts.values()];
  });
}

export async function openLazily(workspace: Workspace, groundwork: Groundwork, check: Check): Promise<LazyLibrary> {
  const { listings, ...reading } = await listLibrary(workspace, groundwork, check);
  const resolve = (isOpened: (row: Row) => boolean): ResolvedLibrary =>
    settle({ ...reading, scans: listings.map((listing) => scanListing(listing, listing.rows.filter(isOpened))) });
  const covered = coveredRows(listings, workspace.settings);
  const notable = notableIds(listings, reading.trust.trusted, covered);
  const withIds = (ids: Set<string>): ResolvedLibrary => resolve(({ id }) => ids.has(id));
  const outline = withIds(notable);
  const leadsTo = (id: string): string[] => [
    ...listings
      .flatMap((listing) =>
        listing.rows.filter((row) => row.id === id).flatMap((row) => openRow(listing, row).skill ?? []),
      )
      .flatMap(({ header, ejection }) => header.dependencies.concat(ejection?.qualifiedId ?? [])),
    ...outline.all.filter(({ header }) => header.otherIds?.includes(id)).map((skill) => skill.id),
  ];
  // Notable skills may bear on one another, and so come together.
  const about = (ids: string[]): ResolvedLibrary =>
    withIds(new Set(ids.some((id) => notable.has(id)) ? [...ids, ...notable] : ids));
  let whole: ResolvedLibrary | undefined;

  return {
    outline,
    listings,
    parts: partsOf(listings, notable, covered, outline),
    with: about,
    withStack: (id) => about([...withDependencies([id], leadsTo)]),
    whole() {
      whole ??= resolve(() => true);
      return whole;
    },
  };
}
