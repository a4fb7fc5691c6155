import { rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Diagnostic, info } from "../../base/diagnostics.js";
import { toDiagnostic, UserError } from "../../base/errors.js";
import { lstatIfExists } from "../../base/files.js";
import { withLock } from "../../base/lock.js";
import { pacer } from "../../base/pacer.js";
import { ancestors, isInside, portableRelative, realLocation } from "../../base/paths.js";
import { storedText } from "../../base/stored-file.js";
import { compareText, nameSome } from "../../base/text.js";
import { removeDrafts, removeIfEmpty, writeIfChanged } from "../../base/write.js";
import type { Workspace } from "../../config/workspace.js";
import { type Move, type Parcel, STOW_FORMAT, type StowRecord, stowRecordFile } from "../../library/stow-record.js";
import { isDeliveredCopy } from "../../ownership/marker.js";
import { move, relink, settle } from "./move.js";
import type { Moved } from "./types.js";

/** As the record spells a path, so that it stays true when the home folder moves. */
export function recorded({ folders: { home } }: Workspace, path: string): string {
  return isInside(home, path) ? portableRelative(home, path) : path;
}

/** With absolute paths. */
export function movesOf({ folders }: Workspace, { moves }: Parcel): Move[] {
  const own = realLocation(folders.skills);
  return moves.map(({ from, to, links }) => ({ from: resolve(folders.home, from), to: join(own, to), links }));
}

export function describeMoves(workspace: Workspace, parcels: Parcel[]): Moved {
  return {
    ids: [...new Set(parcels.flatMap(({ ids }) => ids))].sort(compareText),
    moves: parcels.flatMap((parcel) => movesOf(workspace, parcel)).map(({ from, to }) => ({ from, to })),
  };
}

/** The lock of `prepare --global`, which writes in the same folders. A dry run takes none. */
export function withUserFolders<T>(workspace: Workspace, dryRun: boolean, work: () => Promise<T>): Promise<T> {
  return dryRun ? work() : withLock(workspace.folders.state, workspace.folders.home, work, workspace.onProgress);
}

/** With the last parcel go the record and the folders that were made for it. */
export function saveRecord(workspace: Workspace, record: StowRecord): void {
  const file = stowRecordFile(workspace);
  removeDrafts(realLocation(file));
  if (record.parcels.length > 0) writeIfChanged(file, storedText(STOW_FORMAT, record));
  else {
    for (const folder of record.madeFolders.splice(0)) removeIfEmpty(resolve(workspace.folders.home, folder));
    rmSync(file, { force: true });
  }
}

export function putAway(workspace: Workspace, parcel: Parcel): void {
  for (const { from, to, links } of movesOf(workspace, parcel)) {
    for (const { path, before, after } of links) relink(join(from, path), before, after);
    move(from, to);
  }
}

export function nameTaken({ ids }: Parcel, { from, to }: Move): UserError {
  const remedy = isDeliveredCopy(from) ? "It is kitbag's copy: run `kitbag clean --global`" : "Move it away";
  return new UserError("STOW_NAME_TAKEN", `Cannot put back ${nameSome(ids)}: something else has this name now`, {
    path: from,
    hint: `${remedy}, then undo again. What was stowed is at ${to}.`,
  });
}

/** Works from any point that `putAway`, or an earlier call of this, may have reached. */
function putBack(workspace: Workspace, parcel: Parcel): void {
  const own = realLocation(workspace.folders.skills);
  const moves = movesOf(workspace, parcel).reverse();
  for (const { from, to } of moves) {
    settle(from, to);
    settle(to, from);
  }
  const taken = moves.find(({ from, to }) => lstatIfExists(from) && lstatIfExists(to));
  if (taken) throw nameTaken(parcel, taken);
  for (const { from, to, links } of moves) {
    if (lstatIfExists(to)) move(to, from);
    for (const { path, before, after } of links) relink(join(from, path), after, before);
    for (const folder of ancestors(dirname(to), own).slice(0, -1)) removeIfEmpty(folder);
  }
}

/** Puts back each parcel that is in transit, and takes it off the record. One that fails stays, for the next run. */
export async function putBackInTransit(
  workspace: Workspace,
  record: StowRecord,
): Promise<{ returned: Parcel[]; diagnostics: Diagnostic[] }> {
  const returned = new Set<Parcel>();
  const diagnostics: Diagnostic[] = [];
  const step = pacer((done) => workspace.onProgress?.(`Putting skills back: ${done}`));
  for (const parcel of record.parcels.filter(({ inTransit }) => inTransit)) {
    try {
      putBack(workspace, parcel);
      returned.add(parcel);
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
    }
    await step();
  }
  record.parcels = record.parcels.filter((parcel) => !returned.has(parcel));
  saveRecord(workspace, record);
  return { returned: [...returned], diagnostics };
}

export function interruptionNotes(parcels: Parcel[]): Diagnostic[] {
  const ids = parcels.flatMap((parcel) => (parcel.inTransit ? parcel.ids : []));
  const message = `An earlier run did not finish with ${nameSome(ids)}. Any run but a dry one first puts them back`;
  return ids.length > 0 ? [info("STOW_INTERRUPTED", message)] : [];
}
