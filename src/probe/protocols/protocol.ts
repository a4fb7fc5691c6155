import type { Tokens } from "../../hosts/tokens.js";

export interface TextReply {
  text: string;
}

export interface ToolCall {
  tool: string;
  /** Text for a tool that takes no JSON, such as Codex's `apply_patch`. */
  input: Record<string, unknown> | string;
  /** For a tool that the host declares inside a group, as Codex does for MCP servers. */
  namespace?: string;
  /** Text before the call, in the same message. Only the Anthropic protocol sends it. */
  remark?: string;
}

/** `tokens` is the usage that the Anthropic and OpenAI protocols report. Default: none. */
export type Reply = (TextReply | ToolCall) & { tokens?: Tokens };

/** One server-sent event. */
export interface Frame {
  event?: string;
  data: unknown;
}

/** One model API, as far as a host needs it to finish a turn. */
export interface Protocol {
  id: string;
  /** Matched against the path without its query string. */
  path: RegExp;
  /** `id` differs for every reply, since hosts pair a tool's result with its call by id. */
  frames(reply: Reply, request: { id: string; body: Record<string, unknown> }): Frame[];
}

/** A frame that gives its type twice: as the event's name and in the data. */
export function typedFrame(type: string, fields: Record<string, unknown> = {}): Frame {
  return { event: type, data: { type, ...fields } };
}
