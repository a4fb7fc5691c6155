import type { AST } from "toml-eslint-parser";
import { unlessBroken } from "../base/errors.js";
import { entriesAt, isRecord } from "../base/records.js";
import { parseToml } from "../base/toml.js";
import { type EntryFormat, type FoundEntry, valueHash, withinLimit } from "./entries.js";
import {
  cutLines,
  firstLine,
  insertLines,
  isNamed,
  isTagged,
  keyText,
  lineEnding,
  mayHoldTag,
  nextLine,
  parseTomlTree,
  stringText,
  TAG,
} from "./toml-lines.js";

function pairsOf(value: unknown): string[] {
  const pairs = entriesAt(value, []).filter(([, inner]) => inner !== undefined);
  return pairs.map(([key, inner]) => `${keyText(key)} = ${inline(inner)}`);
}

/** On one line, so that an entry is one table with nothing below it. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isRecord(value)) return `{ ${pairsOf(value).join(", ")} }`;
  return typeof value === "string" ? stringText(value) : String(value);
}

/** Takes the empty line above it too, which `set` put there. */
export function cutTable(text: string, { range: [start, end] }: AST.TOMLTable): string {
  const emptyLine = /(?<=^\uFEFF?|\n)\r?\n$/.exec(text.slice(0, start));
  const rest = cutLines(text, { range: [start, end] });
  if (!emptyLine) return rest;
  const before = text.slice(0, emptyLine.index);
  return text.includes("\n", end) ? before + rest.slice(start) : before.replace(/\r?\n$/, "");
}

/** The tables `[<key>.<name>]`. Those that kitbag wrote have its tag on their header. */
export function tomlTables(path: string, key: string): EntryFormat {
  const linesOf = (name: string, value: unknown): string[] => [`[${key}.${keyText(name)}] ${TAG}`, ...pairsOf(value)];

  /** The entry's own table, and any that a host or the user has put below it. */
  function tablesOf({ body }: AST.TOMLProgram, name: string): AST.TOMLTable[] {
    const tables = body[0].body.filter((node) => node.type === "TOMLTable");
    return tables.filter(({ resolvedKey }) => resolvedKey[0] === key && resolvedKey[1] === name);
  }

  function read(text: string): Map<string, FoundEntry> {
    const entries = withinLimit(entriesAt(parseToml(text, path), [key]), key, path);
    const tree = parseTomlTree(text, path);
    return new Map(
      entries.map(([name, value]): [string, FoundEntry] => {
        const table = tablesOf(tree, name).find((node) => isNamed(node, key, name));
        if (!table) return [name, { value, marked: false, annotated: false }];
        const marked = isTagged(text, { range: [0, text.indexOf("]", table.key.range[1]) + 1] });
        const [start, end] = [nextLine(text, table.range[0]), nextLine(text, table.range[1])];
        return [name, { value, marked, annotated: tree.comments.some(({ range: [at] }) => at >= start && at < end) }];
      }),
    );
  }

  function remove(text: string, name: string): string {
    return tablesOf(parseTomlTree(text, path), name).reduceRight(cutTable, text);
  }

  function set(text: string, name: string, value: unknown): string | undefined {
    const lines = linesOf(name, value);
    const [table, ...below] = tablesOf(parseTomlTree(text, path), name);
    let edited: string;
    if (table && below.length === 0) {
      const after = text.slice(table.range[1]).replace(/^[^\r\n]*/, "");
      edited = text.slice(0, table.range[0]) + lines.join(lineEnding(text)) + after;
    } else {
      const rest = remove(text, name);
      edited = insertLines(rest, undefined, rest.length > firstLine(rest) ? ["", ...lines] : lines);
    }
    // A table that is written inline can have no other added to it.
    return unlessBroken(() => read(edited).get(name)?.marked) ? edited : undefined;
  }

  const show = (name: string, value: unknown): string => `${linesOf(name, value).join("\n")}\n`;
  return { hash: valueHash, mayHoldMarks: mayHoldTag, read, set, remove, show };
}
