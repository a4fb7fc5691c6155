import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { dispatch } from "./dispatch.js";
import { GEMINI_TOOLS } from "./host-tools.js";
import { joined, type Reply, refusal } from "./reply.js";
import { type Answer, type Request, specificOutput } from "./runner.js";
import { messageOf, problemOf } from "./spec.js";
import { type Fields, fieldsOf, textOf, toolUse } from "./tools.js";

/** Where context from before a tool waits for the tool's result, since Gemini takes it only then. */
function waitingFile({ handler, position, payload }: Request): string {
  const key = JSON.stringify([payload.session_id, payload.tool_name, handler.folder, position]);
  const name = `kitbag-${createHash("sha256").update(key).digest("hex").slice(0, 32)}`;
  return join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "tmp", name);
}

function keep(file: string, context: string): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${context}\n`, { mode: 0o600 });
}

function take(file: string): string | undefined {
  // Tools run side by side, and the rename lets only one of them have it.
  const taken = `${file}.${process.pid}`;
  try {
    renameSync(file, taken);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
  const context = readFileSync(taken, "utf8").trimEnd();
  rmSync(taken);
  return context;
}

/** A tool's result without the wrapping that Gemini adds for its model. */
function resultOf(name: unknown, { llmContent, error }: Fields): { output: string; failed: boolean } {
  const text = textOf(llmContent).replace(/^<untrusted_context[^>]*>\n([\s\S]*)\n<\/untrusted_context>/, "$1");
  if (name !== "run_shell_command") return { output: text, failed: Boolean(error) };
  const trailer =
    /(\nExit Code: \d+)?(\nSignal: \w+)?(\nBackground PIDs: .*)?(\nProcess Group PGID: \d+)?(\n\n\[System\] .*)?$/;
  const [ending = "", exitCode, signal] = trailer.exec(text) ?? [];
  const output = text.slice(0, text.length - ending.length).replace(/^Output: (\(empty\)$)?/, "");
  return { output, failed: Boolean(error || exitCode || signal) };
}

/** The payload's other fields, with Claude Code's names and values. */
function claudeFields({ prompt_response: answer, ...fields }: Fields): Fields {
  return {
    ...fields,
    // Without a terminal, Gemini puts the context from the session's start before the first prompt.
    ...(typeof fields.prompt === "string" && {
      prompt: fields.prompt.replace(/^<hook_context>[^<]*<\/hook_context>\s*/, ""),
    }),
    ...(answer !== undefined && { last_assistant_message: answer }),
    ...(fields.reason === "exit" && { reason: "other" }),
    ...(fields.notification_type === "ToolPermission" && { notification_type: "permission_prompt" }),
  };
}

function render(event: string, hostEvent: unknown, reply: Reply): Fields {
  const { context, deny, halt, rewrite } = reply;
  const halted = halt && { continue: false, stopReason: halt };
  const denied = deny && { decision: "deny", reason: deny };
  if (event === "PreToolUse") {
    // Gemini has a decision `ask`, but without a terminal it then exits in mid-turn, and says nothing.
    if (refusal(reply)) return { decision: "deny", reason: joined(refusal(reply), context), ...halted };
    return { hookSpecificOutput: specificOutput(hostEvent, { tool_input: rewrite }) };
  }
  // After a tool, a denial would replace its output, where Claude Code adds the reason to it.
  const afterTool = hostEvent === "AfterTool";
  const additionalContext = afterTool ? joined(deny, context) : context;
  return { ...(!afterTool && denied), ...halted, hookSpecificOutput: specificOutput(hostEvent, { additionalContext }) };
}

export async function answerGemini(request: Request): Promise<Answer> {
  const { handler, payload, cwd, signal } = request;
  const { tool_name: name, tool_input: input, tool_response: response, mcp_context: mcp, ...fields } = payload;
  const hostEvent = payload.hook_event_name;
  const isPreTool = handler.event === "PreToolUse";
  if (isPreTool && hostEvent === "AfterTool") {
    return {
      stdout: { hookSpecificOutput: specificOutput(hostEvent, { additionalContext: take(waitingFile(request)) }) },
    };
  }

  const { server_name: server, tool_name: serverTool } = fieldsOf(mcp);
  const toolName = server ? `mcp__${server}__${serverTool}` : name;
  const result = hostEvent === "AfterTool" ? resultOf(name, fieldsOf(response)) : undefined;
  const event = result ? (result.failed ? "PostToolUseFailure" : "PostToolUse") : handler.event;
  const reply = await dispatch([handler], {
    event,
    cwd,
    projectDir: process.env.GEMINI_PROJECT_DIR || cwd,
    fields: claudeFields(fields),
    tool: typeof toolName === "string" ? toolUse(GEMINI_TOOLS, toolName, fieldsOf(input), cwd) : undefined,
    output: result?.output,
    signal,
  });
  let { problem } = reply;
  try {
    if (isPreTool && reply.context && !refusal(reply)) keep(waitingFile(request), reply.context);
  } catch (error) {
    // The rest of the reply must still arrive.
    problem = joined(problem, problemOf(handler.id, `lost its context: ${messageOf(error)}`));
  }
  return {
    // Never empty, or Gemini would read stderr as the reply.
    stdout: { ...render(event, hostEvent, reply), systemMessage: joined(reply.notice, problem) },
    stderr: joined(reply.verbatim?.stderr, problem),
  };
}
