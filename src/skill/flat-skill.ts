import { UserError } from "../base/errors.js";
import { isRecord } from "../base/records.js";
import { parseToml } from "../base/toml.js";
import { readFields } from "./fields.js";
import { normalizeText } from "./front-matter.js";
import { keyLines } from "./key-lines.js";
import type { Manifest } from "./manifest.js";
import { parseYaml } from "./yaml.js";

function parseFlat(text: string, path: string): unknown {
  if (/\.toml$/i.test(path)) return parseToml(text, path);
  const parsed = parseYaml(text);
  if (parsed.ok) return parsed.value;
  throw new UserError("YAML_INVALID", `The manifest is not valid YAML (${parsed.reason})`, {
    line: parsed.line,
    hint: "Check the indentation and quotes on that line.",
  });
}

/** Reads a whole skill from one YAML or TOML file. Its id is the `id` field: the file's name plays no part. */
export function manifestFromFlatFile(fileText: string, path: string): Manifest {
  const text = normalizeText(fileText);
  const parsed = parseFlat(text, path);
  const data = isRecord(parsed) ? parsed : {};
  const lineOf = keyLines(text.split("\n"), 1);

  const required = (key: string): string => {
    const value = data[key];
    if (typeof value === "string" && value.trim()) return value.trim();
    throw new UserError("FIELD_INVALID", `${key} is missing or is not text`, {
      line: lineOf(key),
      hint: "A flat manifest needs id, description and instructions.",
    });
  };
  const id = required("id");
  const written = Object.entries(data)
    .filter(([key]) => key !== "description" && key !== "instructions")
    .map(([key, value]) => ({ key: key.replaceAll("_", "-"), spelling: key, value, line: lineOf(key) }));
  const fields = readFields(id, written);
  return {
    id,
    ...fields,
    name: fields.name ?? id,
    description: required("description"),
    allowedTools: [],
    metadata: {},
    // Escapes can spell what no Markdown body holds: a carriage return, or half of a surrogate pair.
    instructions: normalizeText(Buffer.from(required("instructions")).toString()),
  };
}
