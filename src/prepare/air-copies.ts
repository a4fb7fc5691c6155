// Tells the folders that the AIR CLI copied from a catalog from those that only look like them.
import { basename, join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists, readBytes, statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { isInside, realLocation } from "../base/paths.js";
import type { Catalog, CatalogItem } from "../catalog/catalog.js";
import { referencesOf } from "../catalog/choose.js";
import type { Workspace } from "../config/workspace.js";
import { HOSTS } from "../hosts/hosts.js";
import { readAirManifest } from "../ownership/air-manifest.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { readContents } from "./folder-contents.js";

export interface AirCopy {
  /** The files that the catalog can give again, with their hashes. */
  same: Record<string, string>;
  others: string[];
}

/** Gives the test of whether a folder is, holds or lies in the source of anything in the catalog. */
export function holdsSource({ items }: Catalog): (folder: string) => boolean {
  let sources: string[] | undefined;
  return (folder) => {
    sources ??= Object.values(items).flatMap((kind) =>
      [...kind.values()].flatMap(({ body }) => (body && unlessBroken(() => realLocation(body))) ?? []),
    );
    const real = realLocation(folder);
    return sources.some((source) => isInside(real, source) || isInside(source, real));
  };
}

function isCopyOf(copy: string, source: string): boolean {
  if (!lstatIfExists(copy)?.isFile() || !statIfExists(source)?.isFile()) return false;
  return realLocation(copy) !== realLocation(source) && readBytes(copy).equals(readBytes(source));
}

/** Undefined unless `folder` is a real folder that kitbag has not marked. */
export function compareWithCatalog(catalog: Catalog, item: CatalogItem, folder: string): AirCopy | undefined {
  if (!lstatIfExists(folder)?.isDirectory() || lstatIfExists(join(folder, MARKER_FILE))) return undefined;
  const references = referencesOf(catalog, item).flatMap(({ body }) => body ?? []);
  const sourcesOf = (path: string): string[] => [
    ...(item.body ? [join(item.body, path)] : []),
    ...references.filter((file) => path === `references/${basename(file)}`),
  ];
  const paths = [...readContents(folder).files.keys()];
  const same = paths.filter((path) => sourcesOf(path).some((source) => isCopyOf(join(folder, path), source)));
  return {
    same: Object.fromEntries(same.map((path) => [path, sha256(readBytes(join(folder, path)))])),
    others: paths.filter((path) => !same.includes(path)),
  };
}

/** The project's skill folders that AIR lists and that hold nothing but a catalog's skill. They are no sources. */
export function skillsCopiedByAir(workspace: Workspace, catalog: Catalog): string[] {
  const { root } = workspace.project;
  const manifest = readAirManifest(workspace);
  if (!manifest) return [];
  const parents = HOSTS.flatMap(({ id, skills }) => ((manifest.adapter ?? id) === id && skills.airFolder) || []);
  const isSource = holdsSource(catalog);
  return [...catalog.items.skills.values()]
    .filter(({ id }) => manifest.skills.includes(id))
    .flatMap((item) =>
      parents
        .map((parent) => join(root, parent, item.id))
        .filter((folder) => compareWithCatalog(catalog, item, folder)?.others.length === 0 && !isSource(folder)),
    );
}
