// verify.toml, in zirv's schema.
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { staysBelow } from "../base/paths.js";
import { LIMITS } from "./limits.js";
import { type Field, openTomlFile, readEntries, refuseRepeats } from "./toml-file.js";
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

export function readChecksFile(path: string): { checks: Check[]; diagnostics: Diagnostic[] } {
  const file = openTomlFile(path, { code: "CHECKS_INVALID", mostBytes: LIMITS.fileBytes });
  const entries = readEntries<Entry>(file, {
    noun: "check",
    fields: FIELDS,
    most: LIMITS.checks,
    ifTooMany: "Join some commands with &&.",
  });
  refuseRepeats(file, entries, ["checks"], "id");
  const diagnostics: Diagnostic[] = [];
  const checks = entries.map((entry, index): Check => {
    const { id, kind, command, paths = [], changed = true, final_check: final = true } = entry;
    const { timeout_secs: timeoutSeconds = LIMITS.defaultSeconds } = entry;
    if (command.includes("\u00a0")) {
      const message = `The command of ${id} has a no-break space, which the shell takes for part of a word`;
      const hint = "If it was pasted from a page, type its spaces again.";
      const line = file.lineOf(["checks", index, "command"]);
      diagnostics.push(warning("NO_BREAK_SPACE", message, { path, line, hint }));
    }
    return { id, kind, command: command.trim(), paths, changed, final, timeoutSeconds };
  });
  return { checks, diagnostics };
}
