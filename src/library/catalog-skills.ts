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
import { type RefusedSkill, type Scan, scanEntries } from "./scan.js";
import { PERSONAL_CATALOG, type Source, untrustedBoundary } from "./sources.js";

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

async function scanItems(workspace: Workspace, catalog: Catalog, source: Source, items: CatalogItem[]): Promise<Scan> {
  const cache = { key: JSON.stringify([source.folder, source.scope, items[0]?.remote]), listedAt: Date.now() };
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
  const scan = await scanEntries(workspace, source, { entries, deliveredCopies: [], diagnostics: [] }, cache);
  return { ...scan, refused: [...refused, ...scan.refused] };
}

/** Reads a catalog's skills: one scan for its local ones, and one for each remote's. */
export async function scanCatalog(workspace: Workspace, opened: OpenCatalog): Promise<Scan[]> {
  const { catalog } = opened;
  const scans: Scan[] = [];
  for (const items of groupBy(catalog.items.skills.values(), (item) =>
    JSON.stringify([item.scope, item.remote]),
  ).values())
    scans.push(await scanItems(workspace, catalog, sourceOf(opened, items[0]), items));
  return scans;
}
