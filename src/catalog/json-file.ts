import type { Node } from "jsonc-parser";
import { UserError } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { childOf, jsonValueOf, memberOf, parseJsoncTree } from "../base/jsonc.js";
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

/** Each top-level value with its line, found in one pass: an index may have a fault in each of 10,000 entries. */
function topLevel(text: string, root: Node): Map<PropertyKey, { node: Node; line: number }> {
  let [offset, line] = [0, 1];
  const members = new Map<PropertyKey, { node: Node; line: number }>();
  for (const { children: [key, node] = [] } of root.children ?? []) {
    if (!key || !node) continue;
    line += breaksBetween(text, offset, key.offset);
    offset = key.offset;
    members.set(key.value, { node, line });
  }
  return members;
}

function breaksBetween(text: string, from: number, to: number): number {
  return text.slice(from, to).split("\n").length - 1;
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
  let members: ReturnType<typeof topLevel> | undefined;
  return {
    path,
    data,
    at(first = "", ...keys) {
      members ??= topLevel(text, root);
      const top = members.get(first);
      if (!top) return { path, line: 1 };
      let { node } = top;
      for (const key of keys) {
        const child = childOf(node, key);
        if (!child) break;
        node = child;
      }
      return { path, line: top.line + breaksBetween(text, memberOf(top.node).offset, memberOf(node).offset) };
    },
  };
}

export function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
