import { toDiagnostic } from "../base/errors.js";
import { realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { Catalog, CatalogItem } from "../catalog/catalog.js";
import { referencesOf } from "../catalog/choose.js";
import type { Workspace } from "../config/workspace.js";
import type { SkillEntry } from "../skill/entry.js";
import type { Boundary } from "../skill/links.js";
import { listedEntry } from "../skill/listed-skill.js";
import type { OpenCatalog } from "./catalogs.js";
import type { PackageOrigin } from "./digest.js";
import { type Listing, scanListing } from "./listing.js";
import type { RefusedSkill, Scan } from "./scan.js";
import { type Check, openSlot, withChecks } from "./source-index.js";
import { PERSONAL_CATALOG } from "./source-labels.js";
import { indexDiscovery } from "./source-update.js";
import { type Source, untrustedBoundary } from "./sources.js";

function packageOf({ place, remotes }: OpenCatalog, { remote, boundary }: CatalogItem): PackageOrigin | undefined {
  if (!remote) return undefined;
  const name = `${remote.owner}/${remote.repository}`;
  const commit = remotes.find(({ folder }) => folder && boundary && realLocation(folder) === boundary)?.pin?.commit;
  return { name, url: `https://github.com/${name}`, commit, global: place.owner === "personal" };
}

function sourceOf(opened: OpenCatalog, item: CatalogItem): Source {
  const { owner, sources } = opened.place;
  return {
    layer: item.remote ? "package" : owner === "repository" ? "repository" : "operator",
    scope: item.scope,
    folder: sources[0] ?? item.index,
    label: owner === "personal" ? PERSONAL_CATALOG : "",
    layout: "folder",
    package: packageOf(opened, item),
    catalog: true,
  };
}

function boundaryOf({ boundary, remote }: CatalogItem): Boundary | undefined {
  if (!boundary) return undefined;
  if (!remote) return untrustedBoundary(boundary);
  return { folder: boundary, name: "its repository", hint: "A remote catalog can offer only its own files." };
}

function entryOf({ settings }: Workspace, catalog: Catalog, item: CatalogItem, folder: string): SkillEntry {
  const { description } = item.entry;
  const references = referencesOf(catalog, item).flatMap((reference) =>
    reference.body ? [{ id: reference.qualifiedId, file: reference.body, boundary: boundaryOf(reference) }] : [],
  );
  const listed = {
    id: item.id,
    folder,
    description: typeof description === "string" ? description : undefined,
    references,
    boundary: boundaryOf(item),
  };
  return listedEntry(listed, settings["limits.bundleFiles"]);
}

async function listItems(
  workspace: Workspace,
  opened: OpenCatalog,
  items: [CatalogItem, ...CatalogItem[]],
  check: Check,
): Promise<Listing> {
  const { catalog } = opened;
  const source = sourceOf(opened, items[0]);
  const listedAt = Date.now();
  const entries: SkillEntry[] = [];
  const refused: RefusedSkill[] = [];
  for (const item of items) {
    if (!item.body) {
      // The catalog has said why.
      refused.push({ id: item.id, path: item.index, source, diagnostics: [] });
      continue;
    }
    try {
      entries.push(entryOf(workspace, catalog, item, item.body));
    } catch (error) {
      const fault = toDiagnostic(error, item.body);
      const diagnostics = [{ ...fault, message: `Skill ${item.qualifiedId} was refused. ${fault.message}` }];
      refused.push({ id: item.id, path: item.body, source, diagnostics });
    }
  }
  const slot = openSlot(workspace, [source.folder, source.scope, items[0].remote], check);
  const found = { entries, deliveredCopies: [], watched: [], diagnostics: [] };
  const { rows, searched } = await indexDiscovery(workspace, slot, found, listedAt);
  return { source, rows, searched, refused, diagnostics: [] };
}

/** Lists a catalog's skills: one listing for its local ones, and one for each remote's. */
export async function listCatalog(workspace: Workspace, opened: OpenCatalog, check: Check): Promise<Listing[]> {
  const groups = groupBy(opened.catalog.items.skills.values(), (item) => JSON.stringify([item.scope, item.remote]));
  const listings: Listing[] = [];
  for (const items of groups.values()) listings.push(await listItems(workspace, opened, items, check));
  return listings;
}

export function scanCatalog(workspace: Workspace, opened: OpenCatalog): Promise<Scan[]> {
  return withChecks(async (check) => (await listCatalog(workspace, opened, check)).map((one) => scanListing(one)));
}
