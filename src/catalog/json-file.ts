import { UserError } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { childOf, jsonValueOf, lineAt, memberOf, parseJsoncTree } from "../base/jsonc.js";
import { isRecord } from "../base/records.js";

export interface Position {
  path: string;
  line?: number;
}

/** A file that holds one JSON object: a manifest, an index, a plugin's body or a `HOOK.json`. */
export interface JsonFile {
  path: string;
  data: Record<string, unknown>;
  /** The place of the deepest key or item that exists on the way to `keys`. */
  at(...keys: PropertyKey[]): Position;
}

const BLOCK = 4096;

/** Counts the lines once, block by block: an index may have a fault in each of 10,000 entries. */
function lineFinder(text: string): (offset: number) => number {
  const breaksIn = (from: number, to: number): number => lineAt(text.slice(from, to), to - from) - 1;
  const firstLines: number[] = [];
  for (let [start, line] = [0, 1]; start <= text.length; start += BLOCK) {
    firstLines.push(line);
    line += breaksIn(start, start + BLOCK);
  }
  return (offset) => (firstLines[Math.floor(offset / BLOCK)] ?? 1) + breaksIn(offset - (offset % BLOCK), offset);
}

/** Undefined when there is no such file. */
export function readJsonFile(path: string): JsonFile | undefined {
  const text = readTextIfExists(path);
  if (text === undefined) return undefined;
  const root = parseJsoncTree(text, path);
  const data = root && jsonValueOf(root);
  if (!root || !isRecord(data)) {
    const message = root ? "Expected a JSON object" : "Expected a JSON object, but the file is empty";
    throw new UserError("JSON_INVALID", message, { path, line: 1, hint: "Write an object; {} is an empty one." });
  }
  let lineOf: ReturnType<typeof lineFinder> | undefined;
  return {
    path,
    data,
    at(first = "", ...keys) {
      let node = childOf(root, first);
      if (!node) return { path, line: 1 };
      for (const key of keys) {
        const child = childOf(node, key);
        if (!child) break;
        node = child;
      }
      lineOf ??= lineFinder(text);
      return { path, line: lineOf(memberOf(node).offset) };
    },
  };
}

export function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
