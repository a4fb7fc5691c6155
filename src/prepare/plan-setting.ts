import { type Diagnostic, warning } from "../base/diagnostics.js";
import { readTextIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { SkillSetting } from "../hosts/host.js";
import type { OwnedSetting } from "../ownership/record.js";
import { addTomlEntry, mayHoldTomlEntry, readTomlEntry, removeTomlEntry } from "../ownership/toml-entry.js";
import type { Target } from "./target.js";

export interface SettingChange {
  action: "add" | "remove";
  file: string;
  key: string;
  /** The whole file, before and afterwards. */
  was: string;
  text: string;
}

export interface SettingPlan {
  change?: SettingChange;
  claim?: OwnedSetting;
  /** Whether the file has the value once the change is made, whoever wrote it. */
  inForce: boolean;
  diagnostics: Diagnostic[];
}

/** The claim on an entry that is kitbag's now, which it is only while it has both kitbag's tag and kitbag's value. */
export function currentClaim(target: Target, setting: SkillSetting): OwnedSetting | undefined {
  const file = target.settingFile(setting);
  const entry = readTomlEntry(readTextIfExists(file) ?? "", setting.at, file);
  return entry?.tagged && entry.value === setting.value ? claimOn(target, setting) : undefined;
}

function claimOn(target: Target, setting: SkillSetting): OwnedSetting {
  const file = target.relative(target.settingFile(setting));
  return { file, at: setting.at, hash: sha256(JSON.stringify(setting.value)) };
}

/** A broken file throws, unless it holds nothing of kitbag's. */
export function planSettingRemoval(target: Target, setting: SkillSetting): SettingPlan {
  const { at, value } = setting;
  const file = target.settingFile(setting);
  const was = readTextIfExists(file) ?? "";
  const plan = { inForce: false, diagnostics: [] };
  if (!mayHoldTomlEntry(was)) return plan;
  const entry = readTomlEntry(was, at, file);
  const text = entry && entry.value !== value ? was : removeTomlEntry(was, at, file);
  return text === was ? plan : { ...plan, change: { action: "remove", file, key: at.join("."), was, text } };
}

/** A broken file throws. */
export function planSetting(target: Target, setting: SkillSetting): SettingPlan {
  const { at, value } = setting;
  const file = target.settingFile(setting);
  const key = at.join(".");
  const was = readTextIfExists(file) ?? "";
  const entry = readTomlEntry(was, at, file);
  const claim = claimOn(target, setting);

  if (entry?.value === value) return { claim: entry.tagged ? claim : undefined, inForce: true, diagnostics: [] };
  const text = addTomlEntry(was, at, value, file);
  if (text !== undefined)
    return { change: { action: "add", file, key, was, text }, claim, inForce: true, diagnostics: [] };

  const reason = entry ? `you set ${key} otherwise` : `kitbag cannot add a line to ${at[0]} as it is written`;
  const details = { path: file, hint: `Set ${key} = ${value} there yourself.` };
  return { inForce: false, diagnostics: [warning("SETTING_NOT_OURS", `${setting.without}: ${reason}`, details)] };
}
