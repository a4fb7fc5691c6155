// Claude Code, Codex and Gemini CLI all register hooks as { hooks: { <event>: [{ matcher, hooks: [<item>] }] } }.
import type { Node } from "jsonc-parser";
import { childOf, jsonValueOf } from "../base/jsonc.js";
import { findJsonNode, holdsComments, type JsonPath, removeJsonValue, setJsonValue } from "../base/jsonc-edit.js";
import { groupBy, valueAt } from "../base/records.js";
import { type EntryFormat, type FoundEntry, valueHash, withinLimit } from "./entries.js";
import { withRoot } from "./json-holders.js";

export const HOOKS_KEY = "hooks";

interface Registration {
  event: string;
  matcher?: unknown;
  item: unknown;
}

interface PlacedRegistration {
  name: string;
  registration: Registration;
  at: JsonPath;
  annotated: boolean;
}

const itemsOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);

/**
 * An entry is all the items of one hook, as a list of `{ event, matcher, item }`. `nameOf` knows them, and no other
 * item is ever read or changed: hosts put a user's new hook into any group with the same matcher.
 */
export function hookEntries(path: string, nameOf: (item: unknown) => string | undefined): EntryFormat {
  function placed(text: string): PlacedRegistration[] {
    const holder = findJsonNode(text, [HOOKS_KEY], path);
    const events = holder?.type === "object" ? (holder.children ?? []) : [];
    const found = events.flatMap(({ children: [key, groups] = [] }) =>
      itemsOf(groups).flatMap((group, groupIndex) => {
        const [event, matcher] = [key?.value, valueAt(jsonValueOf(group), ["matcher"])];
        const items = itemsOf(group.type === "object" ? childOf(group, HOOKS_KEY) : undefined);
        return items.flatMap((node, index) => {
          const item = jsonValueOf(node);
          const name = nameOf(item);
          const at = [HOOKS_KEY, event, groupIndex, HOOKS_KEY, index];
          const annotated = holdsComments(text, items.length === 1 ? group : node);
          return name === undefined ? [] : [{ name, registration: { event, matcher, item }, at, annotated }];
        });
      }),
    );
    return withinLimit(found, HOOKS_KEY, path);
  }

  function removeItem(text: string, at: JsonPath): string {
    const isAlone = itemsOf(findJsonNode(text, at.slice(0, -1), path)).length === 1;
    return removeJsonValue(text, isAlone ? at.slice(0, -2) : at, path);
  }

  /** An item keeps its place if it can, since Codex remembers its trust in hooks by their positions. */
  function replace(text: string, name: string, wanted: Registration[]): string {
    const missing = [...wanted];
    let result = text;
    // From the last, so that a removal moves none of those still to come.
    for (const { registration, at } of placed(text)
      .filter((found) => found.name === name)
      .reverse()) {
      const index = missing.findLastIndex(
        ({ event, matcher }) => event === registration.event && matcher === registration.matcher,
      );
      const [successor] = index === -1 ? [] : missing.splice(index, 1);
      result = successor ? setJsonValue(result, at, successor.item, path) : removeItem(result, at);
    }
    for (const { event, matcher, item } of missing) {
      const last = [HOOKS_KEY, event, Number.MAX_SAFE_INTEGER];
      result = setJsonValue(withRoot(result, path), last, { matcher, [HOOKS_KEY]: [item] }, path);
    }
    return result;
  }

  return {
    // In one order, wherever they stand in the file.
    hash: (value) => valueHash((value as Registration[]).map(valueHash).sort()),
    mayHoldMarks: (text) => text.includes("kitbag"),
    read: (text) =>
      new Map<string, FoundEntry>(
        [...groupBy(placed(text), ({ name }) => name)].map(([name, found]) => [
          name,
          {
            value: found.map(({ registration }) => registration),
            marked: true,
            annotated: found.some(({ annotated }) => annotated),
          },
        ]),
      ),
    set: (text, name, value) => replace(text, name, value as Registration[]),
    remove: (text, name) => replace(text, name, []),
    show: (_name, value) => `${JSON.stringify(value, null, 2)}\n`,
  };
}
