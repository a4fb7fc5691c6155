import { en } from "zod/locales";
import * as z from "zod/mini";
import { tryParseJson } from "../base/json.js";
import { askWithRetry, unusable } from "./agent-retry.js";
import type { Agent, AgentRequest } from "./agent-types.js";

const NAMED_FAULTS = 5;

/** A bracket that JSON follows, unlike the one of `{name}` or `[0, 1)`. */
const OPENING = /\{\s*["}]|\[[\w\s,.+-]*[[\]{"]/g;
/** Brackets, and the strings in which they do not count. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[[\]{}]/g;

/** The outermost bracketed stretches. A part of one that is broken or cut off must not pass for the whole. */
function bracketed(text: string): string[] {
  const found: string[] = [];
  const [opening, token] = [new RegExp(OPENING), new RegExp(TOKEN)];
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    let depth = 0;
    token.lastIndex = start.index;
    do {
      const next = token.exec(text)?.[0];
      if (next === undefined) return found;
      if (!next.startsWith('"')) depth += "[{".includes(next) ? 1 : -1;
    } while (depth > 0);
    found.push(text.slice(start.index, token.lastIndex));
    opening.lastIndex = token.lastIndex;
  }
  return found;
}

/** The whole reply, else its code fences, else what its sentences hold. */
export function valuesIn(text: string): unknown[] {
  const fenced = text.split(/^[ \t]*`{3,}\w*[ \t]*\r?$/m).filter((_, index) => index % 2 === 1);
  const parsed = (parts: string[]): unknown[] => parts.map(tryParseJson).filter((value) => value !== undefined);
  return [[text], fenced, bracketed(text)].map(parsed).find(({ length }) => length) ?? [];
}

function fittingValue<T>(text: string, schema: z.ZodMiniType<T>): T {
  const results = valuesIn(text).map((value) => schema.safeParse(value, { error: en().localeError }));
  const fitting = results.filter(({ success }) => success).map(({ data }) => data as T);
  if (new Set(fitting.map((value) => JSON.stringify(value))).size > 1) throw unusable("it holds several answers");
  if (fitting.length > 0) return fitting[0] as T;
  const issues = results.at(-1)?.error?.issues.slice(0, NAMED_FAULTS);
  const faults = issues?.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw unusable(faults?.join("; ") ?? "it holds no valid JSON");
}

/** Adds the schema to the prompt, and checks the reply against it, with one retry. */
export function askForJson<T>(agent: Agent, request: AgentRequest, schema: z.ZodMiniType<T>): Promise<T> {
  const shape = JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }));
  const prompt = `${request.prompt}\n\nReply with one JSON value that fits this JSON Schema, and nothing else:\n${shape}`;
  return askWithRetry(agent, { ...request, prompt }, { read: (text) => fittingValue(text, schema) });
}
