import { type Diagnostic, warning } from "../base/diagnostics.js";
import { findBody } from "./bodies.js";
import { type Catalog, type CatalogInput, type CatalogItem, KINDS } from "./catalog.js";
import { applyExclusions } from "./exclude.js";
import { findIndexes } from "./find-indexes.js";
import { listIds, sharedShortIds } from "./ids.js";
import { NOUNS } from "./kinds.js";
import { refuseMore } from "./limits.js";
import { linkerOf } from "./link-ids.js";
import { loadEntries } from "./load-entries.js";
import { placesOf } from "./places.js";
import { fillPlugin, flattenPlugins } from "./plugins.js";

function sharedIdWarnings(items: Catalog["items"]): Diagnostic[] {
  return KINDS.flatMap((kind) =>
    sharedShortIds(items[kind].values()).map((group) =>
      warning("ID_SHARED", `The ${NOUNS[kind]} id "${group[0].id}" is in several scopes: ${listIds(group)}`, {
        path: group[0].index,
        hint: 'Name each by its qualified id, or drop all but one with "exclude".',
      }),
    ),
  );
}

/**
 * Composes the sources into one catalog, by AIR's rules and in AIR's order. What AIR calls fatal is thrown. An item
 * whose body is missing or out of bounds stays, with no `body`.
 */
export async function resolveCatalog(input: CatalogInput): Promise<Catalog> {
  const diagnostics: Diagnostic[] = [];
  const places = placesOf(input.locate, diagnostics);
  const { indexes, exclusions, mayBeUnread } = await findIndexes(input, places, diagnostics);
  const { drafts, items } = await loadEntries(indexes, places, diagnostics);
  const excluded = applyExclusions(items, exclusions, mayBeUnread, diagnostics);

  const kept = drafts.filter(({ kind, item }) => items[kind].has(item.qualifiedId));
  const linker = linkerOf({ items, excluded, mayBeUnread, diagnostics });
  const faults = new Map<CatalogItem, Diagnostic[]>();
  for (const draft of kept) {
    const earlier = diagnostics.length;
    if (draft.kind === "plugins") fillPlugin(draft, places, diagnostics);
    else findBody(draft, places, diagnostics);
    linker.link(draft);
    if (diagnostics.length > earlier) faults.set(draft.item, diagnostics.slice(earlier));
  }
  linker.finish();
  flattenPlugins(kept.filter(({ kind }) => kind === "plugins"));
  const all = [...diagnostics, ...sharedIdWarnings(items)];
  refuseMore(all.length, "fault", () => ({ path: all[0]?.path }));
  return { items, diagnostics: all, faults };
}
