import yaml from "js-yaml";
import { UserError } from "../base/errors.js";
import { MOST_BYTES, readTextIfExists } from "../base/files.js";

const MAX_DEPTH = 32;
const MAX_EXPANSION = 20;

// js-yaml exports its types one by one, which its typings omit.
const { null: nullType } = (yaml as unknown as { types: { null: yaml.Type } }).types;

/** `text` keeps every scalar as it was written, so that `version: 1.10` stays "1.10". `typed` is what hosts see. */
export type Scalars = "text" | "typed";

const SCHEMAS = { text: yaml.FAILSAFE_SCHEMA.extend({ implicit: [nullType] }), typed: yaml.CORE_SCHEMA };

export type YamlResult = { ok: true; value: unknown } | { ok: false; reason: string; line: number };

function tooComplex(path?: string): UserError {
  const message = `The YAML nests deeper than ${MAX_DEPTH} levels, or aliases make it over ${MAX_EXPANSION} times as long`;
  return new UserError("YAML_TOO_COMPLEX", message, { path, hint: "Write the values out plainly." });
}

// Aliases cost nothing to parse, but a few lines of them expand to gigabytes in whatever walks the result.
// The bound is relative, so that it holds for a file that is parsed in many pieces.
function refuseRunawayValue(root: unknown, textLength: number): void {
  const mostCharacters = MAX_EXPANSION * (textLength + 1);
  let characters = 0;
  const visit = (value: unknown, depth: number): void => {
    characters += typeof value === "string" ? value.length + 8 : 8;
    if (depth > MAX_DEPTH || characters > mostCharacters) throw tooComplex();
    if (typeof value !== "object" || value === null) return;
    for (const [key, child] of Object.entries(value)) {
      characters += key.length;
      visit(child, depth + 1);
    }
  };
  visit(root, 0);
}

/** A list that serves as a key is joined into one string while it is parsed, so aliases must be counted then too. */
function aliasCounter(text: string): yaml.LoadOptions["listener"] {
  if (!text.includes("&") || !text.includes("*")) return undefined;
  let left = MAX_EXPANSION * (text.length + 1);
  return (event, { result }) => {
    if (event === "open") return;
    for (const item of Array.isArray(result) ? result : [result])
      left -= typeof item === "string" ? item.length + 1 : 1;
    if (left < 0) throw tooComplex();
  };
}

/** A syntax error is a result, with its line counted from 1. Only runaway input throws. */
export function parseYaml(text: string, scalars: Scalars = "text"): YamlResult {
  try {
    const value = yaml.load(text, { schema: SCHEMAS[scalars], listener: aliasCounter(text) });
    refuseRunawayValue(value, text.length);
    return { ok: true, value };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (/maxDepth/.test(error.reason)) throw tooComplex();
    return { ok: false, reason: error.reason, line: (error.mark?.line ?? 0) + 1 };
  }
}

/** A small file beside a skill, as hosts read it. A missing one is empty. */
export function readYamlFile(path: string): YamlResult {
  const text = readTextIfExists(path, MOST_BYTES.handWritten) ?? "";
  try {
    return parseYaml(text, "typed");
  } catch (error) {
    throw error instanceof UserError ? tooComplex(path) : error;
  }
}

/** Whether the text uses flow collections, anchors or tags, which the spec's reference validator rejects. */
export function usesAdvancedYaml(text: string): boolean {
  const starts: number[] = [];
  let found = false;
  yaml.load(text, {
    schema: SCHEMAS.typed,
    listener: (event, state) => {
      if (event === "open") starts.push(state.position);
      else found ||= /^\s*[[{&!*]/.test(state.input.slice(starts.pop(), state.position));
    },
  });
  return found;
}

/** With `quoted`, each string value stands in double quotes on one line. */
export function formatYaml(value: unknown, { quoted = false } = {}): string {
  return yaml.dump(value, { lineWidth: -1, noRefs: true, quotingType: '"', forceQuotes: quoted });
}
