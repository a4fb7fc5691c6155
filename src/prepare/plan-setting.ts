import { type Diagnostic, warning } from "../base/diagnostics.js";
import { readTextIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { SkillSetting } from "../hosts/host.js";
import type { OwnedSetting } from "../ownership/record.js";
import { addTomlEntry, readTomlEntry, removeTomlEntry } from "../ownership/toml-entry.js";
import type { Target } from "./target.js";

export interface SettingChange {
  action: "add" | "remove";
  file: string;
  key: string;
  /** The whole file afterwards. */
  text: string;
}

export interface SettingPlan {
  change?: SettingChange;
  claim?: OwnedSetting;
  /** Whether the file has the value once the change is made, whoever wrote it. */
  inForce: boolean;
  diagnostics: Diagnostic[];
}

/** An entry is kitbag's only while it has both kitbag's tag and kitbag's value. A broken file throws. */
export function planSetting(target: Target, setting: SkillSetting, isWanted: boolean): SettingPlan {
  const { at, value } = setting;
  const file = target.settingFile(setting);
  const key = at.join(".");
  const text = readTextIfExists(file) ?? "";
  const entry = readTomlEntry(text, at, file);
  const isOurs = entry?.tagged === true && entry.value === value;
  const claim = { file: target.relative(file), at, hash: sha256(JSON.stringify(value)) };

  if (!isWanted) {
    const change = isOurs
      ? ({ action: "remove", file, key, text: removeTomlEntry(text, at, file) } as const)
      : undefined;
    return { change, inForce: false, diagnostics: [] };
  }
  if (entry?.value === value) return { claim: isOurs ? claim : undefined, inForce: true, diagnostics: [] };
  const added = addTomlEntry(text, at, value, file);
  if (added !== undefined)
    return { change: { action: "add", file, key, text: added }, claim, inForce: true, diagnostics: [] };

  const reason = entry ? `you set ${key} otherwise` : `kitbag cannot add a line to ${at[0]} as it is written`;
  const details = { path: file, hint: `Set ${key} = ${value} there yourself.` };
  return { inForce: false, diagnostics: [warning("SETTING_NOT_OURS", `${setting.without}: ${reason}`, details)] };
}
