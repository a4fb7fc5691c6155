// `kitbag hook [host] [--context]`. It always exits 0: to a host, another code is an error or a denial.
import { readFileSync, writeFileSync } from "node:fs";
import { isSystemError, UserError } from "../base/errors.js";
import { printableLine } from "../base/text.js";
import { DEFAULT_DIALECT, HOOK_DIALECTS } from "../hosts/hook-dialects.js";
import { fieldsOf } from "../runtime/hooks/tools.js";
import { answer } from "./answer.js";
import { type HookAnswer, readEvent, replyTo } from "./event.js";

const USAGE = `Usage: kitbag hook [${Object.keys(HOOK_DIALECTS).join("|")}] [--context]
Answers the host's event on standard input. \`kitbag prepare\` registers it.
`;

function problemOf(error: unknown): string {
  const { path, hint } = error instanceof UserError ? error : { path: undefined, hint: undefined };
  const message = error instanceof Error ? error.message : String(error);
  return `kitbag's hook did nothing: ${printableLine(path ? `${path}: ${message}` : message)}${hint ? `\n${hint}` : ""}`;
}

async function main(args: string[]): Promise<void> {
  const [host = DEFAULT_DIALECT, ...extra] = args.filter((word) => word !== "--context");
  const dialect = Object.hasOwn(HOOK_DIALECTS, host) && extra.length === 0 ? HOOK_DIALECTS[host] : undefined;
  if (!dialect) return void writeFileSync(["--help", "-h"].includes(host) ? 1 : 2, USAGE);

  const probe = process.env.KITBAG_PROBE;
  const probed = probe ? await import("./probed.js") : undefined;
  if (probe) probed?.restoreVariables(probe);

  const payload = fieldsOf(JSON.parse(readFileSync(0, "utf8").trim() || "{}"));
  const event = readEvent(payload, { host, dialect, cwd: process.cwd(), env: process.env });
  const isForContext = args.includes("--context");
  const door = { isForContext, scratch: probe };
  const answered = await answer(event, door).catch((error): HookAnswer => {
    probed?.traceAnswer(event, {}, problemOf(error));
    // The person hears of it once, and not at every tool call.
    if (event.name !== "SessionStart" || isForContext) throw error;
    return { notice: problemOf(error) };
  });
  probed?.traceAnswer(event, answered);
  const reply = replyTo(payload, dialect, answered);
  // Setting up `process.stdout` would load Node's streams.
  if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
}

main(process.argv.slice(3)).catch((error) => isSystemError(error, "EPIPE") || console.error(problemOf(error)));
