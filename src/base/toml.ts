import { parse, TomlError } from "smol-toml";
import { overLimit, UserError } from "./errors.js";
import { hasConflict } from "./merge-conflict.js";
import { MOST_LEVELS, nestsDeeperThan } from "./records.js";

const TOO_DEEP = `The TOML is nested too deeply, past ${MOST_LEVELS} levels`;

/** Tables have no prototype, and an integer too large for a number is a bigint. */
export function parseToml(text: string, path: string): Record<string, unknown> {
  try {
    const data = parse(text, { integersAsBigInt: "asNeeded" });
    // The parser bounds brackets, but not dotted keys.
    if (!nestsDeeperThan(data, MOST_LEVELS)) return data;
    throw overLimit(TOO_DEEP, { path });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    if (error.message.includes("excessively nested")) throw overLimit(TOO_DEEP, { path, line: error.line });
    if (hasConflict(text)) throw invalidToml("it has a merge conflict", path, error.line);
    // The rest of the message quotes the file, which may hold secrets.
    const [summary = ""] = error.message.split("\n");
    const unseen = text.split("\n")[error.line - 1]?.includes("\u00a0") ? "; the line has a no-break space" : "";
    throw invalidToml(summary.replace("Invalid TOML document: ", "") + unseen, path, error.line);
  }
}

export function invalidToml(problem: string, path: string, line: number): UserError {
  return new UserError("TOML_INVALID", `Not valid TOML: ${problem}`, {
    path,
    line,
    hint: "Correct that line and run the command again.",
  });
}
