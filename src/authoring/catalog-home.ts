import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { lstatIfExists, statIfExists } from "../base/files.js";
import { isInside } from "../base/paths.js";
import type { ArtifactKind, Catalog } from "../catalog/catalog.js";
import type { FoundIndexes } from "../catalog/find-indexes.js";
import { MANIFEST_FILE } from "../catalog/kinds.js";
import { type CatalogPlace, catalogPlaces } from "../catalog/locate.js";
import { refuseHomeAsProject, type Workspace } from "../config/workspace.js";

/** The catalog that a new artifact goes into. */
export interface CatalogHome {
  /** Its sources include `source`, which may not exist yet. */
  place: CatalogPlace;
  /** The manifest or folder to write in. */
  source: string;
  diagnostics: Diagnostic[];
}

/** The catalog in use, or where its manifest is to be made. Unlike elsewhere, `--config` may name a new file. */
export function catalogHome(workspace: Workspace, global: boolean): CatalogHome {
  const { flag } = workspace.namedCatalog;
  if (flag?.endsWith(".json")) return { place: { owner: "named", sources: [flag] }, source: flag, diagnostics: [] };

  const { project, personal, diagnostics } = catalogPlaces(global ? { ...workspace, namedCatalog: {} } : workspace);
  const place = (global ? personal : project) ?? { owner: global ? "personal" : "repository", sources: [] };
  const source = place.sources.find((path) => !path.includes("://"));
  if (source !== undefined) return { place, source, diagnostics };
  if (place.owner !== "repository" && place.sources.length > 0) {
    throw new UserError("CATALOG_REMOTE", "Your own catalog has only remote sources, which kitbag does not edit", {
      path: workspace.folders.settingsFile,
      hint: 'Add a local air.json to "catalogs", or pass --config.',
    });
  }
  if (!global) refuseHomeAsProject(workspace);
  const manifest = join(global ? join(workspace.folders.home, ".air") : workspace.project.root, MANIFEST_FILE);
  return { place: { ...place, sources: [manifest, ...place.sources] }, source: manifest, diagnostics };
}

export function folderOf({ source }: CatalogHome): string {
  return statIfExists(source)?.isDirectory() ? source : dirname(source);
}

/** The catalog's own index of a kind, else one that it shares with others, else a path where nothing is yet. */
export function indexFor(home: CatalogHome, kind: ArtifactKind, found: FoundIndexes): string {
  const folder = folderOf(home);
  const listed = [...found.indexes, ...found.missing]
    .filter((index) => index.kind === kind)
    .map(({ place }) => place.path);
  const existing = listed.find((path) => isInside(folder, path)) ?? listed[0];
  if (existing !== undefined) return existing;

  const top = found.folders.find(({ path }) => isInside(folder, path))?.path ?? folder;
  const parent = kind === "mcp" || kind === "roots" ? top : join(top, kind);
  // A file of the usual name that the catalog does not read is another tool's.
  const names = [`${kind}.json`, `air-${kind}.json`].map((name) => join(parent, name));
  const free = names.find((path) => !lstatIfExists(path));
  if (free !== undefined) return free;
  throw new UserError("INDEX_UNLISTED", `This file is where a new index would go, and the catalog does not list it`, {
    path: names[0],
    hint: `List it under "${kind}" in ${MANIFEST_FILE}, or move it away.`,
  });
}

/** The folder of the index's last body, else a folder named for the kind. */
export function bodiesFolderFor(catalog: Catalog, kind: ArtifactKind, index: string): string {
  const folder = dirname(index);
  const sibling = [...catalog.items[kind].values()].findLast(
    (item) => item.index === index && item.body !== undefined && !item.remote && isInside(folder, dirname(item.body)),
  );
  if (sibling?.body !== undefined) return dirname(sibling.body);
  return basename(folder) === kind ? folder : join(folder, kind);
}
