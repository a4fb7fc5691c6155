import * as z from "zod/mini";
import { groupBy } from "../../../src/base/records.js";
import { SETTING_KEYS, SETTINGS, SETTINGS_FORMAT } from "../../../src/config/schema.js";
import type { Settings } from "../../../src/config/settings.js";

function objectSchema(properties: Record<string, unknown>): object {
  return { type: "object", properties, additionalProperties: false };
}

function settingSchema(key: keyof Settings): object {
  const { schema, access, description, default: fallback } = SETTINGS[key];
  const { $schema: _dialect, ...shape } = z.toJSONSchema(schema, { target: "draft-7" });
  return { description: `${description} (${access})`, ...shape, default: fallback };
}

/** The content of `kitbag.schema.json`, which editors use for `kitbag.json` and `config.json`. */
export function settingsJsonSchema(): object {
  const properties = [...groupBy(SETTING_KEYS, (key) => key.replace(/\..*/, ""))].map(([group, keys]) => [
    group,
    keys[0] === group
      ? settingSchema(keys[0])
      : objectSchema(Object.fromEntries(keys.map((key) => [key.slice(group.length + 1), settingSchema(key)]))),
  ]);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "kitbag settings",
    allowComments: true,
    allowTrailingCommas: true,
    ...objectSchema({
      $schema: { type: "string" },
      version: { const: SETTINGS_FORMAT.version },
      ...Object.fromEntries(properties),
    }),
  };
}
