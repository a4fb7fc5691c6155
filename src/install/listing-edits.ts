import type { SettingEdit } from "../config/edit-settings.js";
import type { Workspace } from "../config/workspace.js";
import { targetSettings } from "../prepare/own-parts.js";
import { allOf } from "../prepare/select-native.js";
import { aliasedId } from "../skill/renaming.js";
import type { AddRequest } from "./add-request.js";

/** What must be pinned for later runs to list what this one was asked to. A package's `skills` need no pin. */
export function pinsFor({ name, spec, chosen = [] }: AddRequest, all = false): string[] {
  if (all) return [allOf(name)];
  return spec.skills ? [] : chosen.map((id) => `@${name}/${aliasedId(spec.aliases, id)}`);
}

/** `earlier` are the edits that come before this one. */
export function pinEdit(
  workspace: Workspace,
  global: boolean,
  pins: string[],
  earlier: SettingEdit[] = [],
): SettingEdit[] {
  const edited = earlier.find(({ at }) => at.join(".") === "listing.pin")?.value as string[] | undefined;
  const present = edited ?? targetSettings(workspace, global)("listing.pin");
  const missing = pins.filter((pin) => !present.includes(pin));
  return missing.length > 0 ? [{ at: ["listing", "pin"], value: [...present, ...missing] }] : [];
}

/** Drops the pins that name a package. */
export function unpinEdit(workspace: Workspace, global: boolean, name: string): SettingEdit[] {
  const present = targetSettings(workspace, global)("listing.pin");
  const kept = present.filter((pin) => !pin.startsWith(`@${name}/`));
  return kept.length < present.length ? [{ at: ["listing", "pin"], value: kept }] : [];
}
