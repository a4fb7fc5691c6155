import { createInterface } from "node:readline";
import { describe } from "./problem.js";

type Id = string | number;

/** The parts of a JSON-RPC message that a bridge reads. */
export interface Message {
  id?: Id | null;
  method?: string;
  params?: { name?: unknown; uri?: unknown; requestId?: Id; _meta?: Record<string, unknown> };
  result?: { protocolVersion?: unknown };
  error?: unknown;
}

/** A message with its text, which is what gets passed on: parsing would round large numbers. */
export interface Line extends Message {
  text: string;
}

const INTERNAL_ERROR = -32603;

/** Undefined for anything that is not one JSON-RPC message. */
export function parseLine(text: string): Line | undefined {
  try {
    const message = JSON.parse(text);
    // In valid JSON a line break is only spacing.
    return message?.jsonrpc === "2.0" ? { ...message, text: text.replace(/[\r\n]+/g, " ") } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export const isRequest = (message: Message): boolean => message.method !== undefined && message.id !== undefined;

/** The launcher's standard input and output. It sees to it that no request gets two answers. */
export function hostSide(label: string) {
  const waiting = new Set<Message["id"]>();
  const write = (text: string): void => void process.stdout.write(`${text}\n`);

  function fail(id: Message["id"], error: unknown): void {
    const message = `${label}: ${describe(error)}`;
    process.stderr.write(`${message}\n`);
    if (waiting.delete(id)) write(JSON.stringify({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } }));
  }

  return {
    /** Ends when the host closes the input. */
    async *lines(): AsyncGenerator<Line> {
      for await (const text of createInterface({ input: process.stdin })) {
        const line = parseLine(text);
        if (line && isRequest(line)) waiting.add(line.id);
        if (line?.method === "notifications/cancelled") waiting.delete(line.params?.requestId);
        if (line) yield line;
        else if (text.trim()) process.stderr.write(`${label}: skipped a line that is no JSON-RPC message\n`);
      }
    },
    deliver(line: Line): void {
      if (line.method !== undefined || waiting.delete(line.id)) write(line.text);
    },
    awaits: (line: Line): boolean => isRequest(line) && waiting.has(line.id),
    isIdle: (): boolean => waiting.size === 0,
    /** Answers a request with the error. For any other message, the error goes only to stderr. */
    fail: (line: Line, error: unknown): void => fail(isRequest(line) ? line.id : undefined, error),
    failAll(error: unknown): void {
      for (const id of waiting) fail(id, error);
    },
  };
}

export type HostSide = ReturnType<typeof hostSide>;
