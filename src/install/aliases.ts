import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UsageError, UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { sortedRecord } from "../base/records.js";
import type { SettingEdit } from "../config/edit-settings.js";
import { ALIAS_RULE, isAlias } from "../config/package-rules.js";
import type { Workspace } from "../config/workspace.js";
import type { ScannedSkill } from "../library/scan.js";
import { targetSettings } from "../prepare/own-parts.js";
import { aliasedId } from "../skill/renaming.js";

/** New ids, by the ids that a package gives its skills. */
export type Aliases = Record<string, string>;

export const ownId = ({ id, aliasOf = id }: Pick<ScannedSkill, "id" | "aliasOf">): string => aliasOf;

/** An id as its own alias takes the alias away. Undefined if none is left. */
export function joinAliases(present: Aliases | undefined, added: Aliases | undefined): Aliases | undefined {
  const joined = Object.entries({ ...present, ...added }).filter(([id, alias]) => id !== alias);
  return joined.length > 0 ? sortedRecord(joined) : undefined;
}

export function checkAliasForms(aliases: Aliases = {}): void {
  const [, invalid] = Object.entries(aliases).find(([id, alias]) => alias !== id && !isAlias(alias)) ?? [];
  if (invalid === undefined) return;
  throw new UsageError("ALIAS_INVALID", `"${invalid}" cannot be an alias`, { hint: `The rule: ${ALIAS_RULE}.` });
}

export function aliasTaken(alias: string, holder: string): UserError {
  return new UserError("ALIAS_TAKEN", `${holder} has the id ${alias} already`, { hint: "Choose another alias." });
}

export function noSuchSkill(name: string, id: string, skills: ScannedSkill[]): UserError {
  return new UserError("PACKAGE_SKILL_MISSING", `Package ${name} brings no skill "${id}" to give an alias to`, {
    hint: didYouMean(id, skills.map(ownId)) ?? "Name a skill by the id that the package gives it.",
  });
}

export function unusedAliasWarnings(name: string, aliases: Aliases = {}, skills: ScannedSkill[]): Diagnostic[] {
  const ids = new Set(skills.map(ownId));
  return Object.entries(aliases)
    .filter(([id]) => !ids.has(id))
    .map(([id, alias]) => warning("ALIAS_UNUSED", `Package ${name} brings no skill "${id}" for the alias ${alias}`));
}

/** Key by key, so that comments among a package's aliases stay. */
export function aliasEdits(name: string, present: Aliases | undefined, next: Aliases | undefined): SettingEdit[] {
  const at = ["packages", name, "aliases"];
  if (!present || !next) return present === next ? [] : [{ at, value: next }];
  return Object.keys({ ...present, ...next })
    .filter((id) => aliasedId(present, id) !== aliasedId(next, id))
    .map((id) => ({ at: [...at, id], value: Object.hasOwn(next, id) ? next[id] : undefined }));
}

/** Follows a change of aliases in the settings that name skills as `@package/id`. */
export function listingRenames(
  workspace: Workspace,
  { name, global }: { name: string; global: boolean },
  present: Aliases | undefined,
  next: Aliases | undefined,
): SettingEdit[] {
  const qualified = (aliases: Aliases | undefined, id: string): string => `@${name}/${aliasedId(aliases, id)}`;
  const renames = new Map(
    Object.keys({ ...present, ...next }).map((id) => [qualified(present, id), qualified(next, id)]),
  );
  return (["listing.pin", "listing.onDemand"] as const).flatMap((key) => {
    const listed = targetSettings(workspace, global)(key);
    const value = listed.map((id) => renames.get(id) ?? id);
    return value.some((id, at) => id !== listed[at]) ? [{ at: key.split("."), value }] : [];
  });
}
