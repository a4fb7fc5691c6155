import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { UserError } from "../base/errors.js";
import { invalidToml, parseToml } from "../base/toml.js";

export type TomlEntryPath = readonly [table: string, key: string];

/** Ends each line that kitbag adds. It is the only proof of ownership, so removal needs no other record. */
const TAG = "# added by kitbag";

/** False for a file that holds nothing of kitbag's, even where it cannot be parsed. */
export function mayHoldTomlEntry(text: string): boolean {
  return text.includes(TAG);
}

/** Finds the value however it is written; `tagged` says whether kitbag added its line. */
export function readTomlEntry(
  text: string,
  at: TomlEntryPath,
  path: string,
): { value: unknown; tagged: boolean } | undefined {
  const [table, key] = at;
  const values = parseToml(text, path)[table];
  if (!isTable(values) || !Object.hasOwn(values, key)) return undefined;
  const { pair } = locate(text, at, path);
  return { value: values[key], tagged: pair !== undefined && isTagged(text, pair) };
}

/** Undefined when no added line can set the key: it exists already, or its table is inline or is no table. */
export function addTomlEntry(
  text: string,
  at: TomlEntryPath,
  value: boolean | number | string,
  path: string,
): string | undefined {
  const [table, key] = at;
  const { header, lastDotted } = locate(text, at, path);
  const name = /^[\w-]+$/.test(table) ? table : JSON.stringify(table);
  const pair = stringify({ [key]: value }).trim();

  let added: string;
  if (header) added = insertLines(text, header.body.at(-1) ?? header, [pair]);
  // A table that dotted keys define cannot have a header as well.
  else if (lastDotted) added = insertLines(text, lastDotted, [`${name}.${pair}`]);
  else added = insertLines(text, undefined, [`[${name}]`, pair]);

  try {
    return readTomlEntry(added, at, path)?.tagged ? added : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Removes the entry if it is tagged, then its table's header if that is tagged and has no keys left. */
export function removeTomlEntry(text: string, at: TomlEntryPath, path: string): string {
  const { pair } = locate(text, at, path);
  const rest = pair && isTagged(text, pair) ? cutLines(text, pair) : text;
  const { header } = locate(rest, at, path);
  return header?.body.length === 0 && isTagged(rest, header) ? cutLines(rest, header) : rest;
}

function locate(text: string, [table, key]: TomlEntryPath, path: string) {
  const body = parseBody(text, path);
  const header = body.find(
    (node): node is AST.TOMLTable => node.type === "TOMLTable" && node.kind === "standard" && isNamed(node, table),
  );
  const dotted = body.filter((node) => node.type === "TOMLKeyValue" && getStaticTOMLValue(node.key)[0] === table);
  const pair = header?.body.find((node) => isNamed(node, key)) ?? dotted.find((node) => isNamed(node, table, key));
  return { header, pair, lastDotted: dotted.at(-1) };
}

function parseBody(text: string, path: string): AST.TOMLTopLevelTable["body"] {
  try {
    // A space in place of the BOM keeps every offset.
    return parseTOML(text.replace(/^\uFEFF/, " "), { tomlVersion: "1.1" }).body[0].body;
  } catch (error) {
    throw error instanceof ParseError ? invalidToml(error.message, path, error.lineNumber) : error;
  }
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isNamed(node: AST.TOMLTable | AST.TOMLKeyValue, ...names: string[]): boolean {
  const parts = getStaticTOMLValue(node.key);
  return parts.length === names.length && parts.every((part, index) => part === names[index]);
}

function isTagged(text: string, { range: [, end] }: AST.TOMLNode): boolean {
  return text.slice(end, nextLine(text, end)).trim() === TAG;
}

/** Inserts below `node`, or else at the end. A file that had no final newline still has none. */
function insertLines(text: string, node: AST.TOMLNode | undefined, lines: string[]): string {
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  const offset = node ? nextLine(text, node.range[1]) : text.length;
  const block = lines.map((line) => `${line} ${TAG}`).join(eol);
  const startsLine = offset === firstLine(text) || text[offset - 1] === "\n";
  return text.slice(0, offset) + (startsLine ? block + eol : eol + block) + text.slice(offset);
}

function cutLines(text: string, { range: [start, end] }: AST.TOMLNode): string {
  const before = text.slice(0, text.lastIndexOf("\n", start) + 1 || firstLine(text));
  return text.includes("\n", end) ? before + text.slice(nextLine(text, end)) : before.replace(/\r?\n$/, "");
}

function firstLine(text: string): number {
  return text.startsWith("\uFEFF") ? 1 : 0;
}

function nextLine(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}
