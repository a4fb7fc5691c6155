// Reads what a host sent, in any of the stand-in's protocols.
import { isRecord, valueAt } from "../base/records.js";
import type { Seen } from "../hosts/probe-support.js";
import type { ProbedArrival } from "./types.js";

const ENTITIES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", "#39": "'" };
/** How much of a text's start shows that it came: less could be there by chance, unless it is a whole line. */
const TELLING_CHARACTERS = { ofText: 40, ofLine: 20 };

function toolsIn(declared: unknown, deferred: boolean, prefix = ""): Seen["tools"] {
  return (Array.isArray(declared) ? declared : []).filter(isRecord).flatMap((tool) => {
    const name = String(tool.name ?? tool.type);
    if (tool.functionDeclarations) return toolsIn(tool.functionDeclarations, deferred);
    if (tool.tools) return toolsIn(tool.tools, deferred, name === "functions" ? "" : `${name}__`);
    const bytes = Buffer.byteLength(JSON.stringify(tool));
    return [{ name: prefix + name, bytes, deferred: deferred || tool.defer_loading === true }];
  });
}

export function readRequest(body: Record<string, unknown>): Seen {
  const seen: Seen = { texts: [], tools: [] };
  function visit(value: unknown): void {
    if (typeof value === "string") seen.texts.push(value);
    if (typeof value !== "object" || value === null) return;
    for (const [key, inner] of Object.entries(value)) {
      if (key === "tools") seen.tools.push(...toolsIn(inner, valueAt(value, ["type"]) === "tool_search_output"));
      else visit(inner);
    }
  }
  visit(body);
  return seen;
}

export function unescaped(text: string): string {
  const once = text.replace(/&(lt|gt|amp|quot|apos|#39);/g, (_, name: string) => ENTITIES[name] ?? "");
  return once === text ? text : unescaped(once);
}

/** Hosts escape and refold what they pass on, so texts are compared in this form. */
export function comparable(text: string): string {
  return unescaped(text).replace(/\s+/g, "");
}

function longestStart(line: string, sent: string): string {
  let [least, most] = [0, line.length];
  while (least < most) {
    const length = Math.ceil((least + most) / 2);
    if (sent.includes(comparable(line.slice(0, length)))) least = length;
    else most = length - 1;
  }
  return line.slice(0, least);
}

/** How much of `text` is in `sent`, which is in comparable form. It goes by lines, as hosts put things between them. */
export function arrivalOf(text: string, sent: string): { status: ProbedArrival; bytes: number } {
  const lines = text.split(/(?<=\n)/);
  const isSent = (part: string): boolean => sent.includes(comparable(part));
  if (isSent(text) || lines.every(isSent)) return { status: "whole", bytes: Buffer.byteLength(text) };

  const firstLine = comparable(lines[0] ?? "");
  const opening = firstLine.length >= TELLING_CHARACTERS.ofLine ? firstLine : comparable(text);
  if (!sent.includes(opening.slice(0, TELLING_CHARACTERS.ofText))) return { status: "absent", bytes: 0 };
  const part = longestStart(lines.find((line) => !isSent(line)) ?? "", sent);
  const found = [...lines.filter(isSent), part.length >= TELLING_CHARACTERS.ofText ? part : ""];
  return { status: "cut", bytes: Buffer.byteLength(found.join("")) };
}
