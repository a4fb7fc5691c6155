import { dirname } from "node:path";
import { dispatch } from "./dispatch.js";
import { CODEX_TOOLS } from "./host-tools.js";
import { joined, type Reply, refusal } from "./reply.js";
import { type Answer, type Request, specificOutput } from "./runner.js";
import { type Handler, projectOf } from "./spec.js";
import { type Fields, fieldsOf, textOf, toolUse } from "./tools.js";

/** Codex kills the runner after 3 s here, which would leave a hanging body behind. */
const SESSION_END_SECONDS = 2.5;

function hurried(handler: Handler): Handler {
  const timeoutSeconds = Math.min(handler.timeoutSeconds, SESSION_END_SECONDS);
  return handler.event === "SessionEnd" ? { ...handler, timeoutSeconds } : handler;
}

/** Codex discards a whole reply that holds a field which its event does not take. */
function render(event: string, reply: Reply): Fields {
  const { context, deny, halt, allow, rewrite } = reply;
  const halted = halt && { continue: false, stopReason: halt };
  const blocked = deny && { decision: "block", reason: deny };
  const adding = (additionalContext: string | undefined, more?: Fields): Fields => ({
    hookSpecificOutput: specificOutput(event, { additionalContext, ...more }),
  });
  switch (event) {
    case "PreToolUse": {
      const reason = refusal(reply);
      if (reason) return adding(context, { permissionDecision: "deny", permissionDecisionReason: reason });
      // Without `allow`, Codex runs the original call.
      return adding(context, rewrite && { permissionDecision: "allow", updatedInput: rewrite });
    }
    case "PermissionRequest": {
      const message = deny ?? halt;
      // It takes no rewrite here, and leave for the rewritten call is none for the original.
      const allowed = allow && !rewrite ? { behavior: "allow" } : undefined;
      return adding(undefined, { decision: message ? { behavior: "deny", message } : allowed });
    }
    case "PostToolUse":
      // A block would replace the tool's output, where Claude Code adds the reason to it.
      return { ...adding(joined(deny, context)), ...halted };
    case "UserPromptSubmit":
      return { ...adding(context), ...blocked, ...halted };
    case "SessionStart":
    case "SubagentStart":
      return { ...adding(context), ...halted };
    case "Stop":
    case "SubagentStop":
      return { ...blocked, ...halted };
    case "PreCompact":
      return deny ? { continue: false, stopReason: deny } : { ...halted };
    default:
      return {};
  }
}

export async function answerCodex({ handler, payload, cwd, signal }: Request): Promise<Answer> {
  // Claude Code does not count a message to a subagent as a prompt.
  if (handler.event === "UserPromptSubmit" && payload.agent_id) return {};
  const { tool_name: name, tool_input: input, tool_response: response, ...fields } = payload;
  const tool = typeof name === "string" ? toolUse(CODEX_TOOLS, name, fieldsOf(input), cwd) : undefined;
  const output =
    response === undefined
      ? undefined
      : textOf(response) || (typeof response === "string" ? "" : JSON.stringify(response));
  const projectDir = projectOf(cwd, ".codex/hooks", dirname(handler.folder));
  const reply = await dispatch([hurried(handler)], {
    event: handler.event,
    cwd,
    projectDir,
    fields,
    tool,
    output,
    signal,
  });
  return {
    stdout: { ...render(handler.event, reply), systemMessage: joined(reply.notice, reply.problem) },
    stderr: joined(reply.verbatim?.stderr, reply.problem),
  };
}
