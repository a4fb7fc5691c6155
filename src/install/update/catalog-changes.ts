import type { AuditFinding } from "../../audit/types.js";
import { itemHolding } from "../../authoring/audit-library.js";
import { mergeTargets, skillTargets } from "../../authoring/audit-targets.js";
import { asWarning, type Diagnostic, warning } from "../../base/diagnostics.js";
import { isInside, realLocation } from "../../base/paths.js";
import { groupBy, stringsAt } from "../../base/records.js";
import { type Catalog, KINDS } from "../../catalog/catalog.js";
import { ID_LISTS, NOUNS } from "../../catalog/kinds.js";
import { partReader } from "../../library/catalog-parts.js";
import { scanCatalog } from "../../library/catalog-skills.js";
import { readCatalog } from "../../library/catalogs.js";
import { type CatalogRemote, type Opening, openRemote } from "../../library/catalogs-remote.js";
import type { ResolvedLibrary } from "../../library/resolve.js";
import type { ScannedSkill } from "../../library/scan.js";
import type { Source } from "../../library/sources.js";
import type { Hook, Server } from "../../portable/artifact.js";
import { auditArrival } from "../audit-package.js";
import type { Version } from "./updatable.js";

function membershipsOf({ items }: Catalog): Version["memberships"] {
  const pairs = (["roots", "plugins"] as const).flatMap((kind) =>
    [...items[kind].values()].flatMap(({ qualifiedId, entry }) =>
      Object.entries(ID_LISTS[kind]).flatMap(([field, listed]) =>
        stringsAt(entry, [field]).map((id) => ({
          owner: `The ${NOUNS[kind]} ${qualifiedId}`,
          member: `${NOUNS[listed]} ${id}`,
        })),
      ),
    ),
  );
  return new Map(pairs.map((pair) => [JSON.stringify(pair), pair]));
}

/** Audits what a catalog takes from the remote whose files are in `root`. */
function auditRemote(
  library: ResolvedLibrary,
  { items }: Catalog,
  { name, root, skills }: { name: string; root: string; skills: ScannedSkill[] },
): Promise<AuditFinding[]> {
  const targets = mergeTargets([
    ...skills.flatMap((skill) => skillTargets(skill)),
    ...KINDS.flatMap((kind) =>
      [...items[kind].values()].flatMap((item) => itemHolding(kind, item).gather().targets ?? []),
    ),
  ]).filter(({ path }) => isInside(root, path));
  const scopes = new Set(skills.map(({ source }) => source.scope));
  const replaces = (source: Source): boolean => Boolean(source.catalog) && scopes.has(source.scope);
  return auditArrival(library, { name, root, skills, replaces }, targets);
}

/**
 * A whole catalog as it is with one commit of one remote, with its ids qualified. All of it is read, because a local
 * skill can take a remote's reference, and a local root its hook.
 */
export async function readCatalogVersion(opening: Opening, remote: CatalogRemote, checkout: string): Promise<Version> {
  const { workspace, place, trust } = opening;
  const folder = realLocation(checkout);
  const byName = new Map<string, CatalogRemote>([[remote.name, { ...remote, folder, diagnostics: [] }]]);
  const catalog = await readCatalog(opening, (source) => openRemote(opening, source), byName);
  const remotes = [...byName.values()];
  const opened = { place, catalog, remotes, requests: [], complete: true, diagnostics: [] };
  const scans = await scanCatalog(workspace, opened);
  const reader = partReader(workspace, opened, trust);
  const hooks = [...catalog.items.hooks.values()].map(reader.hook);
  const servers = [...catalog.items.mcp.values()].map(reader.server);
  const qualified = <Part extends Hook | Server>({ part }: { part?: Part }): Part[] =>
    part ? [{ ...part, id: part.source }] : [];

  const faults = [catalog, ...remotes, ...scans.flatMap(({ refused }) => refused), ...hooks, ...servers];
  const shown = (text: string): string => text.replaceAll(folder, remote.name);
  return {
    skills: scans.flatMap(({ source, skills }) =>
      skills.map((skill) => ({ ...skill, id: `@${source.scope}/${skill.id}` })),
    ),
    hooks: hooks.flatMap(qualified),
    servers: servers.flatMap(qualified),
    notCarried: [],
    memberships: membershipsOf(catalog),
    audit: (library) =>
      auditRemote(library, catalog, { name: remote.name, root: folder, skills: scans.flatMap(({ skills }) => skills) }),
    diagnostics: faults
      .flatMap(({ diagnostics }) => diagnostics)
      .map((fault) => ({ ...asWarning(fault), message: shown(fault.message), path: fault.path && shown(fault.path) })),
  };
}

/** A hook that has not changed can still start to run, once a root or a plugin lists it. */
export function membershipWarnings(before: Version, after: Version): Diagnostic[] {
  const onlyIn = (version: Version, other: Version, verb: string): Diagnostic[] => {
    const pairs = [...(version.memberships ?? [])].flatMap(([key, pair]) =>
      other.memberships?.has(key) ? [] : [pair],
    );
    return [...groupBy(pairs, ({ owner }) => owner)].map(([owner, group]) =>
      warning("DEFAULTS_CHANGED", `${owner} ${verb} ${group.map(({ member }) => member).join(", ")}`),
    );
  };
  return [...onlyIn(after, before, "now brings"), ...onlyIn(before, after, "no longer brings")];
}
