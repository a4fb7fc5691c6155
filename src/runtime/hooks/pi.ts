import { dispatch, type Occasion } from "./dispatch.js";
import { PI_TOOLS, piVariables } from "./pi-dialect.js";
import { joined, type Reply, refusal } from "./reply.js";
import { findHandlers } from "./spec.js";
import { countStops } from "./stops.js";
import { type Fields, replaceFields, textOf, toolUse } from "./tools.js";

/** The parts of Pi's extension interface that are used here. */
interface Context {
  cwd: string;
  hasUI: boolean;
  signal?: AbortSignal;
  abort(): void;
  ui: { notify(text: string, level: string): void; confirm(title: string, text: string): Promise<boolean> };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined; getEntries(): { type: string }[] };
}

interface ToolEvent {
  toolName: string;
  toolCallId: string;
  input: Fields;
}

interface Events {
  session_start: { reason: string };
  session_shutdown: { reason: string };
  input: { text: string; source: string; streamingBehavior?: string };
  tool_call: ToolEvent;
  tool_result: ToolEvent & { content: unknown[]; structuredContent?: unknown; isError: boolean };
  agent_before_settle: { entries: unknown[]; outcome: string; context: { llmMessages: unknown[] } };
  session_before_compact: { reason: string; customInstructions?: string };
  session_compact: { reason: string };
}

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name], context: Context) => Promise<unknown>,
  ): void;
  sendMessage(message: Fields, options?: { deliverAs: string }): void;
}

const END_REASONS: Readonly<Record<string, string>> = { new: "clear", resume: "resume" };

const message = (content: string): Fields => ({ customType: "kitbag-hook", content, display: false });
const triggerOf = (reason: string): string => (reason === "manual" ? reason : "auto");

function tell(context: Context, text: string | undefined): void {
  if (text && context.hasUI) context.ui.notify(text, "warning");
  else if (text) console.error(text);
}

export function extendPi(pi: Pi, hooksFolder: string): void {
  /** Context from before a tool, by call: Pi takes it only with the result. */
  const waiting = new Map<string, string | undefined>();
  const stops = countStops();

  async function fire(context: Context, event: string, fields: Fields, more?: Partial<Occasion>): Promise<Reply> {
    const { cwd, sessionManager: session } = context;
    const handlers = findHandlers(hooksFolder, (problem) => tell(context, problem));
    const common = { session_id: session.getSessionId(), transcript_path: session.getSessionFile() ?? "" };
    const reply = await dispatch(handlers, {
      event,
      cwd,
      projectDir: cwd,
      fields: { ...common, ...fields },
      variables: piVariables,
      ...more,
    });
    tell(context, joined(reply.notice, reply.halt, reply.problem));
    return reply;
  }

  function fireTool(context: Context, event: string, call: ToolEvent, output?: string): Promise<Reply> {
    const tool = toolUse(PI_TOOLS, call.toolName, call.input, context.cwd);
    return fire(context, event, { tool_use_id: call.toolCallId }, { tool, output, signal: context.signal });
  }

  async function start(context: Context, source: string): Promise<void> {
    const reply = await fire(context, "SessionStart", { source });
    if (reply.context) pi.sendMessage(message(reply.context));
  }

  pi.on("session_start", async ({ reason }, context) => {
    if (reason === "reload") return;
    // `pi --continue` gives "startup" too.
    const hasHistory = context.sessionManager.getEntries().some(({ type }) => type === "message");
    await start(context, reason === "new" ? "clear" : reason === "startup" && hasHistory ? "resume" : reason);
  });

  pi.on("session_shutdown", async ({ reason }, context) => {
    if (reason !== "reload") await fire(context, "SessionEnd", { reason: END_REASONS[reason] ?? "other" });
  });

  pi.on("input", async ({ text, source, streamingBehavior }, context) => {
    if (source === "extension") return undefined;
    stops.reset();
    const reply = await fire(context, "UserPromptSubmit", { prompt: text });
    tell(context, reply.deny);
    if (reply.deny || reply.halt) return { action: "handled" };
    if (reply.context) pi.sendMessage(message(reply.context), { deliverAs: streamingBehavior ?? "nextTurn" });
    return undefined;
  });

  pi.on("tool_call", async (call, context) => {
    const reply = await fireTool(context, "PreToolUse", call);
    const canAsk = context.hasUI && !reply.deny && !reply.halt;
    if (reply.ask && canAsk) {
      const question = `${reply.ask}\n${JSON.stringify(reply.rewrite ?? call.input)}`;
      if (!(await context.ui.confirm(`Run ${call.toolName}?`, question)))
        return { block: true, reason: `The user declined. ${reply.ask}` };
    } else if (refusal(reply)) {
      return { block: true, reason: joined(refusal(reply), reply.context), terminate: Boolean(reply.halt) };
    }
    if (reply.rewrite) replaceFields(call.input, reply.rewrite);
    waiting.set(call.toolCallId, reply.context);
    return undefined;
  });

  pi.on("tool_result", async (result, context) => {
    const { toolCallId, content, structuredContent, isError } = result;
    const reply = await fireTool(context, isError ? "PostToolUseFailure" : "PostToolUse", result, textOf(content));
    const text = joined(waiting.get(toolCallId), reply.deny, reply.context);
    waiting.delete(toolCallId);
    if (reply.halt) context.abort();
    return text && { content: [...content, { type: "text", text }], structuredContent };
  });

  pi.on("agent_before_settle", async ({ entries, outcome, context: { llmMessages } }, context) => {
    if (outcome !== "completed") return undefined;
    const fields = { stop_hook_active: stops.isActive(), last_assistant_message: textOf(llmMessages.at(-1)) };
    const reason = stops.reasonToGoOn(await fire(context, "Stop", fields), (problem) => tell(context, problem));
    return reason && { entries: [...entries, { type: "custom_message", ...message(reason) }], continue: true };
  });

  pi.on("session_before_compact", async ({ reason, customInstructions = "" }, context) => {
    const reply = await fire(context, "PreCompact", {
      trigger: triggerOf(reason),
      custom_instructions: customInstructions,
    });
    tell(context, reply.deny);
    return reply.deny && { cancel: true };
  });

  pi.on("session_compact", async ({ reason }, context) => {
    await fire(context, "PostCompact", { trigger: triggerOf(reason) });
    await start(context, "compact");
  });
}
