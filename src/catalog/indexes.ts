import { dirname, join, resolve } from "node:path";
import { listFolder } from "../base/files.js";
import { entriesAt, stringsAt, valueAt } from "../base/records.js";

/** In the order in which AIR tries them against a file's name. */
const KINDS = ["references", "plugins", "skills", "roots", "hooks", "mcp"] as const;
export type ArtifactKind = (typeof KINDS)[number];

const SKIPPED_FOLDERS = ["node_modules", "dist", "build", "coverage", "target", "vendor"];
const SCAN_DEPTH = 3;

export interface IndexEntry {
  id: string;
  file: string;
}

function jsonFilesIn(folder: string, depth = 0): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || SKIPPED_FOLDERS.includes(entry.name)) return [];
    if (entry.isDirectory()) return depth < SCAN_DEPTH ? jsonFilesIn(path, depth + 1) : [];
    return entry.isFile() && entry.name.endsWith(".json") ? [path] : [];
  });
}

function kindOf(path: string, data: unknown): ArtifactKind | undefined {
  const lastSegment = (text: string): string => (text.split(/[/\\]/).at(-1) ?? "").toLowerCase();
  const schema = valueAt(data, ["$schema"]);
  if (typeof schema === "string") {
    return KINDS.find((kind) => lastSegment(schema.replace(/[?#].*/, "")) === `${kind}.schema.json`);
  }
  const name = lastSegment(path);
  return name.endsWith(".schema.json") ? undefined : KINDS.find((kind) => name.split(/[._-]/).includes(kind));
}

function isExcluded(qualifiedId: string, patterns: string[]): boolean {
  const quote = (text: string): string => text.replace(/[^\w@/]/g, "\\$&");
  return patterns.some((pattern) => new RegExp(`^${pattern.split(/\*+/).map(quote).join("[^/]+")}$`).test(qualifiedId));
}

/** The entries of one kind in an AIR catalog's local indexes, less those that it excludes. Remote ones are not read. */
export function localEntries(manifestPath: string, kind: ArtifactKind, read: (path: string) => unknown): IndexEntry[] {
  const manifest = read(manifestPath);
  const localPaths = (key: string): string[] =>
    stringsAt(manifest, [key])
      .filter((path) => !path.includes("://"))
      .map((path) => resolve(dirname(manifestPath), path));
  const scanned = localPaths("catalogs")
    .flatMap((folder) => jsonFilesIn(folder))
    .map((file) => ({ file, data: read(file) }))
    .filter(({ file, data }) => kindOf(file, data) === kind);
  const listed = localPaths(kind).map((file) => ({ file, data: read(file) }));
  const excluded = stringsAt(manifest, ["exclude", kind]);
  return [...scanned, ...listed]
    .flatMap(({ file, data }) => entriesAt(data, []).map(([id]) => ({ id, file })))
    .filter(({ id }) => id !== "$schema" && !isExcluded(`@local/${id}`, excluded));
}
