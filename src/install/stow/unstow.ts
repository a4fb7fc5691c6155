import { type Diagnostic, warning } from "../../base/diagnostics.js";
import { toDiagnostic, UserError } from "../../base/errors.js";
import { lstatIfExists } from "../../base/files.js";
import { didYouMean } from "../../base/nearest.js";
import { openWorkspace, type Workspace } from "../../config/workspace.js";
import { type Parcel, readStowRecord } from "../../library/stow-record.js";
import {
  describeMoves,
  interruptionNotes,
  movesOf,
  nameTaken,
  putBackInTransit,
  saveRecord,
  withUserFolders,
} from "./parcels.js";
import { reindex } from "./reindex.js";
import type { UnstowOptions, UnstowResult } from "./types.js";

function refuseUnknownIds(parcels: Parcel[], typed: string[]): void {
  const stowed = new Set(parcels.flatMap(({ ids }) => ids));
  const unknown = typed.find((id) => !stowed.has(id));
  if (unknown === undefined) return;
  throw new UserError("NOT_STOWED", `"${unknown}" is not stowed`, {
    hint: didYouMean(unknown, stowed) ?? "`kitbag stow --undo --dry-run` shows what is.",
  });
}

/** Those whose places are free. Of two that were stowed from one place, the older gets it. */
function returnable(workspace: Workspace, parcels: Parcel[], diagnostics: Diagnostic[]): Parcel[] {
  const claimed = new Set<string>();
  return parcels.filter((parcel) => {
    const moves = movesOf(workspace, parcel);
    const present = moves.filter(({ to }) => lstatIfExists(to));
    const taken = present.find(({ from }) => claimed.has(from) || lstatIfExists(from));
    if (taken) {
      diagnostics.push(toDiagnostic(nameTaken(parcel, taken)));
      return false;
    }
    for (const move of moves) {
      if (present.includes(move)) claimed.add(move.from);
      else
        diagnostics.push(
          warning("STOWED_GONE", "This was deleted or renamed, so it is not put back", { path: move.to }),
        );
    }
    return true;
  });
}

/** Puts stowed skills back, with any edits since. One whose place is taken stays stowed, with an error diagnostic. */
export async function unstow(options: UnstowOptions = {}): Promise<UnstowResult> {
  const { ids = [], keep = [], dryRun = false } = options;
  const workspace = openWorkspace({ ...options, global: true });
  return withUserFolders(workspace, dryRun, async () => {
    const record = readStowRecord(workspace);
    refuseUnknownIds(record.parcels, [...ids, ...keep]);
    const diagnostics = [...workspace.diagnostics, ...interruptionNotes(record.parcels)];
    const holdsAny = (parcel: Parcel, names: string[]): boolean => parcel.ids.some((id) => names.includes(id));
    const wanted = record.parcels.filter(
      (parcel) => !parcel.inTransit && (ids.length === 0 || holdsAny(parcel, ids)) && !holdsAny(parcel, keep),
    );
    for (const parcel of returnable(workspace, wanted, diagnostics)) parcel.inTransit = true;

    let returned = record.parcels.filter(({ inTransit }) => inTransit);
    if (!dryRun) {
      saveRecord(workspace, record);
      const outcome = await putBackInTransit(workspace, record);
      returned = outcome.returned;
      diagnostics.push(...outcome.diagnostics, ...(returned.length > 0 ? await reindex(workspace) : []));
    }
    const { ids: back, moves } = describeMoves(workspace, returned);
    return { ids: back, moves: moves.map(({ from, to }) => ({ from: to, to: from })), dryRun, diagnostics };
  });
}
