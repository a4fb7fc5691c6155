// The record does not keep the flags that `prepare` had, so they are worked out from what it delivered.
import { unlessBroken } from "../base/errors.js";
import type { ArtifactIds, Catalog, CatalogItem, ChosenArtifacts } from "../catalog/catalog.js";
import { chooseArtifacts } from "../catalog/choose.js";
import { finderOf } from "../catalog/ids.js";
import type { OwnershipRecord } from "../ownership/record.js";
import type { Selected } from "../prepare/select.js";
import type { DeliveredKind } from "../prepare/selection.js";
import type { Delivered } from "./delivered.js";
import type { Flags, Rehearsal } from "./rehearse.js";

export const LISTS = [
  { kind: "skill", list: "skills", items: "skills" },
  { kind: "hook", list: "hooks", items: "hooks" },
  { kind: "server", list: "mcpServers", items: "mcp" },
] as const;

type List = (typeof LISTS)[number];

export interface Inference {
  /** With these, `prepare` keeps the selection that is there. */
  flags: Flags;
  /** With those flags. */
  rehearsal: Rehearsal;
  /** Whether the settings, or a root that fits the repository, say what is wanted of the catalog. */
  isSaid: boolean;
}

/** What earlier runs left. */
interface Traces {
  delivered: Delivered[];
  record: OwnershipRecord;
}

type Rehearse = (flags: Flags) => Promise<Rehearsal>;

export const idsIn = (ids: ArtifactIds = {}): string[] => Object.values(ids).flat();

/** A folder that has lost its marker is known by its name alone. */
function heldItems({ selected }: Rehearsal, catalog: Catalog, delivered: Delivered[]): Set<CatalogItem> {
  const { skills, hooks, servers } = selected.selection;
  const provided = { skill: skills, hook: hooks, server: servers };
  const itemsOf = ({ kind, list, items }: List): CatalogItem[] => {
    const find = finderOf(catalog.items[items]);
    const byName = (id: string): CatalogItem | undefined =>
      selected.chosen[list].find((item) => item.id === id) ??
      (provided[kind].some((other) => other.id === id) ? undefined : find(id)[0]);
    return delivered
      .filter((part) => part.kind === kind && (part.catalog || !part.source))
      .flatMap(({ id, source }) => (source ? catalog.items[items].get(source) : byName(id)) ?? []);
  };
  return new Set(LISTS.flatMap(itemsOf));
}

function closestRoot(catalog: Catalog, held: Set<CatalogItem>, plain: ChosenArtifacts): CatalogItem | undefined {
  const distance = (chosen?: ChosenArtifacts): number => {
    if (!chosen) return Number.POSITIVE_INFINITY;
    const items = LISTS.flatMap(({ list }) => chosen[list]);
    return held.size + items.length - 2 * items.filter((item) => held.has(item)).length;
  };
  const [closest] = [...catalog.items.roots.values()]
    .filter((root) => root !== plain.root)
    .map((root) => ({
      root,
      distance: distance(unlessBroken(() => chooseArtifacts(catalog, { root: root.qualifiedId }))),
    }))
    .sort((a, b) => a.distance - b.distance);
  return closest && closest.distance < distance(plain) ? closest.root : undefined;
}

/** Whether a run would give some host a copy or an entry of the item. One that is held back or on demand gets none. */
function arrivalsOf({ plan }: Rehearsal): Record<DeliveredKind, Set<string>> {
  const hosts = plan?.hosts ?? [];
  const copies = hosts.flatMap(({ skills }) => skills.filter(({ form }) => form !== "in-place"));
  return {
    skill: new Set(copies.map(({ qualifiedId }) => qualifiedId)),
    hook: new Set(hosts.flatMap(({ hooks }) => hooks.map(({ source }) => source))),
    server: new Set(hosts.flatMap(({ servers }) => servers.map(({ source }) => source))),
  };
}

/** A plugin's member stays for as long as the plugin does, whatever `--without-skill` says. */
export function pluginsBringing({ catalog, chosen }: Selected, items: CatalogItem[]): CatalogItem[] {
  if (!catalog) return [];
  return chosen.plugins.filter(({ qualifiedId }) => {
    const members = chooseArtifacts(catalog.catalog, { select: { plugins: [qualifiedId] } });
    return LISTS.some(({ list }) => members[list].some((member) => items.includes(member)));
  });
}

async function inferSelection(
  plain: Rehearsal,
  { delivered, record }: Traces,
  rehearse: Rehearse,
): Promise<Omit<Inference, "isSaid">> {
  const opened = plain.selected.catalog;
  if (!plain.plan || !opened?.complete) return { flags: {}, rehearsal: plain };
  const { catalog } = opened;
  const held = heldItems(plain, catalog, delivered);
  if (held.size === 0 && !record.catalogDeclined) return { flags: {}, rehearsal: plain };

  const spell = (kind: keyof Catalog["items"], { id, qualifiedId }: CatalogItem): string =>
    finderOf(catalog.items[kind])(id).length === 1 ? id : qualifiedId;
  const byList = (pick: (list: List) => CatalogItem[]): ArtifactIds =>
    Object.fromEntries(LISTS.map((list) => [list.list, pick(list).map((item) => spell(list.items, item))]));
  const beyond = (chosen: ChosenArtifacts): ArtifactIds =>
    byList(({ list, items }) =>
      [...catalog.items[items].values()].filter((item) => held.has(item) && !chosen[list].includes(item)),
    );

  const closest =
    idsIn(beyond(plain.selected.chosen)).length > 0 ? closestRoot(catalog, held, plain.selected.chosen) : undefined;
  const root = closest && spell("roots", closest);
  const base = root === undefined ? plain : await rehearse({ root });
  const arrivals = arrivalsOf(base);
  const { chosen } = base.selected;
  // With nothing held, those on demand go too, or they would take the room of the others.
  const leftOut = ({ kind, list }: List): CatalogItem[] =>
    chosen[list].filter((item) => held.size === 0 || (!held.has(item) && arrivals[kind].has(item.qualifiedId)));
  const plugins = pluginsBringing(base.selected, LISTS.flatMap(leftOut)).map((item) => spell("plugins", item));
  const rest = plugins.length > 0 ? (await rehearse({ root, without: { plugins } })).selected.chosen : chosen;
  const without = { ...byList((list) => leftOut(list).filter((item) => rest[list.list].includes(item))), plugins };
  const withoutDefaults = (held.size === 0 && idsIn(without).length > 0) || undefined;
  const flags = { root, select: beyond(rest), without, withoutDefaults };
  return { flags, rehearsal: idsIn(flags.select).length + idsIn(without).length > 0 ? await rehearse(flags) : base };
}

export async function inferFlags(traces: Traces, rehearse: Rehearse): Promise<Inference> {
  const plain = await rehearse({});
  const { flags, rehearsal } = await inferSelection(plain, traces, rehearse);
  const { plan, changes } = rehearsal;
  const isSaid = plain.plan?.unasked.length === 0;
  const onDemand = new Set(plan?.hosts.flatMap((host) => host.onDemand));
  const sendsOnDemand = traces.delivered.some(({ kind, id }) => kind === "skill" && onDemand.has(id));
  const withAll = sendsOnDemand && changes.length > 0 ? await rehearse({ ...flags, all: true }) : undefined;
  return withAll && withAll.changes.length < changes.length
    ? { flags: { ...flags, all: true }, rehearsal: withAll, isSaid }
    : { flags, rehearsal, isSaid };
}
