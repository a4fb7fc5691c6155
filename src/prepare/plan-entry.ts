import { warning } from "../base/diagnostics.js";
import type { EntryFormat, FoundEntry } from "../ownership/entries.js";
import type { OwnedSetting } from "../ownership/record.js";
import type { Ownership } from "../portable/artifact.js";
import { placeName, type Section } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { draftOf, type SettingsDraft } from "./settings-draft.js";

/** In place of a hash, for what has kitbag's mark but was in no record, or was delivered by AIR. */
export const UNPROVEN = "";

/** One hook's or server's entry in a settings file, whether or not it is there. */
export interface Entry {
  name: string;
  at: string[];
  format: EntryFormat;
  draft: SettingsDraft;
  found?: FoundEntry;
  claims: OwnedSetting[];
  /** `unproven` is kitbag's, but may hold an edit, so it is saved before it changes. */
  state: "absent" | "intact" | "unproven" | "edited" | "foreign";
}

export interface OpenSection {
  names: string[];
  entry(name: string): Entry;
}

function stateOf(
  { draft, asAir }: PlanContext,
  format: EntryFormat,
  found: FoundEntry | undefined,
  claims: OwnedSetting[],
): Entry["state"] {
  if (!found) return "absent";
  const written = claims.filter(({ hash }) => hash !== UNPROVEN);
  // AIR's callers save the file with their own additions and without its comments, and count on the next run.
  const isRewritable =
    claims.some((claim) => draft.air.entries.has(claim)) || (asAir && written.some(({ catalog }) => catalog));
  if (!(isRewritable || (found.marked ?? written.length > 0))) return "foreign";
  if (found.annotated) return "edited";
  if (found.marked !== false && written.some(({ hash }) => hash === format.hash(found.value))) return "intact";
  return isRewritable || claims.length === 0 || written.length < claims.length ? "unproven" : "edited";
}

/** A broken file throws, unless nothing is wanted in it and it holds nothing of kitbag's. */
export function openSection(
  context: PlanContext,
  { key, formatOf }: Section,
  file: string,
  isNeeded: boolean,
): OpenSection {
  const { target, record } = context;
  context.draft.visited.add(placeName(target, file, key));
  const [draft, format] = [draftOf(context, file), formatOf(file)];
  const claimed = record.settings.filter((claim) => claim.file === target.relative(file) && claim.at[0] === key);
  const isRead = isNeeded || claimed.length > 0 || format.mayHoldMarks(draft.text);
  const entries = isRead ? format.read(draft.text) : new Map<string, FoundEntry>();

  function entry(name: string): Entry {
    const [found, claims] = [entries.get(name), claimed.filter(({ at }) => at[1] === name)];
    return { name, at: [key, name], format, draft, found, claims, state: stateOf(context, format, found, claims) };
  }
  return { names: [...entries.keys()].filter((name) => entry(name).state !== "foreign"), entry };
}

export function holds({ format, found }: Entry, value: unknown): boolean {
  return found !== undefined && format.hash(found.value) === format.hash(value);
}

export function keepEntry({ draft }: PlanContext, { state, claims }: Entry): void {
  if (state !== "absent" && state !== "foreign") draft.claims.settings.push(...claims);
}

/** Whether the entry stays because the user edited it, and if so, says so. */
export function keepsEdit(context: PlanContext, entry: Entry, message: string): boolean {
  const { target, draft, force } = context;
  if (entry.state !== "edited" || force) return false;
  const [key, path] = [entry.at.join("."), entry.draft.file];
  const hint = "Pass --force to discard the edit after a backup.";
  draft.diagnostics.push(warning("SETTING_EDITED", `You edited ${key}, so ${message}`, { path, hint }));
  draft.keptEdits.push(`${target.relative(path)} (${key})`);
  keepEntry(context, entry);
  return true;
}

function noteChange(entry: Entry, text: string, value: unknown, secrets?: true): void {
  const { name, at, format, draft, found, claims, state } = entry;
  const action = value === undefined ? "remove" : found ? "update" : "add";
  // What kitbag did not write may hold secrets of the user's.
  const isShown = !secrets && !claims.some((claim) => claim.secrets) && (state === "intact" || state === "absent");
  const shown: [string, string] = [
    found && isShown ? format.show(name, found.value) : "",
    value !== undefined && isShown ? format.show(name, value) : "",
  ];
  draft.changes.push({ action, key: at.join("."), shown: isShown ? shown : undefined });
  draft.text = text;
  draft.backUp ||= state === "unproven" || state === "edited";
  draft.secrets ||= secrets === true;
}

/** False when the file leaves no place for it. The entry must not be the user's own. */
export function setEntry(context: PlanContext, entry: Entry, value: unknown, owner: Ownership): boolean {
  const { name, at, format, draft } = entry;
  if (!holds(entry, value) || entry.found?.marked === false) {
    if (keepsEdit(context, entry, "your version was kept")) return true;
    const text = format.set(draft.text, name, value);
    if (text === undefined) {
      const message = `${owner.source} was not delivered: kitbag cannot add to ${at[0]}, which is written on one line`;
      const hint = `Write each of its entries as a table of its own: [${at[0]}.<name>].`;
      context.draft.diagnostics.push(warning("SETTING_NOT_OURS", message, { path: draft.file, hint }));
      return false;
    }
    noteChange(entry, text, value, owner.secrets);
  }
  const file = context.target.relative(draft.file);
  if (owner.secrets) context.draft.holdingSecrets.add(file);
  context.draft.claims.settings.push({ ...owner, file, at, hash: format.hash(value) });
  return true;
}

export function removeEntry(entry: Entry): void {
  const { name, format, draft, state } = entry;
  if (state !== "absent" && state !== "foreign") noteChange(entry, format.remove(draft.text, name), undefined);
}
