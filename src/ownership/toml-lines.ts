import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { invalidToml, parseToml } from "../base/toml.js";

/** Ends each line or table header that kitbag adds, so that the file itself says whose it is. */
export const TAG = "# added by kitbag";

/** Offsets in the text. */
type Span = Pick<AST.TOMLNode, "range">;

/** False for a file that holds nothing of kitbag's, even where it cannot be parsed. */
export function mayHoldTag(text: string): boolean {
  return text.includes(TAG);
}

export function parseTomlTree(text: string, path: string): AST.TOMLProgram {
  // The quicker parser goes first, as it has the limits.
  parseToml(text, path);
  try {
    // A space in place of the BOM keeps every offset.
    return parseTOML(text.replace(/^\uFEFF/, " "), { tomlVersion: "1.1" });
  } catch (error) {
    throw error instanceof ParseError ? invalidToml(error.message, path, error.lineNumber) : error;
  }
}

export function keyText(key: string): string {
  return /^[\w-]+$/.test(key) ? key : stringText(key);
}

export function stringText(text: string): string {
  // JSON's strings are TOML's, but for DEL and for half of a surrogate pair, which UTF-8 replaces.
  return JSON.stringify(Buffer.from(text).toString()).replaceAll("\x7f", "\\u007f");
}

export function lineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function isNamed(node: AST.TOMLTable | AST.TOMLKeyValue, ...names: string[]): boolean {
  const parts = getStaticTOMLValue(node.key);
  return parts.length === names.length && parts.every((part, index) => part === names[index]);
}

export function isTagged(text: string, { range: [, end] }: Span): boolean {
  return text.slice(end, nextLine(text, end)).trim() === TAG;
}

/** Inserts below `node`, or else at the end. A file that had no final newline still has none. */
export function insertLines(text: string, node: Span | undefined, lines: string[]): string {
  const eol = lineEnding(text);
  const offset = node ? nextLine(text, node.range[1]) : text.length;
  const block = lines.join(eol);
  const startsLine = offset === firstLine(text) || text[offset - 1] === "\n";
  return text.slice(0, offset) + (startsLine ? block + eol : eol + block) + text.slice(offset);
}

export function cutLines(text: string, { range: [start, end] }: Span): string {
  const before = text.slice(0, text.lastIndexOf("\n", start) + 1 || firstLine(text));
  return text.includes("\n", end) ? before + text.slice(nextLine(text, end)) : before.replace(/\r?\n$/, "");
}

export function firstLine(text: string): number {
  return text.startsWith("\uFEFF") ? 1 : 0;
}

export function nextLine(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}
