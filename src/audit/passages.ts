// A value can hide behind its format's escapes, or be split over a list, so rules also see it as a host does.
import { basename } from "node:path";
import { type Node, parseTree } from "jsonc-parser";
import { unlessBroken } from "../base/errors.js";
import { childOf, memberOf } from "../base/jsonc.js";
import { isRecord } from "../base/records.js";
import { type Span, spanOf } from "../base/span.js";
import { parseToml } from "../base/toml.js";
import { INLINE_COMMAND } from "../skill/read-skill.js";
import { indexLines } from "./lines.js";
import type { AuditedFile, Passage } from "./rule.js";

const COMMAND_KEYS = ["command", "headersHelper", "apiKeyHelper"];

function commandLine(...values: unknown[]): string {
  return values
    .flat()
    .filter((word) => typeof word === "string")
    .join(" ");
}

function* jsonPassages(text: string): Generator<Passage> {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const nodes = root ? [root] : [];
  const endOf = (node: Node): number => node.offset + node.length;
  const wordsOf = (node?: Node): unknown[] => (node?.children ?? [node]).map((word) => word?.value);
  for (const node of nodes) {
    for (const child of node.children ?? []) nodes.push(child);
    if (node.type === "string" && node.value.length !== node.length - 2) {
      yield { kind: "prose", text: node.value, place: { start: node.offset, end: endOf(node) } };
    }
    if (node.type !== "object") continue;
    // Of two keys with one name, hosts take the last.
    const args = childOf({ ...node, children: node.children?.toReversed() }, "args");
    const commands = new Map(node.children?.map(({ children = [] }) => [children[0]?.value, children[1]]));
    for (const command of COMMAND_KEYS.flatMap((key) => commands.get(key) ?? [])) {
      const place = { start: memberOf(command).offset, end: Math.max(endOf(command), endOf(args ?? command)) };
      yield { kind: "command", text: commandLine(wordsOf(command), wordsOf(args)), place };
    }
  }
}

/** The commands and the other strings in parsed YAML or TOML. An alias is visited once. */
function valuesIn(data: unknown): { commands: { first: string; line: string }[]; strings: string[] } {
  const values = new Set([data]);
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const child of Object.values(value)) values.add(child);
  }
  return {
    commands: [...values]
      .filter(isRecord)
      .map(({ command, args }) => ({ first: commandLine(command), line: commandLine(command, args) }))
      .filter(({ first }) => first !== ""),
    strings: [...values].filter((value) => typeof value === "string"),
  };
}

const MOST_PLACED_VALUES = 200;

/** Parsers of YAML and TOML keep no places, so a value is looked for by its text. */
function* parsedPassages(text: string, data: unknown, fallback: Span, runsCommands: boolean): Generator<Passage> {
  const { commands, strings } = valuesIn(data);
  let from = fallback.start;
  for (const [number, { first, line }] of (runsCommands ? commands : []).entries()) {
    const start = number < MOST_PLACED_VALUES ? text.indexOf(first, from) : -1;
    if (start !== -1) from = start + 1;
    yield { kind: "command", text: line, place: start === -1 ? fallback : { start, end: start + first.length } };
  }
  for (const value of strings) yield { kind: "prose", text: value, place: fallback };
}

function* instructionPassages({ text, document }: AuditedFile): Generator<Passage> {
  for (const match of text.matchAll(INLINE_COMMAND)) {
    yield { kind: "command", text: match[1] ?? match[2] ?? "", place: spanOf(match) };
  }
  const lines = indexLines(text);
  const hasEscapes = document?.frontMatter?.includes("\\");
  for (const [key, value] of Object.entries(document?.data ?? {})) {
    const { start, end } = lines.line(document?.lineOf(key) ?? 1);
    for (const passage of parsedPassages(text, value, { start, end }, /^(?:hooks|mcp-?servers)$/i.test(key))) {
      if (hasEscapes || passage.kind === "command") yield passage;
    }
  }
}

function valuePassages(file: AuditedFile): Passage[] {
  const { role, path, text } = file;
  if (role === "instructions") return [...instructionPassages(file)];
  if (role !== "settings") return [];
  if (!path.endsWith(".toml")) return [...jsonPassages(text)];
  const data = unlessBroken(() => parseToml(text, path));
  return [...parsedPassages(text, data, { start: 0, end: 0 }, true)].filter(({ kind }) => kind === "command");
}

function wholeText({ role, path, text }: AuditedFile): Passage {
  if (role !== "script") return { kind: "prose", text };
  const hasSlashes = /\.[cm]?[jt]s$/i.test(path) && !/^#!.*sh\b/.test(text);
  return { kind: "script", text, comment: hasSlashes ? /^\s*\/\// : /^\s*#/ };
}

/** A file's name can deceive as its text can. */
function oddName({ path, pathInBundle = basename(path) }: AuditedFile): Passage[] {
  return /[\p{Cc}\p{DI}]/u.test(pathInBundle)
    ? [{ kind: "prose", text: pathInBundle, place: { start: 0, end: 0 } }]
    : [];
}

/** The name and the values come first, then the whole text. */
export function passagesOf(file: AuditedFile): Passage[] {
  if (file.fault && file.role === "other") return oddName(file);
  try {
    return [...oddName(file), ...valuePassages(file), wholeText(file)];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Nested too deeply for the parser, so any of it may be a command.
    return [...oddName(file), { kind: "script", text: file.text }];
  }
}
