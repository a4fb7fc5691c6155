// The commands that a model runs, in their plain spellings. All else, and every mistake, is for main.ts.
import { parseArgs } from "node:util";
import type { Handler } from "./command.js";
import { load, match, read } from "./commands/use.js";
import { startSession } from "./session.js";
import { directOutput } from "./streams.js";

interface QuickCommand {
  handler: Handler<never>;
  takes(count: number): boolean;
  /** Beside `--json`. */
  options: string[];
}

const list: Handler<never> = async (invocation) => (await import("./commands/list.js")).list(invocation);

const COMMANDS: Record<string, QuickCommand> = {
  list: { handler: list, takes: (count) => count === 0, options: [] },
  match: { handler: match, takes: (count) => count > 0, options: ["limit", "phase"] },
  load: { handler: load, takes: (count) => count === 1, options: ["host"] },
  read: { handler: read, takes: (count) => count === 2, options: ["offset"] },
};

const TEXT = { type: "string" } as const;
const OPTIONS = { json: { type: "boolean" }, limit: TEXT, phase: TEXT, host: TEXT, offset: TEXT } as const;

function plainValue(option: string, value: unknown): unknown {
  if (option === "json") return value === true ? value : undefined;
  if (typeof value !== "string" || value.startsWith("-")) return undefined;
  if (option !== "limit" && option !== "offset") return value;
  return /^[1-9]\d{0,14}$/.test(value) ? Number(value) : undefined;
}

/** Gives false, having done nothing, unless it understands every argument. */
export function runQuickly(): boolean {
  const [name = "", ...args] = process.argv.slice(2);
  const command = COMMANDS[name];
  const { positionals, values } = parseArgs({ args, options: OPTIONS, strict: false });
  const given = Object.entries(values).map(([option, value]) => [option, plainValue(option, value)] as const);
  const isPlain = given.every(([option, value]) => value && (option === "json" || command?.options.includes(option)));
  if (!command?.takes(positionals.length) || !isPlain) return false;

  const flags = Object.fromEntries(given);
  const asJson = "json" in flags;
  const session = startSession({ stdout: directOutput("stdout"), stderr: directOutput("stderr") });
  const run = async (): Promise<void> =>
    session.finish(await command.handler(session.invocation(positionals, flags)), asJson);
  run().catch((error) => session.fail(error, name, asJson));
  return true;
}
