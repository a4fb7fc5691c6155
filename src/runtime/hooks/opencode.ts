import { dispatch, type Occasion } from "./dispatch.js";
import { OPENCODE_TOOLS } from "./host-tools.js";
import { joined, type Reply, refusal } from "./reply.js";
import { findHandlers, messageOf, projectOf } from "./spec.js";
import { countStops, type Stops } from "./stops.js";
import { type Fields, fieldsOf, replaceFields, textOf, toolUse } from "./tools.js";

/** The parts of OpenCode's plugin interface that are used here. */
export interface OpenCode {
  directory: string;
  client: {
    session: Record<"promptAsync" | "abort", (request: Fields) => Promise<unknown>>;
    tui: { showToast(request: Fields): Promise<unknown> };
  };
}

interface ToolEvent {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Part {
  id: string;
  type: string;
  synthetic?: boolean;
}

interface Session {
  /** Why `SessionStart` is due with the next message. */
  source?: string;
  /** Set for a subagent's session. */
  parent?: string;
  agent?: string;
  model?: string;
  /** Whether a prompt is being worked on, and has not been cancelled or failed. */
  working?: boolean;
  stops: Stops;
}

export function extendOpenCode({ directory: cwd, client }: OpenCode, hooksFolder: string): Fields {
  const sessions = new Map<string, Session>();
  /** Context from before a tool, by call: OpenCode takes it only with the result. */
  const waiting = new Map<string, string | undefined>();
  /** OpenCode does not wait for a listener to an event, so the plugin does before it ends. */
  let background: Promise<unknown> = Promise.resolve();
  let servers: string[] = [];

  function sessionOf(id: string): Session {
    const session = sessions.get(id) ?? { source: "resume", stops: countStops() };
    sessions.set(id, session);
    return session;
  }

  function tell(message: string | undefined): void {
    if (!message) return;
    console.error(message);
    // Without a screen there is no one to show it to.
    client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => undefined);
  }

  async function fire(id: string, event: string, fields: Fields, more?: Partial<Occasion>): Promise<Reply> {
    const handlers = findHandlers(hooksFolder, tell);
    if (handlers.length === 0) return {};
    const { parent, agent, model } = sessionOf(id);
    const common = {
      session_id: parent ?? id,
      transcript_path: "",
      model,
      ...(parent && { agent_id: id, agent_type: agent }),
    };
    const projectDir = projectOf(cwd, ".opencode/hooks", hooksFolder);
    const reply = await dispatch(handlers, { event, cwd, projectDir, fields: { ...common, ...fields }, ...more });
    tell(joined(reply.notice, reply.halt, reply.problem));
    return reply;
  }

  async function fireTool(event: string, call: ToolEvent, args: Fields, output?: string): Promise<Reply> {
    // `a_b_c` could be a tool of server `a` or of `a_b`, so the longest name is tried first.
    const server = Object.hasOwn(OPENCODE_TOOLS, call.tool)
      ? undefined
      : servers.find((name) => call.tool.startsWith(`${name}_`));
    const name = server ? `mcp__${server}__${call.tool.slice(server.length + 1)}` : call.tool;
    const tool = toolUse(OPENCODE_TOOLS, name, args, cwd);
    const reply = await fire(call.sessionID, event, { tool_use_id: call.callID }, { tool, output });
    if (reply.halt) client.session.abort({ path: { id: call.sessionID } }).catch((error) => tell(messageOf(error)));
    return reply;
  }

  async function stop(id: string, session: Session): Promise<void> {
    session.working = false;
    const reply = await fire(id, session.parent ? "SubagentStop" : "Stop", {
      stop_hook_active: session.stops.isActive(),
    });
    const text = session.parent ? undefined : session.stops.reasonToGoOn(reply, tell);
    const body = { agent: session.agent, parts: [{ type: "text", text, synthetic: true }] };
    if (text) await client.session.promptAsync({ path: { id }, body });
  }

  function observe(type: string, properties: Fields): Promise<unknown> | undefined {
    const info = fieldsOf(properties.info);
    const id = String(properties.sessionID ?? info.id);
    if (type === "session.created") Object.assign(sessionOf(id), { source: "startup", parent: info.parentID });
    const session = sessions.get(id);
    if (!session) return undefined;
    if (type === "session.error") session.working = false;
    if (type === "session.idle" && session.working) return stop(id, session);
    if (type === "permission.asked") {
      const message = `OpenCode needs your permission to use ${properties.permission}`;
      return fire(id, "Notification", { notification_type: "permission_prompt", message });
    }
    if (type !== "session.compacted") return undefined;
    session.source = "compact";
    return fire(id, "PostCompact", { trigger: "auto" });
  }

  return {
    async config({ mcp }: Fields) {
      servers = Object.keys(fieldsOf(mcp)).map((name) => name.replace(/[^\w-]/g, "_"));
      servers.sort((a, b) => b.length - a.length);
    },

    async event({ event }: { event: { type: string; properties?: Fields } }) {
      const work = observe(event.type, event.properties ?? {})?.catch((error) => tell(`kitbag: ${messageOf(error)}`));
      if (work) background = Promise.all([background, work]);
      await work;
    },

    async "chat.message"(
      { sessionID: id }: { sessionID: string },
      { message, parts }: { message: Fields; parts: Part[] },
    ) {
      // As `opencode run` exits, the message of a blocked stop can reach a new copy of the plugin. That resumes nothing.
      if (!sessions.has(id) && parts.every(({ synthetic }) => synthetic)) return;
      const session = Object.assign(sessionOf(id), { agent: message.agent, model: fieldsOf(message.model).modelID });
      const { source, parent } = session;
      const started = source ? await fire(id, parent ? "SubagentStart" : "SessionStart", { source }) : {};
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompted = typed.length > 0 && !parent ? await fire(id, "UserPromptSubmit", { prompt: textOf(typed) }) : {};
      const denial = prompted.deny ?? prompted.halt;
      tell(prompted.deny);
      if (denial) throw new Error(denial);
      if (typed.length > 0) session.stops.reset();
      Object.assign(session, { source: undefined, working: true });
      const text = joined(started.context, prompted.context);
      // Parts are ordered by id.
      const added = {
        id: `${parts.at(-1)?.id ?? "prt_"}k`,
        sessionID: id,
        messageID: message.id,
        type: "text",
        synthetic: true,
        text,
      };
      if (text) parts.push(added);
    },

    async "tool.execute.before"(call: ToolEvent, { args }: { args: Fields }) {
      const reply = await fireTool("PreToolUse", call, args);
      if (refusal(reply)) throw new Error(joined(refusal(reply), reply.context));
      if (reply.rewrite) replaceFields(args, reply.rewrite);
      waiting.set(call.callID, reply.context);
    },

    async "tool.execute.after"(call: ToolEvent & { args: Fields }, result: Fields = {}) {
      const failed = result.isError === true || (fieldsOf(result.metadata).exit ?? 0) !== 0;
      const output = textOf(result.output ?? result.content);
      const reply = await fireTool(failed ? "PostToolUseFailure" : "PostToolUse", call, call.args, output);
      const text = joined(waiting.get(call.callID), reply.deny, reply.context);
      waiting.delete(call.callID);
      // An MCP tool's result is still in its server's form.
      if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
      else if (text) result.output = `${output}\n\n${text}`;
    },

    async "experimental.session.compacting"({ sessionID }: { sessionID: string }) {
      await fire(sessionID, "PreCompact", { trigger: "auto", custom_instructions: "" });
    },

    async dispose() {
      await background;
      const ended = [...sessions].filter(([, { parent, agent }]) => agent && !parent);
      await Promise.all(ended.map(([id]) => fire(id, "SessionEnd", { reason: "other" })));
    },
  };
}
