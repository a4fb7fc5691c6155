import type { Stats } from "node:fs";
import { isExecutable, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors, pathBelow } from "../base/paths.js";
import type { Marker } from "../ownership/marker.js";
import type { WantedFiles } from "../portable/files.js";
import type { FolderContents } from "./folder-contents.js";

/** What the user has done in a delivered folder. */
export interface UserChanges {
  /** Delivered files that the user edited, where the source has not changed. */
  edited: string[];
  /** Files of the user's that stand where the source now wants something else. */
  conflicts: string[];
  /** Files and empty folders that the user added. */
  added: string[];
}

export interface Differences extends UserChanges {
  /** The hash of each file as kitbag wrote it, counting those that a killed run had already replaced. */
  written: Map<string, string>;
  /** The wanted files that are not there as wanted. */
  missing: WantedFiles;
  remove: string[];
  backUp: string[];
  /** The empty folders that a killed run has left. */
  leftEmpty: string[];
}

function foldersAbove(path: string): string[] {
  return ancestors(path, ".").slice(1, -1);
}

/** Gives the test of whether a path cannot exist beside one of `paths`, on a file system that ignores letter case. */
export function collidesWith(paths: string[]): (path: string) => boolean {
  if (paths.length === 0) return () => false;
  const files = new Set(paths.map((path) => path.toLowerCase()));
  const folders = new Set([...files].flatMap(foldersAbove));
  return (path) => {
    const lower = path.toLowerCase();
    return files.has(lower) || folders.has(lower) || foldersAbove(lower).some((folder) => files.has(folder));
  };
}

/**
 * git's `core.autocrlf` gives a committed copy CRLF line endings. That is no edit, so then the known hash counts.
 * But no shell runs such a script, so it is `broken`, and is written again.
 */
function inspect(path: string, stats: Stats, known: (string | undefined)[]): { hash: string; broken?: boolean } {
  if (!stats.isFile()) return { hash: "not a file" };
  const bytes = readBytes(path);
  const hash = sha256(bytes);
  if (known.includes(hash) || bytes.includes(0)) return { hash };
  const text = bytes.toString("latin1");
  const withLf = sha256(Buffer.from(text.replaceAll("\r\n", "\n"), "latin1"));
  return known.includes(withLf) ? { hash: withLf, broken: text.startsWith("#!") || path.endsWith(".sh") } : { hash };
}

/** A file that kitbag never wrote stays, unless it is in the way of a wanted one. */
function sortStrangers(found: Differences, strangers: string[], force: boolean): void {
  const isInTheWay = collidesWith([...found.missing.keys()]);
  for (const path of strangers) {
    if (!isInTheWay(path)) found.added.push(path);
    else if (!force) found.conflicts.push(path);
    else for (const list of [found.backUp, found.remove]) list.push(path);
  }
}

function sortEmptyFolders(found: Differences, emptyFolders: string[], ownFiles: string[]): void {
  const isOurs = collidesWith(ownFiles);
  for (const path of emptyFolders) {
    if (isOurs(path)) found.leftEmpty.push(path);
    else found.added.push(`${path}/`);
  }
}

/** With `force`, the user's edits and conflicts are to be backed up and replaced, and are not listed as kept. */
export function findDifferences(
  folder: string,
  { files, emptyFolders }: FolderContents,
  marker: Marker | undefined,
  wanted: WantedFiles,
  force: boolean,
): Differences {
  const written = new Map(Object.entries(marker?.files ?? {}));
  const incoming = new Map(Object.entries(marker?.incoming ?? {}));
  const missing = new Map(wanted);
  const lists = { edited: [], conflicts: [], added: [], remove: [], backUp: [], leftEmpty: [] };
  const found: Differences = { written, missing, ...lists };
  const strangers: string[] = [];

  for (const [path, stats] of files) {
    const want = wanted.get(path);
    if (!written.has(path) && !incoming.has(path) && !want) {
      strangers.push(path);
      continue;
    }
    const known = [written.get(path), incoming.get(path), want?.hash];
    const { hash, broken } = inspect(pathBelow(folder, path), stats, known);
    if (hash === incoming.get(path)) written.set(path, hash);
    const was = written.get(path);
    const isEdited = hash !== was && hash !== want?.hash;
    if (isEdited && !force) (was === want?.hash ? found.edited : found.conflicts).push(path);
    else if (hash === want?.hash && isExecutable(stats) === want.executable && !broken) missing.delete(path);
    else if (!want) found.remove.push(path);
    if (isEdited && force) found.backUp.push(path);
  }

  if (strangers.length > 0) sortStrangers(found, strangers, force);
  if (emptyFolders.length > 0)
    sortEmptyFolders(found, emptyFolders, [...written.keys(), ...incoming.keys(), ...wanted.keys()]);
  return found;
}
