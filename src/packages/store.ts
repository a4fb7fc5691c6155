import { join } from "node:path";
import { sha256 } from "../base/hash.js";
import { shortCommit } from "../base/text.js";
import type { OperatorFolders } from "../config/operator-folders.js";

// Global packages are the folders beside these. No package name can start with a dot.

/** The files of one commit, shared by every project that pins it, and never changed. */
export function snapshotFolder(folders: OperatorFolders, commit: string): string {
  return join(folders.packages, ".commits", commit);
}

/** Where a clone waits until it is accepted. */
export function incomingFolder(folders: OperatorFolders): string {
  return join(folders.packages, ".incoming");
}

/** A new place for a snapshot that someone changed, since those changes may be their work. */
export function alteredFolder(folders: OperatorFolders, commit: string): string {
  return join(folders.packages, ".altered", `${shortCommit(commit)}-${Date.now()}`);
}

/** An empty file whose presence says that kitbag itself has found `commit` in the history of that source. */
export function sightingFile(folders: OperatorFolders, source: string, commit: string): string {
  return join(folders.packages, ".seen", `${commit}-${sha256(source).slice(0, 32)}`);
}
