// verify.toml, in zirv's schema.
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { decodeText, readBytes } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { staysBelow } from "../base/paths.js";
import { isRecord } from "../base/records.js";
import { shorten } from "../base/text.js";
import { parseToml } from "../base/toml.js";
import { LIMITS } from "./limits.js";
import { type Keys, lineOf } from "./toml-line.js";
import type { Check, CheckKind } from "./types.js";

export const CHECK_KINDS = [
  "format",
  "lint",
  "unit",
  "integration",
  "typecheck",
  "build",
  "context-lint",
  "custom",
] as const satisfies CheckKind[];

/** A check as the file spells it. */
type Entry = Pick<Check, "id" | "kind" | "command"> &
  Partial<Pick<Check, "paths" | "changed"> & { final_check: boolean; timeout_secs: number }>;

interface Field {
  isValid(value: unknown): boolean;
  /** Completes "It must be". */
  expected: string;
  example: string;
  required?: true;
}

const isBoolean = (value: unknown): boolean => typeof value === "boolean";
const isPath = (value: unknown): boolean => typeof value === "string" && value.trim() !== "" && staysBelow(value);

const FIELDS: Record<keyof Entry, Field> = {
  id: {
    isValid: (value) => typeof value === "string" && /^[a-z0-9_-]{1,64}$/.test(value),
    expected: "up to 64 lowercase letters, digits, - and _",
    example: '"unit-tests"',
    required: true,
  },
  kind: {
    isValid: (value) => CHECK_KINDS.some((kind) => kind === value),
    expected: `one of ${CHECK_KINDS.join(", ")}`,
    example: '"unit"',
    required: true,
  },
  command: {
    isValid: (value) => typeof value === "string" && /^\s*[^\s#]/m.test(value) && !value.includes("\0"),
    expected: "a shell command",
    example: '"npm test"',
    required: true,
  },
  paths: {
    isValid: (value) => Array.isArray(value) && value.every(isPath),
    expected: "a list of paths or patterns within the project",
    example: '["src/", "*.toml"]',
  },
  changed: { isValid: isBoolean, expected: "true or false", example: "false" },
  final_check: { isValid: isBoolean, expected: "true or false", example: "false" },
  timeout_secs: {
    isValid: (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= LIMITS.mostSeconds,
    expected: `a whole number from 1 to ${LIMITS.mostSeconds}`,
    example: String(LIMITS.defaultSeconds),
  },
};

type Refuse = (keys: Keys, message: string, hint: string) => never;

function refuseUnknownKeys(table: object, known: string[], at: Keys, refuse: Refuse): void {
  const key = Object.keys(table).find((one) => !known.includes(one));
  if (key === undefined) return;
  const shown = shorten(key, 40);
  refuse([...at, key], `Unknown key "${shown}"`, didYouMean(shown, known) ?? `The keys here are ${known.join(", ")}.`);
}

function readEntry(table: Record<string, unknown>, at: Keys, refuse: Refuse): Entry {
  refuseUnknownKeys(table, Object.keys(FIELDS), at, refuse);
  for (const [key, { isValid, expected, example, required }] of Object.entries(FIELDS)) {
    if (table[key] === undefined && required) refuse(at, `This check has no ${key}`, `Add ${key} = ${example}.`);
    if (table[key] !== undefined && !isValid(table[key]))
      refuse([...at, key], `${key} must be ${expected}`, `For example: ${key} = ${example}`);
  }
  return table as Entry;
}

function readEntries(data: Record<string, unknown>, refuse: Refuse): Entry[] {
  const { schema_version: version, checks = [] } = data;
  if (typeof version === "number" && version > 1)
    refuse(["schema_version"], `The file has schema_version ${version}; this kitbag reads 1`, "Upgrade kitbag.");
  refuseUnknownKeys(data, ["schema_version", "checks"], [], refuse);
  if (version !== 1) refuse(["schema_version"], "schema_version must be 1", "Start the file with: schema_version = 1");
  if (!Array.isArray(checks) || !checks.every(isRecord))
    refuse(["checks"], "checks must be a list of tables", "Start each check with the line [[checks]].");
  if (checks.length > LIMITS.checks)
    refuse(["checks", LIMITS.checks], `There are more than ${LIMITS.checks} checks`, "Join some commands with &&.");
  return checks.map((table, index) => {
    const entry = readEntry(table, ["checks", index], refuse);
    if (checks.findIndex(({ id }) => id === entry.id) < index)
      refuse(["checks", index, "id"], `Two checks have the id "${entry.id}"`, "Rename one of them.");
    return entry;
  });
}

export function readChecksFile(path: string): { checks: Check[]; diagnostics: Diagnostic[] } {
  // A carriage return in a command of several lines would reach the shell as part of a word.
  const text = decodeText(readBytes(path, LIMITS.fileBytes), path).replaceAll("\r\n", "\n");
  const entries = readEntries(parseToml(text, path), (keys, message, hint) => {
    throw new UserError("CHECKS_INVALID", message, { path, line: lineOf(text, path, keys) ?? 1, hint });
  });
  const diagnostics: Diagnostic[] = [];
  const checks = entries.map((entry, index): Check => {
    const { id, kind, command, paths = [], changed = true, final_check: final = true } = entry;
    const { timeout_secs: timeoutSeconds = LIMITS.defaultSeconds } = entry;
    if (command.includes("\u00a0")) {
      const message = `The command of ${id} has a no-break space, which the shell takes for part of a word`;
      const hint = "If it was pasted from a page, type its spaces again.";
      const line = lineOf(text, path, ["checks", index, "command"]);
      diagnostics.push(warning("NO_BREAK_SPACE", message, { path, line, hint }));
    }
    return { id, kind, command: command.trim(), paths, changed, final, timeoutSeconds };
  });
  return { checks, diagnostics };
}
