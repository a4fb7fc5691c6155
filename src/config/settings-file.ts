import * as z from "zod/mini";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { MOST_BYTES, readTextIfExists } from "../base/files.js";
import { lineOfJsonPath, parseJsonc } from "../base/jsonc.js";
import { didYouMean } from "../base/nearest.js";
import { isRecord } from "../base/records.js";
import { parseWith } from "../base/schema.js";
import { refuseNewerVersion } from "../base/stored-file.js";
import { shorten } from "../base/text.js";
import { isSettingKey, SETTING_KEYS, SETTINGS, SETTINGS_FORMAT } from "./schema.js";
import type { Settings } from "./settings.js";

export interface SettingsFile {
  path: string;
  values: Partial<Settings>;
  diagnostics: Diagnostic[];
}

const MOST_UNKNOWN_KEYS = 20;
const HINT = "kitbag's docs/settings.md lists each setting and its values.";

/** Reads `kitbag.json` or `config.json`. A wrong value is an error; an unknown key only a warning. */
export function readSettingsFile(path: string): SettingsFile {
  const file: SettingsFile = { path, values: {}, diagnostics: [] };
  const text = readTextIfExists(path, MOST_BYTES.handWritten);
  if (text === undefined) return file;
  const data = parseJsonc(text, path);
  // Taking a file that lost its content for one that asks for nothing would undo every package and policy.
  if (data === undefined) {
    throw new UserError("SETTINGS_INVALID", "The file is empty", {
      path,
      hint: "Restore it, delete it, or write {} in it.",
    });
  }
  refuseNewerVersion(data, SETTINGS_FORMAT, path);
  const lineOf = (keys: PropertyKey[]): number | undefined => lineOfJsonPath(text, keys);
  const origin = { code: "SETTINGS_INVALID", path, hint: HINT, lineOf };
  const groups = SETTING_KEYS.map((key) => key.replace(/\..*/, ""));

  function readValue<Key extends keyof Settings>(key: Key, value: unknown, at: string[]): void {
    file.values[key] = parseWith(SETTINGS[key].schema, value, { ...origin, at });
  }

  function readGroup(group: unknown, parents: string[]): void {
    if (!isRecord(group)) {
      const subject = parents.join(".") || "The settings";
      throw new UserError("SETTINGS_INVALID", `${subject} must be an object`, {
        path,
        line: lineOf(parents),
        hint: HINT,
      });
    }
    for (const [name, value] of Object.entries(group)) {
      const at = [...parents, name];
      const key = at.join(".");
      if (isSettingKey(key)) readValue(key, value, at);
      else if (groups.includes(key)) readGroup(value, at);
      else if (key === "version") parseWith(z.literal(SETTINGS_FORMAT.version), value, { ...origin, at });
      else if (key !== "$schema" && file.diagnostics.length < MOST_UNKNOWN_KEYS) {
        const hint = didYouMean(key, [...groups, ...SETTING_KEYS]) ?? HINT;
        file.diagnostics.push(
          warning("SETTING_UNKNOWN", `"${shorten(key, 60)}" is no setting`, { path, line: lineOf(at), hint }),
        );
      }
    }
  }

  readGroup(data, []);
  return file;
}
