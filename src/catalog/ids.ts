import { didYouMean } from "../base/nearest.js";
import { groupBy } from "../base/records.js";
import type { CatalogItem } from "./catalog.js";

export const LOCAL_SCOPE = "local";

export function qualify(scope: string, id: string): string {
  return `@${scope}/${id}`;
}

export function shortId(qualifiedId: string): string {
  return qualifiedId.slice(qualifiedId.lastIndexOf("/") + 1);
}

/** Wider than AIR's schema, which resolving does not enforce. An id names a folder, so it must be safe as one. */
export function isUsableId(id: string): boolean {
  return /^[^\s.]/u.test(id) && id.length <= 200 && !/[/\\\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u.test(id);
}

/** Gives what an id as written may mean: nothing, one item, or several when it is ambiguous. */
export type Finder = (written: string, fromScope?: string) => CatalogItem[];

export function finderOf(items: Map<string, CatalogItem>): Finder {
  let byShortId: Map<string, CatalogItem[]> | undefined;
  return (written, fromScope) => {
    const exact = items.get(written) ?? (fromScope ? items.get(qualify(fromScope, written)) : undefined);
    if (exact) return [exact];
    byShortId ??= groupBy(items.values(), ({ id }) => id);
    return byShortId.get(written) ?? [];
  };
}

/** The groups of items that have one short id between them. */
export function sharedShortIds(items: Iterable<CatalogItem>): [CatalogItem, ...CatalogItem[]][] {
  return [...groupBy(items, ({ id }) => id).values()].filter((group) => group.length > 1);
}

export function listIds(items: CatalogItem[]): string {
  return items.map(({ qualifiedId }) => qualifiedId).join(", ");
}

export function suggestIds(written: string, items: Map<string, CatalogItem>): string | undefined {
  return didYouMean(written, written.startsWith("@") ? items.keys() : [...items.values()].map(({ id }) => id));
}
