import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { compareText } from "../base/text.js";
import type { ArtifactKind, Catalog, CatalogItem } from "./catalog.js";
import { finderOf, listIds, suggestIds } from "./ids.js";
import { isStringList, type Position } from "./json-file.js";
import { ID_LISTS, NOUNS, perKind } from "./kinds.js";
import { refuseMore } from "./limits.js";
import type { Draft } from "./load-entries.js";

/** Each suggestion compares one id with every other, so a catalog with thousands of faults gets only the first. */
const MOST_SUGGESTIONS = 50;

interface LinkContext {
  items: Catalog["items"];
  excluded: Catalog["items"];
  mayBeUnread(kind: ArtifactKind, written: string): boolean;
  diagnostics: Diagnostic[];
}

function dropHandWrittenLists({ item, at }: Draft, diagnostics: Diagnostic[]): void {
  const fields = Object.keys(ID_LISTS.roots).filter((field) => Object.hasOwn(item.entry, field));
  if (fields.length === 0) return;
  const message = `The root ${item.qualifiedId} has its own ${fields.join(", ")}, which AIR ignores since 0.12.0, as does kitbag`;
  const hint = `Put "default_in_roots": ["${item.id}"] on each entry that it lists.`;
  diagnostics.push(warning("ROOT_LISTS_IGNORED", message, { ...at(...fields.slice(0, 1)), hint }));
  for (const field of fields) delete item.entry[field];
}

/** `link` qualifies one item's lists of ids. `finish` then turns each `default_in_roots` into the roots' own lists. */
export function linkerOf({ items, excluded, mayBeUnread, diagnostics }: LinkContext): {
  link(draft: Draft): void;
  finish(): void;
} {
  const find = perKind((kind) => finderOf(items[kind]));
  const findExcluded = perKind((kind) => finderOf(excluded[kind]));
  const ambiguous: { message: string; position: Position }[] = [];
  let suggestionsLeft = MOST_SUGGESTIONS;
  let listedIds = 0;

  // Callers of AIR tell these two messages apart by their words, so neither may change.
  function reportDropped(owner: string, kind: ArtifactKind, written: string, position: Position): void {
    const removed = findExcluded[kind](written);
    if (removed.length > 0) {
      const message = `${owner} references ${NOUNS[kind]} "${written}", which is removed by air.json#exclude (${listIds(removed)}). Dropping the reference.`;
      diagnostics.push(warning("EXCLUDED_ID", message, position));
    } else if (!mayBeUnread(kind, written)) {
      const message = `${owner} references unknown ${NOUNS[kind]} "${written}". Dropping the reference.`;
      const suggestion = suggestionsLeft-- > 0 ? suggestIds(written, items[kind]) : undefined;
      const hint = suggestion ?? `Add that ${NOUNS[kind]} to an index, or take it off this list.`;
      diagnostics.push(errorDiagnostic("DANGLING_ID", message, { ...position, hint }));
    }
  }

  function lookUp({ item, at }: Draft, field: string, kind: ArtifactKind): CatalogItem[] | undefined {
    const list = item.entry[field];
    const owner = `${item.qualifiedId}.${field}`;
    if (list === undefined || list === null) return undefined;
    if (!isStringList(list)) {
      const hint = `Write it as "${field}": [${JSON.stringify(typeof list === "string" ? list : "an-id")}].`;
      const message = `${owner} is not a list of ids, so it was left out`;
      diagnostics.push(errorDiagnostic("ID_LIST_INVALID", message, { ...at(field), hint }));
      return undefined;
    }
    return list.flatMap((written, index) => {
      const isEveryRoot = kind === "roots" && written === "*";
      listedIds += isEveryRoot ? items.roots.size : 1;
      refuseMore(listedIds, "listed id", () => at(field));
      refuseMore(diagnostics.length + ambiguous.length, "fault", () => at(field));
      if (isEveryRoot) return [...items.roots.values()];
      const matches = find[kind](written, item.scope);
      if (matches.length === 1) return matches;
      const position = at(field, index);
      if (matches.length === 0) reportDropped(owner, kind, written, position);
      else ambiguous.push({ message: `${owner}: "${written}" is ambiguous between ${listIds(matches)}`, position });
      return [];
    });
  }

  const defaults = new Map([...items.roots.values()].map((root) => [root, perKind(() => new Set<string>())]));

  function link(draft: Draft): void {
    const { kind, item } = draft;
    if (kind === "roots") dropHandWrittenLists(draft, diagnostics);
    for (const [field, listed] of Object.entries(ID_LISTS[kind])) {
      const found = lookUp(draft, field, listed);
      if (found) item.entry[field] = found.map(({ qualifiedId }) => qualifiedId);
      else if (Object.hasOwn(item.entry, field)) delete item.entry[field];
    }
    for (const root of lookUp(draft, "default_in_roots", "roots") ?? []) {
      if (root !== item) defaults.get(root)?.[kind].add(item.qualifiedId);
    }
    delete item.entry.default_in_roots;
  }

  function finish(): void {
    if (ambiguous[0]) {
      const message = ambiguous.map((fault) => fault.message).join("\n");
      throw new UserError("ID_AMBIGUOUS", message, { ...ambiguous[0].position, hint: "Write the qualified id." });
    }
    for (const [root, ids] of defaults) {
      for (const [field, kind] of Object.entries(ID_LISTS.roots)) {
        if (ids[kind].size > 0) root.entry[field] = [...ids[kind]].sort(compareText);
      }
    }
  }

  return { link, finish };
}
