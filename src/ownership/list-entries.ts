import { findJsonNode, removeJsonValue, setJsonValue } from "../base/jsonc-edit.js";
import { type EntryFormat, type FoundEntry, valueHash } from "./entries.js";
import { withRoot } from "./json-holders.js";

/**
 * Those items of a JSON list of strings that are among `known`, each named by its text. No other item is ever read or
 * changed, whatever the record claims.
 */
export function listEntries(path: string, at: string[], known: string[]): EntryFormat {
  function itemsIn(text: string): unknown[] {
    const list = findJsonNode(text, at, path);
    return list?.type === "array" ? (list.children ?? []).map(({ value }) => value) : [];
  }
  return {
    hash: valueHash,
    mayHoldMarks: () => false,
    read(text) {
      const items = itemsIn(text);
      const present = known.filter((item) => items.includes(item));
      return new Map<string, FoundEntry>(present.map((value) => [value, { value, annotated: false }]));
    },
    set: (text, name) => setJsonValue(withRoot(text, path), [...at, Number.MAX_SAFE_INTEGER], name, path),
    remove: (text, name) => removeJsonValue(text, [...at, itemsIn(text).lastIndexOf(name)], path),
    show: (name) => `${JSON.stringify(name)}\n`,
  };
}
