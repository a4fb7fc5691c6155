import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { lstatIfExists, readTextIfExists, refuseLinkOutside, statIfExists } from "../base/files.js";
import { setJsonValue } from "../base/jsonc-edit.js";
import { portableRelative, realLocation } from "../base/paths.js";
import { stringsAt } from "../base/records.js";
import { shorten, slugify } from "../base/text.js";
import type { ArtifactKind, Catalog } from "../catalog/catalog.js";
import { type FoundIndexes, findLocalIndexes } from "../catalog/find-indexes.js";
import { NOUNS } from "../catalog/kinds.js";
import type { Workspace } from "../config/workspace.js";
import type { Write } from "./all-or-nothing.js";
import { bodiesFolderFor, type CatalogHome, folderOf, indexFor } from "./catalog-home.js";
import type { NewArtifactOptions } from "./new-types.js";
import { jsonText, type Scaffold } from "./scaffolds.js";
import { MOST_DESCRIPTION_CHARACTERS } from "./schema-check.js";

export interface Registration {
  workspace: Workspace;
  home: CatalogHome;
  /** Nothing is read or written outside it. */
  boundary?: string;
  write: Write;
}

export interface NewEntry {
  kind: ArtifactKind;
  id: string;
  scaffold: Scaffold;
}

function pathFrom(file: string, to: string): string {
  const path = portableRelative(dirname(file), to);
  return path.startsWith("../") ? path : `./${path}`;
}

function writeWithin({ boundary, write }: Registration, path: string, text: string): void {
  if (boundary !== undefined) refuseLinkOutside(boundary, path);
  write(path, text);
}

export function startManifestIfMissing(registration: Registration): void {
  const { source } = registration.home;
  if (statIfExists(source) || !source.endsWith(".json")) return;
  const name = slugify(basename(dirname(source)).replace(/[^\w]/g, " ")).slice(0, 100) || "catalog";
  writeWithin(registration, source, jsonText({ name }));
}

/** Letter case aside, since two such folders are one on many disks. An id that is excluded is taken too. */
function refuseTakenId({ indexes }: FoundIndexes, kind: ArtifactKind, id: string): void {
  for (const { file } of indexes.filter((index) => index.kind === kind)) {
    const taken = Object.keys(file.data).find((key) => key.toLowerCase() === id.toLowerCase());
    if (taken === undefined) continue;
    throw new UserError("ID_EXISTS", `The catalog has the ${NOUNS[kind]} "${taken}" already`, {
      ...file.at(taken),
      hint: "Edit it, or choose another id.",
    });
  }
}

/** Lists the index in the manifest, unless a scan finds it: AIR would take it twice, and call each id a duplicate. */
async function listIndex(registration: Registration, kind: ArtifactKind, index: string): Promise<void> {
  const { home, boundary } = registration;
  const { indexes, manifests } = await findLocalIndexes({ sources: home.place.sources, boundary });
  if (indexes.some(({ file }) => file.path === index)) return;
  const manifest = manifests.find(({ file }) => dirname(file.path) === folderOf(home))?.file;
  if (!manifest) {
    throw new UserError("INDEX_UNLISTED", `The catalog would not read a new index at ${index}`, {
      path: home.source,
      hint: "Name a catalog's air.json with --config.",
    });
  }
  const list = [...stringsAt(manifest.data, [kind]), pathFrom(manifest.path, index)];
  writeWithin(
    registration,
    manifest.path,
    setJsonValue(readTextIfExists(manifest.path) ?? "", [kind], list, manifest.path),
  );
}

/** Writes the body, then its entry, then the index's line in the manifest: a run that is killed leaves nothing dangling. */
export async function register(
  registration: Registration,
  catalog: Catalog,
  { kind, id, scaffold }: NewEntry,
  options: NewArtifactOptions,
): Promise<{ path: string; index: string }> {
  const { workspace, home, boundary } = registration;
  const found = await findLocalIndexes({ sources: home.place.sources, boundary });
  refuseTakenId(found, kind, id);
  const index = indexFor(home, kind, found);
  const folder =
    options.dir === undefined ? bodiesFolderFor(catalog, kind, index) : resolve(workspace.cwd, options.dir);
  const body = join(folder, scaffold.body?.name ?? id);
  if (scaffold.body && lstatIfExists(body)) {
    throw new UserError("BODY_EXISTS", "This exists already, and the catalog does not list it under that id", {
      path: body,
      hint: `Choose another id, or add an entry for it to ${index}.`,
    });
  }

  const files = Object.entries(scaffold.body?.files ?? {}).map(([name, text]) => ({ path: join(body, name), text }));
  for (const { path, text } of files) writeWithin(registration, path, text);
  const entry = {
    description: shorten(options.description?.trim() || scaffold.description, MOST_DESCRIPTION_CHARACTERS),
    ...scaffold.fields({ path: pathFrom(index, body), body: realLocation(body), projectRoot: workspace.project.root }),
    default_in_roots: options.roots,
  };
  writeWithin(registration, index, setJsonValue(readTextIfExists(index) ?? "", [id], entry, index));
  await listIndex(registration, kind, index);
  return { path: files[0]?.path ?? index, index };
}
