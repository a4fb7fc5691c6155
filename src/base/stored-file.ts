import type * as z from "zod/mini";
import { UserError } from "./errors.js";
import { readTextIfExists } from "./files.js";
import { tryParseJson } from "./json.js";
import { lineOfJsonPath, MOST_TOKENS, parseJsonc } from "./jsonc.js";
import { hasConflict, sidesOf } from "./merge-conflict.js";
import { MOST_LEVELS, nestsDeeperThan, valueAt } from "./records.js";
import { parseWith } from "./schema.js";

/** A JSON format that kitbag writes. */
export interface StoredFormat<T> {
  /** Prefix of the error codes `<code>_INVALID` and `<code>_NEWER`. */
  code: string;
  version: number;
  schema: z.ZodMiniType<T>;
  /** What to do with a damaged file. */
  hint: string;
  /** For a file that teams commit: what to do instead when git has left conflict markers in it. */
  conflictHint?: string;
}

export function refuseNewerVersion(data: unknown, format: { code: string; version: number }, path: string): void {
  const version = valueAt(data, ["version"]);
  if (typeof version !== "number" || version <= format.version) return;
  throw new UserError(`${format.code}_NEWER`, `The file has version ${version}; this kitbag reads ${format.version}`, {
    path,
    hint: "Upgrade kitbag.",
  });
}

const spell = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;

/** Text that is just as kitbag spells it has no repeated key to look for, and the engine parses it ten times as fast. */
function parseStored(text: string, path: string): unknown {
  const data = text.length <= MOST_TOKENS ? tryParseJson(text) : undefined;
  return data && !nestsDeeperThan(data, MOST_LEVELS) && spell(data) === text ? data : parseJsonc(text, path);
}

/** Undefined only when the file does not exist: a newer or damaged one is an error. */
export function readStored<T>(format: StoredFormat<T>, path: string): T | undefined {
  const text = readTextIfExists(path);
  return text === undefined ? undefined : storedValue(format, text, path);
}

/** The same, but where git has left a merge conflict it gives the value of each branch. */
export function readSides<T>(format: StoredFormat<T>, path: string): [ours?: T, theirs?: T] {
  const text = readTextIfExists(path);
  if (text === undefined) return [];
  if (!hasConflict(text)) return [storedValue(format, text, path)];
  const { ours, theirs } = sidesOf(text);
  return [storedValue(format, ours, path), storedValue(format, theirs, path)];
}

function storedValue<T>(format: StoredFormat<T>, text: string, path: string): T {
  const origin = { code: `${format.code}_INVALID`, path, hint: format.hint };
  let data: unknown;
  try {
    data = parseStored(text, path);
  } catch (cause) {
    if (!(cause instanceof UserError)) throw cause;
    const details = { ...origin, line: cause.line, cause };
    if (!hasConflict(text)) throw new UserError(origin.code, cause.message, details);
    const hint = format.conflictHint ?? format.hint;
    throw new UserError(origin.code, "The file has a merge conflict", { ...details, hint });
  }
  refuseNewerVersion(data, format, path);
  if (valueAt(data, ["version"]) !== format.version) {
    throw new UserError(origin.code, `Expected a JSON object with "version": ${format.version}`, origin);
  }
  return parseWith(format.schema, data, { ...origin, lineOf: (keys) => lineOfJsonPath(text, keys) });
}

export function storedText<T extends object>(format: StoredFormat<T>, value: T): string {
  return spell({ version: format.version, ...value });
}
