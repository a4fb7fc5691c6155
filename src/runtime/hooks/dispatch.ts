import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { renderTemplate, type Template } from "../../portable/template.js";
import { failureOf } from "./failure.js";
import { MATCHED_FIELD, matches } from "./matcher.js";
import { piNaming } from "./pi-dialect.js";
import { type Launch, runBody } from "./process.js";
import { joined, mergeReplies, type Reply, readReply, refusal } from "./reply.js";
import { type Handler, messageOf, problemOf } from "./spec.js";
import { type Call, type Fields, responseTo, type ToolUse } from "./tools.js";
import { trace } from "./trace.js";

/** Something that happened in a host, in Claude Code's terms. */
export interface Occasion {
  event: string;
  cwd: string;
  projectDir: string;
  /** The payload, less what follows from `tool` and `output`. */
  fields: Fields;
  tool?: ToolUse;
  /** The text of the tool's result. */
  output?: string;
  /** The host's own variables for a body. */
  variables?(payload: Fields): Record<string, string>;
  signal?: AbortSignal;
}

function payloadOf({ event, cwd, fields, output }: Occasion, call: Call | undefined): Fields {
  const tool = call && { tool_name: call.name, tool_input: call.input };
  const result =
    event === "PostToolUseFailure"
      ? { error: output }
      : call && output !== undefined && { tool_response: responseTo(call, output) };
  return { ...piNaming(event, call, output), ...result, ...fields, hook_event_name: event, cwd, ...tool };
}

function launchOf(handler: Handler, occasion: Occasion, payload: Fields, unset: Set<string>): Launch {
  // A host that a hook started has inherited that hook's variables.
  const inherited = Object.entries(process.env).filter(([name]) => !/^PI_HOOK(_|$)/.test(name));
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(inherited),
    ...occasion.variables?.(payload),
    CLAUDE_PROJECT_DIR: occasion.projectDir,
    CLAUDE_PLUGIN_ROOT: handler.folder,
  };
  const fill = (template: Template): string =>
    renderTemplate(template, ({ name, fallback }) => {
      const value = Object.hasOwn(env, name) ? env[name] : fallback;
      if (value === undefined) unset.add(name);
      return value ?? "";
    });
  return {
    command: handler.command,
    args: handler.args.map(fill),
    env: { ...env, ...Object.fromEntries(Object.entries(handler.env).map(([name, value]) => [name, fill(value)])) },
    cwd: existsSync(occasion.cwd) ? occasion.cwd : occasion.projectDir,
    stdin: `${JSON.stringify(payload)}\n`,
    timeoutSeconds: handler.timeoutSeconds,
    signal: occasion.signal,
  };
}

async function ask(handler: Handler, occasion: Occasion, call: Call | undefined): Promise<Reply> {
  const { id } = handler;
  const unset = new Set<string>();
  const launch = launchOf(handler, occasion, payloadOf(occasion, call), unset);
  const outcome = await runBody(launch);
  const failure = failureOf(outcome, launch);
  const problems = [failure, unset.size > 0 && `needs ${[...unset].join(", ")}, which is not set`];
  const reply = readReply(failure ? { ...outcome, code: null } : outcome, { ...occasion, id, call });
  const problem = joined(...problems.map((clause) => clause && problemOf(id, clause)), reply.problem);
  // A refusal that it printed before it failed was still meant.
  return failure ? { deny: reply.deny, ask: reply.ask, problem } : { ...reply, problem };
}

function isMatch({ matcher }: Handler, { event, fields }: Occasion, call: Call | undefined): boolean {
  const field = MATCHED_FIELD[event];
  const values = call ? [call.name, ...(call.aliases ?? [])] : [String(field && fields[field])];
  return !field || values.some((value) => matches(matcher, value));
}

function notRun({ id }: Handler, error: unknown): Reply {
  return { problem: problemOf(id, `did not run: ${messageOf(error)}`) };
}

/** One reply for each of the tool's calls, or a single one where there is no tool. */
async function runHandler(handler: Handler, occasion: Occasion): Promise<Reply[]> {
  const deadline = performance.now() + handler.timeoutSeconds * 1000;
  const replies: Reply[] = [];
  let last: Reply | undefined;
  for (const call of occasion.tool?.calls ?? [undefined]) {
    if (!isMatch(handler, occasion, call) || occasion.signal?.aborted) replies.push({});
    else if (last && performance.now() > deadline) {
      const problem = problemOf(handler.id, "ran out of time before it saw all of this change");
      // A guard that works must not be outrun by a large patch. One that hangs fails nothing.
      const isOutrun = occasion.event === "PreToolUse" && last.verbatim !== undefined;
      replies.push({ problem, deny: isOutrun ? `${problem}. Change less at a time.` : undefined });
    } else {
      last = await ask(handler, occasion, call).catch((error) => notRun(handler, error));
      const { id, event, folder } = handler;
      trace({ id, event, folder, context: last.context, denied: refusal(last), problem: last.problem });
      replies.push(last);
    }
  }
  return replies;
}

/** Runs the matching handlers side by side, as Claude Code does. The reply's `rewrite` is in the host's own fields. */
export async function dispatch(handlers: Handler[], occasion: Occasion): Promise<Reply> {
  const due = handlers.filter((handler) => handler.event === occasion.event);
  const byHandler = await Promise.all(
    due.map((handler) => runHandler(handler, occasion).catch((error) => [notRun(handler, error)])),
  );
  const reply = mergeReplies(byHandler.flat());

  const originals = occasion.tool?.calls.map((call) => call.input) ?? [];
  const inputs = originals.map((input, index) => {
    const rewrites = byHandler.map((replies) => replies[index]?.rewrite ?? input);
    return rewrites.findLast((rewritten) => !isDeepStrictEqual(rewritten, input)) ?? input;
  });
  if (isDeepStrictEqual(inputs, originals)) return reply;
  const rewrite = occasion.tool?.restore(inputs);
  if (rewrite) return { ...reply, rewrite };
  // The call must not run as it was, since a hook wanted it changed.
  const advice = `A hook changed this call in a way that the tool cannot take. Make these changes one at a time: ${JSON.stringify(inputs)}`;
  return occasion.event === "PreToolUse" ? { ...reply, deny: reply.deny ?? advice } : { ...reply, allow: false };
}
