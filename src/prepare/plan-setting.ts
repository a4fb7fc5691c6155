import { warning } from "../base/diagnostics.js";
import type { SkillSetting } from "../hosts/host.js";
import { valueHash } from "../ownership/entries.js";
import type { OwnedSetting } from "../ownership/record.js";
import { addTomlEntry, readTomlEntry, removeTomlEntry } from "../ownership/toml-entry.js";
import { mayHoldTag } from "../ownership/toml-lines.js";
import { placeName, reachable } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { draftOf } from "./settings-draft.js";
import type { Target } from "./target.js";

/** The claim on a line that is kitbag's, which it is only while it has both kitbag's tag and kitbag's value. */
export function claimOnSetting(
  target: Target,
  { at, value }: SkillSetting,
  file: string,
  text: string,
): OwnedSetting[] {
  const entry = readTomlEntry(text, at, file);
  return entry?.tagged && entry.value === value ? [{ file: target.relative(file), at, hash: valueHash(value) }] : [];
}

const lineOf = ({ at, value }: SkillSetting): string => `${at.join(".")} = ${value}\n`;

/** A broken file throws, unless it holds nothing of kitbag's. */
export function planSettingRemoval(context: PlanContext, setting: SkillSetting): void {
  const { at, value } = setting;
  const file = reachable(context.target, setting.file);
  if (!file) return;
  context.draft.visited.add(placeName(context.target, file, at[0]));
  const draft = draftOf(context, file);
  if (!mayHoldTag(draft.text)) return;
  const entry = readTomlEntry(draft.text, at, file);
  const text = entry && entry.value !== value ? draft.text : removeTomlEntry(draft.text, at, file);
  if (text !== draft.text) draft.changes.push({ action: "remove", key: at.join("."), shown: [lineOf(setting), ""] });
  draft.text = text;
}

/** A broken file throws. */
export function planSetting(context: PlanContext, setting: SkillSetting): void {
  const { target, draft: plan } = context;
  const { at, value } = setting;
  const [file, key] = [target.pathOf(setting.file), at.join(".")];
  plan.visited.add(placeName(target, file, at[0]));
  const draft = draftOf(context, file);
  const entry = readTomlEntry(draft.text, at, file);
  const text = entry?.value === value ? draft.text : addTomlEntry(draft.text, at, value, file);

  if (text === undefined) {
    const reason = entry ? `you set ${key} otherwise` : `kitbag cannot add a line to ${at[0]} as it is written`;
    const details = { path: file, hint: `Set ${key} = ${value} there yourself.` };
    plan.diagnostics.push(warning("SETTING_NOT_OURS", `${setting.without}: ${reason}`, details));
    return;
  }
  if (text !== draft.text) draft.changes.push({ action: "add", key, shown: ["", lineOf(setting)] });
  draft.text = text;
  plan.claims.settings.push(...claimOnSetting(target, setting, file, text));
}
