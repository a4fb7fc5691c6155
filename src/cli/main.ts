import { type Command, CommanderError } from "commander";
import type { AirAnswer } from "../air/answer.js";
import { toDiagnostic } from "../base/errors.js";
import type { CommonFlags, Invocation } from "./command.js";
import { commandAt, nameOf } from "./command-tree.js";
import type { RunAir } from "./groups/air.js";
import { createProgram, type Dispatch } from "./program.js";
import { EXIT, startSession } from "./session.js";
import { directOutput, nodeStream } from "./streams.js";
import { wrongUsage } from "./wrong-usage.js";

function spelledOut(typed: string[]): string[] {
  if (typed[0] === "help") return [...typed.slice(1), "--help"];
  return typed.every((word) => word === "--json" || word === "--trust") ? ["status", ...typed] : typed;
}

const words = spelledOut(process.argv.slice(2));
// These two print only through the session, so they need not load Node's streams.
const isDirect = ["list", "prepare"].includes(words[0] ?? "") && !words.includes("--help") && !words.includes("-h");
const output = isDirect ? directOutput : nodeStream;
const session = startSession({ stdout: output("stdout"), stderr: output("stderr") });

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

function fail(error: unknown): void {
  // The help or the version was asked for, and has been printed.
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const { command } = commandAt(program, words);
  const ownWords = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const asJson = ownWords.includes("--json") || words[0] === "resolve";
  if (!(error instanceof CommanderError)) session.fail(error, nameOf(command), asJson);
  else if (error.code === "commander.help" && !asJson) process.exitCode = EXIT.usage;
  else session.fail(wrongUsage(command, error), nameOf(command), asJson);
}

/** For the scripts of `kitbag completion`. The words are a half-typed line, which the parser would refuse. */
async function answerShell(): Promise<void> {
  const { complete } = await import("./completion/complete.js");
  session.terminal.print(await complete(program, words.slice(1), session.invocation([], {}).workspace));
}

/** The parser answers --help before it looks at the command, and so would pass over a mistyped one. */
function withoutIdleHelp(typed: string[]): string[] {
  const { command, rest } = commandAt(program, typed);
  const isMistyped = command.commands.length > 0 && /^(?!-|help$)./.test(rest[0] ?? "");
  return isMistyped ? typed.filter((word) => word !== "--help" && word !== "-h") : typed;
}

const program = createProgram(dispatch, runAir);
// Parsed by itself, or kitbag's own --version would answer for it.
const air = program.commands.find((command) => command.name() === "air" && words[0] === "air");
if (air) air.parseAsync(words.slice(1), { from: "user" }).catch(failAsAir);
else if (words[0] === "__complete") answerShell().catch(fail);
else if (words[0] === "__refresh") import("./refresh.js").then(({ refresh }) => refresh()).catch(fail);
else program.parseAsync(withoutIdleHelp(words), { from: "user" }).catch(fail);
