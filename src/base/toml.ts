import { parse, TomlError } from "smol-toml";
import { UserError } from "./errors.js";

/** Tables have no prototype, and an integer too large for a number is a bigint. */
export function parseToml(text: string, path: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const [summary = ""] = error.message.split("\n");
    throw invalidToml(summary.replace("Invalid TOML document: ", ""), path, error.line);
  }
}

export function invalidToml(problem: string, path: string, line: number): UserError {
  return new UserError("TOML_INVALID", `Not valid TOML: ${problem}`, {
    path,
    line,
    hint: "Correct that line and run the command again.",
  });
}
