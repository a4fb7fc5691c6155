import { type Command, CommanderError } from "commander";
import type { AirAnswer } from "../air/answer.js";
import { errorDiagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import type { CommonFlags, Invocation } from "./command.js";
import type { RunAir } from "./groups/air.js";
import { createProgram, type Dispatch } from "./program.js";
import { EXIT, startSession } from "./session.js";
import { nodeStream } from "./streams.js";

const { argv } = process;
const session = startSession({ stdout: nodeStream("stdout"), stderr: nodeStream("stderr") });

function invocationOf(command: Command): Invocation<never> {
  return session.invocation(command.args, command.optsWithGlobals<CommonFlags>());
}

const dispatch: Dispatch = async (handler, command) =>
  session.finish(await handler(invocationOf(command)), command.opts<CommonFlags>().json);

async function printForAir(answer: AirAnswer): Promise<void> {
  (await import("./air-output.js")).printAnswer(session.terminal, answer);
  if (answer.stdout === undefined) process.exitCode = EXIT.failure;
}

const runAir: RunAir = async (handler, command) => printForAir(await handler(invocationOf(command)));

/** AIR has one exit code for every failure. */
async function failAsAir(error: unknown): Promise<void> {
  if (error instanceof CommanderError) process.exitCode = error.exitCode;
  else await printForAir({ diagnostics: [toDiagnostic(error)] });
}

/** Every command takes these, so one that is unknown stands before the command's name. */
function misplacedOption({ message }: CommanderError): string | undefined {
  const option = /^error: unknown option '(--json|--trust|--yes|-y)'/.exec(message)?.[1];
  return option && `Put ${option} after the command's whole name, as in \`kitbag workflow status ${option}\`.`;
}

function fail(error: unknown): void {
  const ownArguments = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const wantsJson = ownArguments.includes("--json") || argv[2] === "resolve";
  if (!(error instanceof CommanderError)) session.fail(error, wantsJson);
  // Commander has printed its own message, or the help that was asked for.
  else if (error.exitCode !== 0) {
    const hint = misplacedOption(error);
    const diagnostics = [errorDiagnostic("USAGE", error.message.replace(/^error: /, ""), { hint })];
    if (wantsJson) session.printJson({ diagnostics });
    if (hint) session.terminal.tell([`  ${hint}`]);
    process.exitCode = EXIT.usage;
  }
}

const program = createProgram(dispatch, runAir);
// Parsed by itself, or kitbag's own --version would answer for it.
const air = program.commands.find((command) => command.name() === "air" && argv[2] === "air");
if (air) air.parseAsync(argv.slice(3), { from: "user" }).catch(failAsAir);
else if (argv.length === 2) program.outputHelp();
else program.parseAsync(argv).catch(fail);
