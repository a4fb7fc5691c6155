import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { type Handler, messageOf, problemOf, readHandlers } from "./spec.js";
import { type Fields, fieldsOf } from "./tools.js";

export interface Request {
  handler: Handler;
  /** Its place among the hook's handlers for that event. */
  position: number;
  /** The host's own payload. */
  payload: Fields;
  cwd: string;
  signal: AbortSignal;
}

export interface Answer {
  /** An object is printed as JSON. */
  stdout?: Fields | string;
  stderr?: string;
  exitCode?: number;
}

/** The whole life of a runner, which a host starts with the arguments `<hook id> <event> <position>`. */
export async function serve(runnerUrl: string, answer: (request: Request) => Promise<Answer>): Promise<void> {
  const [encodedId = "", event, place] = process.argv.slice(-3);
  // The body is in a process group of its own, so the host's signals reach only the runner.
  const cancelled = new AbortController();
  let result: Answer;
  try {
    const payload = fieldsOf(JSON.parse(await text(process.stdin)));
    const position = Number(place);
    const handlers = readHandlers(dirname(fileURLToPath(runnerUrl)), decodeURIComponent(encodedId));
    const handler = handlers.filter((candidate) => candidate.event === event)[position];
    if (!handler) throw new Error("it has changed since this session began. Restart the agent.");
    const cwd = typeof payload.cwd === "string" && payload.cwd ? payload.cwd : process.cwd();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => cancelled.abort());
    result = await answer({ handler, position, payload, cwd, signal: cancelled.signal });
  } catch (error) {
    const problem = problemOf(encodedId, `did not run: ${messageOf(error)}`);
    result = { stdout: { systemMessage: problem }, stderr: problem };
  }
  const { stdout = "", stderr, exitCode = 0 } = result;
  if (stderr) process.stderr.write(`${stderr.trimEnd()}\n`);
  process.stdout.write(typeof stdout === "string" ? stdout : JSON.stringify(stdout));
  process.exitCode = exitCode;
}

/** The `hookSpecificOutput` of a reply, unless it would say nothing. */
export function specificOutput(hookEventName: unknown, fields: Fields): Fields | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? { hookEventName, ...fields } : undefined;
}
