import { join } from "node:path";
import { info, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { pathBelow } from "../base/paths.js";
import { nameSome } from "../base/text.js";
import { type Marker, readMarker } from "../ownership/marker.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import type { Origin, Ownership } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { compareFolder, type FolderComparison } from "./compare-folder.js";
import { isForeign, readContents } from "./folder-contents.js";
import { placeName } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import type { DeliveredKind } from "./selection.js";

/** One name in a folder of skills, hooks or servers. */
export interface Slot {
  kind: DeliveredKind;
  id: string;
  path: string;
  /** The path as the record spells it. */
  key: string;
  marker?: Marker;
}

/** One for each of `ids` and each other folder in `folder`. One whose marker is damaged is reported and left out. */
export function* slotsOf(
  context: PlanContext,
  kind: DeliveredKind,
  folder: string,
  ids: Iterable<string>,
): Generator<Slot> {
  const { target, draft } = context;
  draft.visited.add(placeName(target, folder));
  const present = new Set(listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])));
  for (const id of new Set([...ids, ...present])) {
    const path = pathBelow(folder, id);
    const slot: Slot = { kind, id, path, key: target.relative(path) };
    const marker = attempt(context, slot, () => ({
      found: present.has(id) ? readMarker(path, context.force) : undefined,
    }));
    if (marker)
      yield {
        ...slot,
        marker: marker.found?.scope === target.scope ? marker.found : draft.air.folders.get(path)?.marker,
      };
  }
}

/** On a fault, reports it and leaves the slot as it is. One in a settings file stops the whole run. */
export function attempt<T>(context: PlanContext, slot: Slot, plan: () => T): T | undefined {
  try {
    return plan();
  } catch (error) {
    if (error instanceof UserError && context.draft.settings.has(error.path ?? "")) throw error;
    context.draft.diagnostics.push(toDiagnostic(error, slot.path));
    keepFolder(context, slot);
    return undefined;
  }
}

export function keepFolder({ record, draft }: PlanContext, { key }: Slot): void {
  const claim = Object.hasOwn(record.folders, key) ? record.folders[key] : undefined;
  if (claim !== undefined) draft.claims.folders[key] = claim;
}

/** Whether what came from `origin` stays as it is in this run, and if that is news, says so. */
export function isLeftAlone({ selection, draft }: PlanContext, slot: Slot, origin: Origin, rival?: string): boolean {
  const reason = selection.leaves(slot.kind, origin);
  if (reason === "unasked" && !rival) draft.unasked.add(slot.id);
  const details = { path: slot.path };
  if (reason === "unusable") {
    draft.diagnostics.push(info("COPY_KEPT", `This earlier copy stays while ${origin.source} cannot be used`, details));
  } else if (reason && rival) {
    const hint = "Run `kitbag prepare` to settle which of them belongs here.";
    draft.diagnostics.push(
      warning("COPY_KEPT", `${origin.source} is here, so ${rival} was not delivered`, { ...details, hint }),
    );
  }
  return reason !== undefined;
}

function note({ draft }: PlanContext, { kind, path, key }: Slot, comparison: FolderComparison, conflict: string): void {
  const { change, marker, edited, conflicts, added } = comparison;
  const toOwn = kind === "skill" ? ` To own the skill, delete its ${MARKER_FILE}.` : "";
  const hint = marker && `Pass --force to discard it after a backup.${toOwn}`;
  const about = (file: string) => ({ path: join(path, file), hint });
  draft.diagnostics.push(
    ...edited.map((file) => warning("FILE_EDITED", "Your edit of this delivered file was kept", about(file))),
    ...conflicts.map((file) => warning("FILE_CONFLICT", conflict, about(file))),
  );
  if (change && added.length > 0) {
    draft.diagnostics.push(info("FILES_KEPT", `Your own files were kept: ${nameSome(added)}`, { path }));
  }
  draft.keptEdits.push(...[...edited, ...conflicts].map((file) => `${key}/${file}`));
  change?.backUp.push(...(draft.air.folders.get(path)?.backUp ?? []));
  if (change) draft.folders.push(change);
  if (edited.length + conflicts.length + added.length > 0) draft.mixed.add(path);
  if (marker) draft.claims.folders[key] = sha256(marker);
}

/** The files in a hook's or server's folder that would run in place of the wanted ones. */
export function alteredFiles({ force }: PlanContext, slot: Slot, owner: Ownership, files: WantedFiles): string[] {
  const { kind, id, path, marker } = slot;
  if (!marker || force) return [];
  const { edited, conflicts } = compareFolder(kind, path, marker, { ...owner, id, scope: marker.scope, files }, false);
  return [...edited, ...conflicts];
}

/** False when the user's own folder stands there. */
export function fillFolder(context: PlanContext, slot: Slot, owner: Ownership, files: () => WantedFiles): boolean {
  const { kind, id, path, marker } = slot;
  const contents = readContents(path);
  if (!marker && isForeign(kind, contents)) {
    const message = `This is yours, so ${owner.source} was not delivered here`;
    const hint = "Rename or remove yours to get the other.";
    if (!context.draft.air.disputed.has(path))
      context.draft.diagnostics.push(warning("FOLDER_NOT_OURS", message, { path, hint }));
    return false;
  }
  const wanted = { ...owner, id, scope: context.target.scope, files: files() };
  if (owner.secrets) context.draft.holdingSecrets.add(`${slot.key}/`);
  const comparison = compareFolder(kind, path, marker, wanted, context.force === true, contents);
  note(context, slot, comparison, "Your version was kept, though the source now has something else here");
  return true;
}

/** Plans the removal of kitbag's files from the slot. False when they stay, as another project's. */
export function emptyFolder(context: PlanContext, slot: Slot): boolean {
  const { kind, path, key, marker } = slot;
  if (!marker) return true;
  if (!Object.hasOwn(context.record.folders, key)) {
    const message = "This copy was delivered elsewhere, so it was left alone";
    const hint = `Delete the folder, or delete its ${MARKER_FILE} to make it your own.`;
    context.draft.diagnostics.push(warning("COPY_UNCLAIMED", message, { path, hint }));
    return false;
  }
  const comparison = compareFolder(kind, path, marker, undefined, context.force === true);
  // The folder itself is the user's, so only its files go.
  if (comparison.change && context.record.wereEmpty.includes(key)) comparison.change.whole = false;
  note(context, slot, comparison, "You edited this, so it was not removed");
  return true;
}
