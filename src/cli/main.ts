import { type Command, CommanderError } from "commander";
import type { AirAnswer } from "../air/answer.js";
import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { isSystemError, toDiagnostic, UsageError, UserError } from "../base/errors.js";
import type { CommonFlags, Invocation } from "./command.js";
import type { RunAir } from "./groups/air.js";
import { createProgram, type Dispatch } from "./program.js";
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

function invocationOf(command: Command): Invocation<never> {
  if (!cwd)
    throw new UserError("FOLDER_MISSING", "The working directory has been deleted", { hint: "Change to another." });
  const flags = command.optsWithGlobals<CommonFlags>();
  const { trust, config, gitProtocol, target } = flags;
  // A script's unset variable would otherwise name the working directory, and so trust a clone's catalog.
  if (config === "") throw new UsageError("USAGE", "--config is empty", { hint: "Give the path of an air.json." });
  const { interactive, progress: onProgress } = terminal;
  const workspace = { cwd, env, trust, config, gitProtocol, target, interactive, onProgress };
  return { args: command.args, flags: flags as never, workspace, terminal };
}

const dispatch: Dispatch = async (handler, command) => {
  const flags = command.opts<CommonFlags>();
  const outcome = await handler(invocationOf(command));
  const { json, text, failed } = outcome;
  if (flags.json) printJson(json);
  else if (typeof text === "string") terminal.write(text);
  else terminal.print(text);
  const errors = failed ? json.diagnostics.filter(({ severity }) => severity === "error") : [];
  terminal.report(flags.json ? errors : (outcome.printed ?? json.diagnostics), { brief: !outcome.listsAll });
  if (failed) process.exitCode = EXIT.failure;
};

async function printForAir(answer: AirAnswer): Promise<void> {
  (await import("./air-output.js")).printAnswer(terminal, answer);
  if (answer.stdout === undefined) process.exitCode = EXIT.failure;
}

const runAir: RunAir = async (handler, command) => printForAir(await handler(invocationOf(command)));

/** AIR has one exit code for every failure. */
async function failAsAir(error: unknown): Promise<void> {
  if (error instanceof CommanderError) process.exitCode = error.exitCode;
  else await printForAir({ diagnostics: [toDiagnostic(error)] });
}

function fail(error: unknown): void {
  const wantsJson = argv.includes("--json") || argv[2] === "resolve";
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

const program = createProgram(dispatch, runAir);
// Parsed by itself, or kitbag's own --version would answer for it.
const air = program.commands.find((command) => command.name() === "air" && argv[2] === "air");
if (air) air.parseAsync(argv.slice(3), { from: "user" }).catch(failAsAir);
else if (argv.length === 2) program.outputHelp();
else program.parseAsync(argv).catch(fail);
