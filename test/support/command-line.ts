import { onTestFinished, vi } from "vitest";
import { splitWords } from "../../src/authoring/shell-words.js";
import { createProgram } from "../../src/cli/program.js";

const MISSING_FLAG = "commander.missingMandatoryOptionValue";

/** A command may be named without what it needs. */
export const INCOMPLETE = ["commander.missingArgument", MISSING_FLAG];

const allCommands = (command) => [command, ...command.commands.flatMap(allCommands)];

/** What the real declarations say against `kitbag <line>`: one fault or none. `excused` has commander's codes. */
export async function faultOf(line, excused = []) {
  vi.stubGlobal("PACKAGE_VERSION", "0");
  onTestFinished(() => vi.unstubAllGlobals());
  // Ends the parse as --help does, before the command's code is loaded.
  const program = createProgram().hook("preAction", () => Promise.reject({ exitCode: 0 }));
  for (const command of allCommands(program)) {
    command.configureOutput({ writeOut: () => undefined, writeErr: () => undefined });
    // A missing flag is reported first, and would hide a misspelt one.
    if (excused.includes(MISSING_FLAG)) for (const option of command.options) option.makeOptionMandatory(false);
  }
  return program.parseAsync(splitWords(line), { from: "user" }).then(
    () => [],
    ({ code, exitCode, message }) => (exitCode === 0 || excused.includes(code) ? [] : [`kitbag ${line}: ${message}`]),
  );
}
