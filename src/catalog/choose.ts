import { UserError } from "../base/errors.js";
import { stringsAt } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { ArtifactIds, ArtifactKind, Catalog, CatalogItem, ChosenArtifacts, SelectionRequest } from "./catalog.js";
import { finderOf, listIds, sharedShortIds, suggestIds } from "./ids.js";
import { NOUNS } from "./kinds.js";

/** For each list of a request: its kind, and the fields that hold such ids on a root and on a plugin. */
const LISTS = {
  skills: { kind: "skills", onRoot: "default_skills", onPlugin: "skills" },
  mcpServers: { kind: "mcp", onRoot: "default_mcp_servers", onPlugin: "mcp_servers" },
  hooks: { kind: "hooks", onRoot: "default_hooks", onPlugin: "hooks" },
  plugins: { kind: "plugins", onRoot: "default_plugins", onPlugin: "plugins" },
} as const;

function listedBy(catalog: Catalog, owners: CatalogItem[], field: string, kind: ArtifactKind): CatalogItem[] {
  return owners.flatMap(({ entry }) => stringsAt(entry, [field])).flatMap((id) => catalog.items[kind].get(id) ?? []);
}

function unknown(catalog: Catalog, kind: ArtifactKind, typed: string): UserError {
  const items = catalog.items[kind];
  const known = [...items.values()].map(({ id }) => id);
  const hint =
    suggestIds(typed, items) ??
    (known.length > 0 ? `The catalog has ${nameSome(known, 12)}.` : `The catalog has no ${NOUNS[kind]}s.`);
  // Callers of AIR match on the words about a root.
  return kind === "roots"
    ? new UserError("ROOT_NOT_FOUND", `Root "${typed}" not found in the catalog`, { hint })
    : new UserError("ID_UNKNOWN", `Unknown ${NOUNS[kind]} ID "${typed}"`, { hint });
}

/** The items that ids as typed name. Throws for one that is unknown or ambiguous. */
export function itemsNamed(catalog: Catalog, kind: ArtifactKind, ids: string[] = []): CatalogItem[] {
  const find = finderOf(catalog.items[kind]);
  return ids.flatMap((typed) => {
    const matches = find(typed);
    if (matches.length === 1) return matches;
    if (matches.length === 0) throw unknown(catalog, kind, typed);
    throw new UserError("ID_AMBIGUOUS", `The ${NOUNS[kind]} "${typed}" is ambiguous between ${listIds(matches)}`, {
      hint: "Write the qualified id.",
    });
  });
}

function onceEach(kind: ArtifactKind, items: CatalogItem[]): CatalogItem[] {
  const distinct = [...new Set(items)];
  const [clash] = sharedShortIds(distinct);
  if (!clash) return distinct;
  throw new UserError("ID_CLASH", `Selected ${NOUNS[kind]}s share the name "${clash[0].id}": ${listIds(clash)}`, {
    hint: 'Select only one of them, or drop the others with "exclude" in air.json.',
  });
}

/** The root's defaults, plus what is selected, less what is removed; then the members of the plugins that remain. */
export function chooseArtifacts(catalog: Catalog, request: SelectionRequest, detected?: CatalogItem): ChosenArtifacts {
  const roots = request.root === undefined ? [detected ?? []].flat() : itemsNamed(catalog, "roots", [request.root]);
  const subagentRoots =
    request.subagentMerge === false ? [] : listedBy(catalog, roots, "default_subagent_roots", "roots");

  function choose(list: keyof ArtifactIds, plugins: CatalogItem[]): CatalogItem[] {
    const { kind, onRoot, onPlugin } = LISTS[list];
    const defaults = request.withoutDefaults ? [] : listedBy(catalog, [...roots, ...subagentRoots], onRoot, kind);
    const added = itemsNamed(catalog, kind, request.select?.[list]);
    const removed = new Set(itemsNamed(catalog, kind, request.without?.[list]));
    const direct = [...defaults, ...added].filter((item) => !removed.has(item));
    return onceEach(kind, [...direct, ...listedBy(catalog, plugins, onPlugin, kind)]);
  }

  const plugins = choose("plugins", []);
  return {
    root: roots[0],
    subagentRoots,
    plugins,
    skills: choose("skills", plugins),
    mcpServers: choose("mcpServers", plugins),
    hooks: choose("hooks", plugins),
  };
}

/** The references that a skill or hook declares, each once. One whose file is missing has no `body`. */
export function referencesOf(catalog: Catalog, item: CatalogItem): CatalogItem[] {
  return [...new Set(listedBy(catalog, [item], "references", "references"))];
}
