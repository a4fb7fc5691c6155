import { type Diagnostic, warning } from "../base/diagnostics.js";
import { SETTING_KEYS, SETTINGS, type Setting } from "./schema.js";
import type { Settings } from "./settings.js";
import type { SettingsFile } from "./settings-file.js";

/** Defaults, then the operator's file, then as much of the project's as each setting's class allows. */
export function mergeSettings(
  operator: SettingsFile,
  project: SettingsFile,
): { settings: Settings; diagnostics: Diagnostic[] } {
  const diagnostics = [...operator.diagnostics, ...project.diagnostics];
  const ignore = (file: SettingsFile, key: string, reason: string, hint: string): void => {
    diagnostics.push(warning("SETTING_IGNORED", `${key} is ignored: ${reason}`, { path: file.path, hint }));
  };

  function merged<Key extends keyof Settings>(key: Key): Settings[Key] {
    const setting: Setting<Settings[Key]> = SETTINGS[key];
    const asked = project.values[key];
    if (setting.access === "open" && setting.projectOnly) {
      if (key in operator.values) ignore(operator, key, "it belongs in kitbag.json", "Use `kitbag add --global`.");
      return asked ?? setting.default;
    }
    const own = operator.values[key] ?? setting.default;
    if (asked === undefined || asked === own) return own;
    if (setting.access === "open" || (setting.access === "narrow-only" && setting.isNarrower(asked, own))) return asked;
    const reason =
      setting.access === "narrow-only" ? "a repository may only narrow it" : "only the operator may set it";
    ignore(project, key, reason, `If you want it, set it in ${operator.path}.`);
    return own;
  }

  const settings = Object.fromEntries(SETTING_KEYS.map((key) => [key, merged(key)])) as unknown as Settings;
  return { settings, diagnostics };
}
