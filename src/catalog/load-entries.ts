import { dirname, isAbsolute } from "node:path";
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { isRecord } from "../base/records.js";
import type { ArtifactKind, Catalog, CatalogItem } from "./catalog.js";
import type { Index } from "./find-indexes.js";
import { isUsableId, qualify, shortId } from "./ids.js";
import type { Position } from "./json-file.js";
import { NOUNS, perKind } from "./kinds.js";
import { type Place, type Places, scopeOf } from "./places.js";

/** An item while it is being resolved. */
export interface Draft {
  kind: ArtifactKind;
  item: CatalogItem;
  /** Where a field of it is written; with no keys, the entry itself. */
  at(...keys: PropertyKey[]): Position;
  /** Where its `path` leads. */
  place?: Place | "left-out";
}

/** A skill, hook or plugin has its body at `path`; a reference at `path` or, in older catalogs, at `file`. */
export function bodyField({ kind, item: { entry } }: Draft): "path" | "file" {
  return kind === "references" && entry.path === undefined && entry.file !== undefined ? "file" : "path";
}

function draftOf({ kind, file, place }: Index, id: string, diagnostics: Diagnostic[]): Draft | undefined {
  const at = (...keys: PropertyKey[]) => file.at(id, ...keys);
  const entry = file.data[id];
  if (id.startsWith("@")) {
    throw new UserError("ID_QUALIFIED", `The key "${id}" has a scope, but an entry takes its scope from its source`, {
      ...at(),
      hint: `Write "${shortId(id)}".`,
    });
  }
  if (!isRecord(entry)) {
    const hint = "An index maps each id to an object.";
    diagnostics.push(warning("ENTRY_INVALID", `"${id}" is not an object, so it was left out`, { ...at(), hint }));
    return undefined;
  }
  if (!isUsableId(id)) {
    const message = `${JSON.stringify(id)} cannot be the name of a folder, so this ${NOUNS[kind]} was left out`;
    diagnostics.push(errorDiagnostic("ID_INVALID", message, { ...at(), hint: "Use letters, digits, _ and -." }));
    return undefined;
  }
  const scope = scopeOf(place.remote);
  const item: CatalogItem = { id, qualifiedId: qualify(scope, id), scope, entry: { ...entry }, index: file.path };
  return { kind, item: withOrigin(item, place), at };
}

function withOrigin(item: CatalogItem, { remote, boundary }: Pick<Place, "remote" | "boundary">): CatalogItem {
  if (remote) item.remote = remote;
  if (boundary) item.boundary = boundary;
  return item;
}

/** Every entry of the indexes, with its id qualified and its `path` absolute. */
export async function loadEntries(
  indexes: Index[],
  places: Places,
  diagnostics: Diagnostic[],
): Promise<{ drafts: Draft[]; items: Catalog["items"] }> {
  const drafts: Draft[] = [];
  const items: Catalog["items"] = perKind(() => new Map());
  for (const index of indexes) {
    const folder = { ...index.place, path: dirname(index.place.path) };
    for (const id of Object.keys(index.file.data)) {
      const draft = id === "$schema" ? undefined : draftOf(index, id, diagnostics);
      if (!draft) continue;
      const { kind, item } = draft;
      const first = items[kind].get(item.qualifiedId);
      if (first) {
        const message = `Duplicate ${NOUNS[kind]} ID "${item.qualifiedId}": it is in ${first.index} too`;
        const hint = "Rename or remove one. Nothing overrides within a scope, and exclude runs too late to help.";
        throw new UserError("ID_DUPLICATE", message, { ...draft.at(), hint });
      }
      items[kind].set(item.qualifiedId, item);
      drafts.push(draft);

      const field = bodyField(draft);
      const written = item.entry[field];
      // A server has no body, so a stray `path` must not make it pass for a remote's.
      if (typeof written !== "string" || kind === "mcp" || kind === "roots") continue;
      const place = await places.find(written, folder, () => draft.at(field));
      draft.place = place.path === undefined ? "left-out" : place;
      if (place.path !== undefined && field === "path" && !isAbsolute(written)) item.entry.path = place.path;
      withOrigin(item, place);
    }
  }
  return { drafts, items };
}
