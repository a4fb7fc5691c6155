import { filledHolders, tidyHolders } from "../ownership/json-holders.js";
import type { PlanContext } from "./plan-context.js";
import { readHostFile } from "./target.js";

export interface EntryChange {
  action: "add" | "update" | "remove";
  /** Dotted. */
  key: string;
  /** The entry as text, before and afterwards. Absent when it holds values from a secrets file. */
  shown?: [string, string];
}

/** One settings file with all of a run's edits, which are written at once. */
export interface SettingsDraft {
  file: string;
  /** The whole file, before and afterwards. A file that is not there counts as empty. */
  was: string;
  text: string;
  changes: EntryChange[];
  /** Whether something in it is replaced that may be the user's work. */
  backUp: boolean;
  secrets: boolean;
}

export function draftOf({ target, draft: { settings } }: PlanContext, file: string): SettingsDraft {
  const known = settings.get(file);
  if (known) return known;
  const was = readHostFile(target, file);
  const draft = { file, was, text: was, changes: [], backUp: false, secrets: false };
  settings.set(file, draft);
  return draft;
}

/** After the last edit: takes out the objects and lists that were only there for kitbag's entries. */
export function finishDrafts({ target, record, draft: { settings, claims } }: PlanContext): void {
  const edited = [...settings.values()].filter(({ file, was, text }) => text !== was && !file.endsWith(".toml"));
  const editedFiles = edited.map(({ file }) => target.relative(file));
  claims.holders.push(...record.holders.filter(({ file }) => !editedFiles.includes(file)));
  for (const draft of edited) {
    const file = target.relative(draft.file);
    const known = record.holders.filter((holder) => holder.file === file);
    draft.text = tidyHolders(draft.was, draft.text, known, draft.file);
    claims.holders.push(
      ...filledHolders(draft.was, draft.text, known, draft.file).map((holder) => ({ ...holder, file })),
    );
  }
}
