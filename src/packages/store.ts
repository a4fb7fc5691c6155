import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder, statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { shortCommit } from "../base/text.js";
import { DAY_MS } from "../base/timers.js";
import type { OperatorFolders } from "../config/operator-folders.js";

// Global packages are the folders beside these. No package name can start with a dot.

export function commitsFolder(folders: OperatorFolders): string {
  return join(folders.packages, ".commits");
}

/** The files of one commit, shared by every project that pins it, and never changed. */
export function snapshotFolder(folders: OperatorFolders, commit: string): string {
  return join(commitsFolder(folders), commit);
}

/** Where a clone waits until it is accepted. */
function incomingFolder(folders: OperatorFolders): string {
  return join(folders.packages, ".incoming");
}

/** A new, empty folder on the store's file system. If its maker dies, a later fetch deletes it. */
export function scratchFolder(folders: OperatorFolders, purpose: string): string {
  mkdirSync(incomingFolder(folders), { recursive: true });
  return mkdtempSync(join(incomingFolder(folders), `${purpose}-`));
}

/** Deletes the scratch folders that are a day old. */
export function removeAbandoned(folders: OperatorFolders): void {
  for (const { name } of listFolder(incomingFolder(folders))) {
    const folder = join(incomingFolder(folders), name);
    const stats = statIfExists(folder);
    if (stats && Date.now() - stats.mtimeMs > DAY_MS) rmSync(folder, { recursive: true, force: true });
  }
}

/** Holds a note for each project that has used the store. */
export function usersFolder(folders: OperatorFolders): string {
  return join(folders.packages, ".projects");
}

/** A new place for a snapshot that someone changed, since those changes may be their work. */
export function alteredFolder(folders: OperatorFolders, commit: string): string {
  return join(folders.packages, ".altered", `${shortCommit(commit)}-${Date.now()}`);
}

/** An empty file whose presence says that kitbag itself has found `commit` in the history of that source. */
export function sightingFile(folders: OperatorFolders, source: string, commit: string): string {
  return join(folders.packages, ".seen", `${commit}-${sha256(source).slice(0, 32)}`);
}
