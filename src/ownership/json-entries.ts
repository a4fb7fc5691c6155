import { jsonValueOf } from "../base/jsonc.js";
import { findJsonNode, holdsComments, removeJsonValue, setJsonValue } from "../base/jsonc-edit.js";
import { type EntryFormat, type FoundEntry, valueHash, withinLimit } from "./entries.js";
import { withRoot } from "./json-holders.js";

/** The members of one JSON object. Nothing marks them, so only the record can say whose they are. */
export function jsonEntries(path: string, key: string): EntryFormat {
  return {
    hash: valueHash,
    mayHoldMarks: () => false,
    read(text) {
      const holder = findJsonNode(text, [key], path);
      const members = holder?.type === "object" ? (holder.children ?? []) : [];
      return new Map<string, FoundEntry>(
        withinLimit(members, key, path).map((member) => [
          member.children?.[0]?.value,
          { value: jsonValueOf(member), annotated: holdsComments(text, member) },
        ]),
      );
    },
    set: (text, name, value) => setJsonValue(withRoot(text, path), [key, name], value, path),
    remove: (text, name) => removeJsonValue(text, [key, name], path),
    show: (name, value) => `${JSON.stringify(name)}: ${JSON.stringify(value, null, 2)}\n`,
  };
}
