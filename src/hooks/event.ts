import type { Environment } from "../base/environment.js";
import type { HookDialect } from "../hosts/hook-dialects.js";
import { type Fields, fieldsOf, type ToolUse, toolUse } from "../runtime/hooks/tools.js";

/** Something that happened in a host, in Claude Code's terms. */
export interface HookEvent {
  /** The host's id. */
  host: string;
  dialect: HookDialect;
  name: string;
  cwd: string;
  env: Environment;
  /** Names the conversation. A delegate has one of its own. */
  conversation?: string;
  /** For a delegate, the conversation that it works for. */
  parent?: string;
  /** The same for each registration that gets this event, where the host gives such an id. */
  id?: string;
  /** Why a session starts. */
  source: string;
  /** What the person typed. */
  prompt: string;
  tool?: ToolUse;
  /** The seat's model, where the payload names it. */
  model?: string;
  transcript?: string;
}

/** What kitbag answers. `rewrite` is in the host's own fields. */
export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** For the person. */
  notice?: string;
  deny?: string;
  rewrite?: Fields;
}

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}

export function readEvent(payload: Fields, door: Pick<HookEvent, "host" | "dialect" | "cwd" | "env">): HookEvent {
  const { events, tools = {}, notTyped } = door.dialect;
  const [name = "", session, agent, tool, prompt = ""] = [
    "hook_event_name",
    "session_id",
    "agent_id",
    "tool_name",
    "prompt",
  ].map((key) => textIn(payload[key]));
  const cwd = textIn(payload.cwd) ?? door.cwd;
  const main = session && `${door.host}-${session}`;
  return {
    ...door,
    name: events?.[name] ?? name,
    cwd,
    conversation: main && agent ? `${main}-${agent}` : main,
    parent: agent && main,
    id: textIn(payload.tool_use_id ?? payload.prompt_id ?? payload.turn_id),
    source: textIn(payload.source) ?? "startup",
    prompt: notTyped ? prompt.replace(notTyped, "") : prompt,
    tool: tool === undefined ? undefined : toolUse(tools, tool, fieldsOf(payload.tool_input), cwd),
    model: textIn(payload.model),
    transcript: textIn(payload.transcript_path),
  };
}

/** Undefined when there is nothing to say. */
export function replyTo(payload: Fields, dialect: HookDialect, answer: HookAnswer): Fields | undefined {
  const { context, notice, deny, rewrite } = answer;
  if (deny) return dialect.deny(deny);
  if (rewrite) return dialect.rewrite(rewrite);
  const hookSpecificOutput = context
    ? { hookEventName: payload.hook_event_name, additionalContext: context }
    : undefined;
  return context || notice ? { systemMessage: notice || undefined, hookSpecificOutput } : undefined;
}
