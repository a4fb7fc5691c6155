import { basename, dirname, join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { type ArtifactKind, type CatalogInput, KINDS } from "./catalog.js";
import { type Exclusion, fitsPattern, readExclusions } from "./exclude.js";
import { qualify, shortId } from "./ids.js";
import { isStringList, type JsonFile, readJsonFile } from "./json-file.js";
import { MANIFEST_FILE } from "./kinds.js";
import { type Place, type Places, placesOf, scopeOf, type Where } from "./places.js";
import { indexKindOf, scanFolder } from "./scan.js";

const CREATE_IT = "Create it, or take it off the list.";

export interface Index {
  kind: ArtifactKind;
  file: JsonFile;
  place: Place;
}

export interface FoundIndexes {
  manifests: { file: JsonFile; place: Place }[];
  /** In load order, each once. */
  indexes: Index[];
  exclusions: Exclusion[];
  /** The folders that were scanned. */
  folders: Place[];
  /** The indexes that are listed, and not there yet. */
  missing: Omit<Index, "file">[];
  /** Whether an id or pattern may name something in a source that was left out, which has been reported already. */
  mayBeUnread(kind: ArtifactKind, written: string): boolean;
}

/** Told by its content, since a manifest may have any name. In an index, each value is an object. */
export function isManifest({ path, data }: JsonFile): boolean {
  const hasList = ["catalogs", "extensions", ...KINDS].some((key) => Array.isArray(data[key]));
  return hasList || typeof data.name === "string" || basename(path) === MANIFEST_FILE;
}

function pathsIn(manifest: JsonFile, key: string): { written: string; where: Where }[] {
  const paths = manifest.data[key] ?? [];
  if (isStringList(paths)) return paths.map((written, index) => ({ written, where: () => manifest.at(key, index) }));
  throw new UserError("MANIFEST_INVALID", `"${key}" must be a list of paths`, {
    ...manifest.at(key),
    hint: `Write it as "${key}": ["./${key === "catalogs" ? "folder" : `${key}.json`}"].`,
  });
}

/** Reads the manifests among `sources`, and every index that they list or that a scan finds. */
export async function findIndexes(
  { sources, boundary }: Pick<CatalogInput, "sources" | "boundary">,
  places: Places,
  diagnostics: Diagnostic[],
): Promise<FoundIndexes> {
  const found: Omit<FoundIndexes, "mayBeUnread"> = {
    manifests: [],
    indexes: [],
    exclusions: [],
    folders: [],
    missing: [],
  };
  const unread: { scope: string; kind?: ArtifactKind }[] = [];
  const seen = new Set<string>();

  function isNew(role: string, { path, remote }: Place): boolean {
    const key = JSON.stringify([role, scopeOf(remote), realLocation(path)]);
    return !seen.has(key) && Boolean(seen.add(key));
  }

  async function reach(written: string, from: Place, where: Where, kind?: ArtifactKind): Promise<Place | undefined> {
    const place = await places.find(written, from, where);
    if (place.path !== undefined && places.admits(place, written, where)) return place;
    unread.push({ scope: scopeOf(place.remote), kind });
    return undefined;
  }

  async function addFolder(folder: Place): Promise<void> {
    if (!isNew("folder", folder)) return;
    found.folders.push(folder);
    for (const { kind, file } of await scanFolder(folder.path, diagnostics)) {
      const place = { ...folder, path: file.path };
      if (isNew(kind, place)) found.indexes.push({ kind, file, place });
    }
  }

  async function addListedFolder(written: string, from: Place, where: Where): Promise<void> {
    const folder = await reach(written, from, where);
    if (!folder) return;
    const stats = statIfExists(folder.path);
    if (stats?.isDirectory()) return addFolder(folder);
    const hint = stats ? "Name its folder, or list an index under its kind." : CREATE_IT;
    const message = `The catalog folder ${written} ${stats ? "is a file" : "does not exist"}, so it counts as empty`;
    diagnostics.push(warning("INDEX_MISSING", message, { ...where(), hint }));
  }

  async function addListedIndex(kind: ArtifactKind, written: string, from: Place, where: Where): Promise<void> {
    const place = await reach(written, from, where, kind);
    if (!place || !isNew(kind, place)) return;
    if (statIfExists(place.path)?.isDirectory()) {
      throw new UserError("MANIFEST_INVALID", `"${kind}" lists ${written}, which is a folder and not an index file`, {
        ...where(),
        hint: 'Name the JSON file, or list the folder under "catalogs".',
      });
    }
    const file = readJsonFile(place.path);
    if (file) found.indexes.push({ kind, file, place });
    else {
      found.missing.push({ kind, place });
      const message = `The index ${written} does not exist, so it counts as empty`;
      diagnostics.push(warning("INDEX_MISSING", message, { ...where(), hint: CREATE_IT }));
    }
  }

  async function addManifest(place: Place): Promise<void> {
    if (!isNew("manifest", place)) return;
    const file = readJsonFile(place.path);
    if (!file) {
      throw new UserError("CATALOG_MISSING", "There is no catalog at this path", {
        path: place.path,
        hint: `Name an ${MANIFEST_FILE}, or a folder of indexes.`,
      });
    }
    // Read as a manifest, an index that was named by itself would be an empty catalog.
    const ownKind = isManifest(file) ? undefined : indexKindOf(file.path, file.data.$schema);
    if (ownKind) return addListedIndex(ownKind, place.path, place, () => undefined);
    found.manifests.push({ file, place });
    found.exclusions = found.exclusions.concat(readExclusions(file));
    const protocol = (["ssh", "https"] as const).find((name) => name === file.data.gitProtocol) ?? place.protocol;
    const from = { ...place, path: dirname(place.path), protocol };
    for (const { written, where } of pathsIn(file, "catalogs")) await addListedFolder(written, from, where);
    for (const kind of KINDS) {
      for (const { written, where } of pathsIn(file, kind)) await addListedIndex(kind, written, from, where);
    }
  }

  const nowhere: Where = () => undefined;
  for (const source of sources) {
    const place = await reach(source, { path: "", boundary }, nowhere);
    if (!place) continue;
    if (!statIfExists(place.path)?.isDirectory()) await addManifest(place);
    else if (!statIfExists(join(place.path, MANIFEST_FILE))) await addFolder(place);
    else {
      const manifest = await reach(MANIFEST_FILE, place, nowhere);
      if (manifest) await addManifest(manifest);
    }
  }

  const mayBeUnread = (wanted: ArtifactKind, written: string): boolean =>
    unread.some(
      ({ scope, kind = wanted }) =>
        kind === wanted && (!written.startsWith("@") || fitsPattern(written, qualify(scope, shortId(written)))),
    );
  return { ...found, mayBeUnread };
}

/** What the sources hold on this machine's own folders: no remote is read, and no fault short of a fatal one is told. */
export function findLocalIndexes(input: Pick<CatalogInput, "sources" | "boundary">): Promise<FoundIndexes> {
  const withoutRemotes = placesOf(async () => undefined, []);
  return findIndexes(input, withoutRemotes, []);
}
