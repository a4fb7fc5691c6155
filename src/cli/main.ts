import { CommanderError } from "commander";
import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { isSystemError, toDiagnostic, UsageError, UserError } from "../base/errors.js";
import type { CommonFlags } from "./command.js";
import { createProgram } from "./program.js";
import { createTerminal } from "./terminal.js";

const EXIT = { failure: 1, usage: 2 };

/** Undefined once the folder has been deleted. */
function workingDirectory(): string | undefined {
  try {
    return process.cwd();
  } catch (error) {
    if (isSystemError(error, "ENOENT")) return undefined;
    throw error;
  }
}

const { argv, env } = process;
const cwd = workingDirectory();
const terminal = createTerminal(cwd, env);

function printJson(value: { diagnostics: Diagnostic[] }): void {
  // Printing spells unprintable characters as JSON itself would, so the text stays valid.
  terminal.print([JSON.stringify(value, null, 2)]);
}

const program = createProgram(async (handler, command) => {
  if (!cwd)
    throw new UserError("FOLDER_MISSING", "The working directory has been deleted", { hint: "Change to another." });
  const flags = command.opts<CommonFlags>();
  const { trust, config, gitProtocol, target } = flags;
  const { interactive, progress: onProgress } = terminal;
  const workspace = { cwd, env, trust, config, gitProtocol, target, interactive, onProgress };
  const outcome = await handler({ args: command.args, flags: flags as never, workspace, terminal });
  const { json, text, failed } = outcome;
  if (flags.json) printJson(json);
  else if (typeof text === "string") terminal.write(text);
  else terminal.print(text);
  const errors = failed ? json.diagnostics.filter(({ severity }) => severity === "error") : [];
  terminal.report(flags.json ? errors : (outcome.printed ?? json.diagnostics), { brief: !outcome.listsAll });
  if (failed) process.exitCode = EXIT.failure;
});

function fail(error: unknown): void {
  const wantsJson = argv.includes("--json");
  if (error instanceof CommanderError) {
    // Commander has printed its own message, or the help that was asked for.
    if (error.exitCode === 0) return;
    if (wantsJson) printJson({ diagnostics: [errorDiagnostic("USAGE", error.message.replace(/^error: /, ""))] });
    process.exitCode = EXIT.usage;
    return;
  }
  const diagnostics = [toDiagnostic(error)];
  if (wantsJson) printJson({ diagnostics });
  terminal.report(diagnostics);
  process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failure;
}

// A reader that has had enough, as `head` does, is no failure, and must not cut a change short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (!isSystemError(error, "EPIPE")) throw error;
  });
}

if (argv.length === 2) program.outputHelp();
else await program.parseAsync(argv).catch(fail);
