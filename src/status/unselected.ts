import { stringsAt } from "../base/records.js";
import type { ArtifactIds, CatalogItem } from "../catalog/catalog.js";
import type { Delivery } from "../doctor/delivery.js";

const LISTS = [
  { list: "hooks", kind: "hooks", onRoot: "default_hooks", onPlugin: "hooks" },
  { list: "mcpServers", kind: "mcp", onRoot: "default_mcp_servers", onPlugin: "mcp_servers" },
] as const;

/**
 * The hooks and servers of the repository's own catalog that nothing speaks of: no root, plugin, flag or setting. Unlike
 * a skill, such a part reaches no host at all.
 */
export function unselectedParts({ inference }: Delivery): Pick<ArtifactIds, "hooks" | "mcpServers"> {
  const { catalog: opened, library } = inference?.rehearsal.selected ?? {};
  if (!library || opened?.place.owner !== "repository") return {};
  const { items } = opened.catalog;
  const settings = library.workspace.declared.project;
  const heldBy = (owners: Map<string, CatalogItem>, field: string): string[] =>
    [...owners.values()].flatMap(({ entry }) => stringsAt(entry, [field]));
  const lists = LISTS.map(({ list, kind, onRoot, onPlugin }) => {
    const selected = settings[`select.${list}`];
    // An empty list says that none is wanted.
    if (selected?.length === 0) return [list, []];
    const spokenOf = new Set([
      ...heldBy(items.roots, onRoot),
      ...heldBy(items.plugins, onPlugin),
      ...(inference?.flags.select?.[list] ?? []),
      ...(selected ?? []),
      ...(settings[`without.${list}`] ?? []),
    ]);
    const isLeft = ({ id, qualifiedId, remote }: CatalogItem): boolean =>
      !remote && !spokenOf.has(id) && !spokenOf.has(qualifiedId);
    return [list, [...items[kind].values()].filter(isLeft).map(({ id }) => id)];
  });
  return Object.fromEntries(lists);
}
