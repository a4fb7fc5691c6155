import { dispatch } from "./dispatch.js";
import { CURSOR_TOOLS } from "./host-tools.js";
import { joined, type Reply } from "./reply.js";
import { type Answer, type Request, specificOutput } from "./runner.js";
import { fieldsOf, textOf, toolUse } from "./tools.js";

/** The keys that Claude Code does not know, or that are written anew from the reply. */
const TRANSLATED = [
  "block",
  "terminate",
  "patchInput",
  "content",
  "context",
  "notify",
  "additionalContext",
  "decision",
  "reason",
];

function outputOf(response: unknown): string | undefined {
  if (response === undefined) return undefined;
  const { stdout, stderr, file } = fieldsOf(response);
  return textOf(stdout === undefined ? (file ?? response) : [stdout, stderr]);
}

/** Keeps all that the body said in Claude Code's dialect, also what no other host has a word for. */
function render(event: string, reply: Reply): Answer {
  const { context, deny, ask, halt, allow, rewrite, notice, problem, verbatim } = reply;
  const stderr = joined(verbatim?.stderr, problem);
  const isPreTool = event === "PreToolUse";
  // Some events can be blocked by exit code alone.
  if (verbatim?.code === 2 && !isPreTool)
    return { exitCode: 2, stdout: verbatim.stdout, stderr: joined(deny, problem) };
  if (verbatim?.code === 0 && !verbatim.json) return { stdout: context ?? verbatim.stdout, stderr };

  const own = Object.entries(verbatim?.json ?? {}).filter(([key]) => !TRANSLATED.includes(key));
  const { hookEventName: _, ...specific } = fieldsOf(verbatim?.json?.hookSpecificOutput);
  const permission = isPreTool && {
    permissionDecision: deny ? "deny" : (specific.permissionDecision ?? (ask ? "ask" : allow ? "allow" : undefined)),
    permissionDecisionReason: deny ?? ask ?? specific.permissionDecisionReason,
    updatedInput: rewrite,
  };
  const stdout = {
    ...Object.fromEntries(own),
    ...(deny && !isPreTool && !specific.decision && { decision: "block", reason: deny }),
    ...(halt && { continue: false, stopReason: halt }),
    systemMessage: joined(notice, problem),
    hookSpecificOutput: specificOutput(event, { ...specific, additionalContext: context, ...permission }),
  };
  return { stdout, stderr };
}

export async function answerClaude({ handler, payload, cwd, signal }: Request): Promise<Answer> {
  const { tool_name: name, tool_input: input, tool_response: response, error } = payload;
  const tool = typeof name === "string" ? toolUse(CURSOR_TOOLS, name, fieldsOf(input), cwd) : undefined;
  const projectDir = process.env.CLAUDE_PROJECT_DIR || cwd;
  const occasion = {
    event: handler.event,
    cwd,
    projectDir,
    fields: payload,
    tool,
    output: tool && outputOf(response ?? error),
    signal,
  };
  // The host has applied the matcher already.
  return render(handler.event, await dispatch([{ ...handler, matcher: undefined }], occasion));
}
