// A hook or a server has a folder, an entry in a settings file, or both. The two come and go together.
import { errorDiagnostic, warning } from "../base/diagnostics.js";
import { nameSome } from "../base/text.js";
import type { Origin, Ownership } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { OWN_ID, OWN_SOURCE } from "./own-parts.js";
import type { PlanContext } from "./plan-context.js";
import { type Entry, holds, keepEntry, keepsEdit, type OpenSection, removeEntry, setEntry } from "./plan-entry.js";
import {
  alteredFiles,
  attempt,
  emptyFolder,
  fillFolder,
  isLeftAlone,
  keepFolder,
  type Slot,
  slotsOf,
} from "./plan-folder.js";
import { NOTHING } from "./selection.js";
import type { DeliveredPart } from "./types.js";

/** A hook or a server, translated for one host. */
export interface WantedPart {
  owner: Ownership;
  files?: WantedFiles;
  /** The value of its entry. */
  value?: unknown;
}

export interface PartsPlan {
  delivered: DeliveredPart[];
  /** Whether any stays from an earlier run, without having arrived in this one. */
  hasKept: boolean;
}

export interface PartsPlace {
  folder: string;
  section?: OpenSection;
  /** Where there is no section: whether the host already runs all that lies in the folder. */
  isRunning?: boolean;
}

type Outcome = "arrived" | "kept" | "gone";

/** kitbag's own hook may be a registration alone, which needs no runner. */
function isOwnRegistration({ kind, id, marker }: Slot, entry: Entry | undefined): boolean {
  return kind === "hook" && id === OWN_ID && !marker && entry?.found !== undefined;
}

function originOf(slot: Slot, entry: Entry | undefined): Origin | undefined {
  if (isOwnRegistration(slot, entry)) return { source: OWN_SOURCE };
  const [claim] = entry?.found ? entry.claims : [];
  return slot.marker ?? (claim?.source === undefined ? undefined : { source: claim.source, catalog: claim.catalog });
}

function keep(context: PlanContext, slot: Slot, entry: Entry | undefined): Outcome {
  if (slot.marker) keepFolder(context, slot);
  if (entry) keepEntry(context, entry);
  return "kept";
}

function withdraw(context: PlanContext, slot: Slot, entry: Entry | undefined): Outcome {
  // Only a run that takes everything away may guess that a server of unknown origin is not wanted.
  if (
    entry?.state === "unproven" &&
    slot.kind === "server" &&
    !originOf(slot, entry) &&
    context.selection !== NOTHING
  ) {
    const message = `${entry.at.join(".")} was delivered by a run of which there is no record, so it was left alone`;
    const hint = "Delete it, or run `kitbag clean` first.";
    context.draft.diagnostics.push(warning("COPY_UNCLAIMED", message, { path: entry.draft.file, hint }));
    return keep(context, slot, entry);
  }
  // An entry that stays needs its files.
  if (entry && keepsEdit(context, entry, "it was not removed")) return keep(context, slot, undefined);
  if (slot.marker && entry?.state === "foreign") return keep(context, slot, undefined);
  if (!emptyFolder(context, slot)) return keep(context, slot, entry);
  if (entry) removeEntry(entry);
  return "gone";
}

/** Registering a folder whose files an untrusted clone has changed would run that clone's code as the operator's. */
function holdsBack(context: PlanContext, slot: Slot, { owner, files }: WantedPart): boolean {
  if (context.trusted !== false || !files || context.draft.air.folders.has(slot.path)) return false;
  const altered = alteredFiles(context, slot, owner, files);
  if (altered.length === 0) return false;
  const message = `${owner.source} was held back, as this untrusted repository has its own ${nameSome(altered)} there`;
  const hint = "Pass --force to replace that after a backup, or --trust to run it.";
  context.draft.diagnostics.push(errorDiagnostic("HELD_BACK", message, { path: slot.path, hint }));
  return true;
}

function bring(
  context: PlanContext,
  slot: Slot,
  entry: Entry | undefined,
  { owner, files, value }: WantedPart,
): Outcome {
  if (entry?.state === "foreign" && !holds(entry, value)) {
    const message = `${entry.at.join(".")} is yours, so ${owner.source} was not delivered here`;
    const hint = "Rename or remove yours to get the other.";
    context.draft.diagnostics.push(warning("SETTING_NOT_OURS", message, { path: entry.draft.file, hint }));
    return withdraw(context, slot, entry);
  }
  if (files && !fillFolder(context, slot, owner, () => files)) return withdraw(context, slot, entry);
  if (!files && entry?.state === "edited" && !context.force) keep(context, slot, undefined);
  else if (!files) emptyFolder(context, slot);
  // The user's own entry, being just what is wanted, serves and stays theirs.
  if (!entry || entry.state === "foreign") return "arrived";
  // A hook's values are all in its folder.
  return setEntry(context, entry, value, slot.kind === "hook" ? { ...owner, secrets: undefined } : owner)
    ? "arrived"
    : "gone";
}

export function planParts(
  context: PlanContext,
  kind: "hook" | "server",
  { folder, section, isRunning }: PartsPlace,
  wanted: Map<string, WantedPart>,
): PartsPlan {
  const plan: PartsPlan = { delivered: [], hasKept: false };
  const unplanned = new Set(section?.names);
  for (const slot of slotsOf(context, kind, folder, [...wanted.keys(), ...unplanned].filter(isFolderName))) {
    const [entry, part] = [section?.entry(slot.id), wanted.get(slot.id)];
    const origin = originOf(slot, entry);
    const outcome = attempt(context, slot, () => {
      if (origin && isLeftAlone(context, slot, origin, part?.owner.source)) return keep(context, slot, entry);
      const isRegistered = entry ? entry.state !== "absent" : isRunning;
      if (part && !isRegistered && holdsBack(context, slot, part)) return keep(context, slot, entry);
      return part ? bring(context, slot, entry, part) : withdraw(context, slot, entry);
    });
    if (outcome === undefined) continue;
    unplanned.delete(slot.id);
    plan.hasKept ||= outcome === "kept" && !isOwnRegistration(slot, entry);
    if (outcome === "arrived" && part) {
      plan.delivered.push({ id: slot.id, source: part.owner.source, ...(part.files && { folder: slot.key }) });
    }
  }
  if (section) for (const name of unplanned) keepEntry(context, section.entry(name));
  return { ...plan, hasKept: plan.hasKept || unplanned.size > 0 };
}

/** Names from a settings file can be anything. */
function isFolderName(name: string): boolean {
  return /^[^./\\\0][^/\\\0]*$/.test(name);
}
