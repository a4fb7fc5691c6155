import type { Span } from "../base/span.js";
import { indexLines } from "./lines.js";
import type { AuditedFile } from "./rule.js";

/** The line of a front matter key; without one, the file as a whole. */
export function keyLine({ text, document }: AuditedFile, key: string): Span {
  const lines = indexLines(text);
  const typedAt = document ? -1 : text.indexOf(`\n${key}:`);
  const number = typedAt === -1 ? document?.lineOf(key) : lines.numberAt(typedAt + 1);
  const { start, end } = number === undefined ? { start: 0, end: 0 } : lines.line(number);
  return { start, end };
}
