import { readTextIfExists } from "../base/files.js";
import { removeJsonValue, setJsonValue } from "../base/jsonc-edit.js";
import { writeIfChanged } from "../base/write.js";
import { SETTINGS_FORMAT } from "./schema.js";

export interface SettingEdit {
  at: string[];
  /** Undefined removes the key. */
  value: unknown;
}

/** Changes keys in a settings file, making it if need be. Comments and all other bytes stay. */
export function editSettings(path: string, edits: SettingEdit[]): void {
  let text = readTextIfExists(path) ?? setJsonValue("", ["version"], SETTINGS_FORMAT.version, path);
  for (const { at, value } of edits) {
    text = value === undefined ? removeJsonValue(text, at, path) : setJsonValue(text, at, value, path);
  }
  writeIfChanged(path, text);
}
