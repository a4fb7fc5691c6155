import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lstatIfExists } from "../base/files.js";
import { ancestors } from "../base/paths.js";
import { removeIfEmpty } from "../base/write.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { ENTRY_FILES, type FolderChange } from "./compare-folder.js";
import type { CopyQueue } from "./copy-queue.js";
import { ABSENT } from "./folder-contents.js";
import { collidesWith } from "./folder-differences.js";

// Beside the folders that it holds, since a rename is atomic only within one file system. It is hidden and they lie
// deep in it, so no host lists them.
export const STAGING_FOLDER = ".kitbag-staging";

export const SECRET_FILE_MODE = 0o600;

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** A change whose files are all written, out of sight. Committing it only renames and deletes. */
export interface StagedFolder {
  change: FolderChange;
  commit(): void;
}

/** Where one change keeps its new files, the folder that they replace, and its interim marker. */
type Staging = (part: "new" | "old" | "interim") => string;

/** A host sees the old folder, the new one or for an instant none, but never a mixture. */
function swapFolder({ kind, folder, stamp, marker }: FolderChange, staging: Staging): void {
  const exists = stamp !== ABSENT.stamp;
  if (exists) {
    mkdirSync(dirname(staging("old")), { recursive: true });
    renameSync(folder, staging("old"));
  }
  if (marker) renameSync(staging("new"), folder);
  if (exists && ENTRY_FILES[kind]) rmSync(join(staging("old"), ENTRY_FILES[kind]), { force: true });
}

/** The user's files never move, so no crash can strand them. No file goes before those that replace it are there. */
function changeFiles(change: FolderChange, staging: Staging): void {
  const { kind, folder, write, remove, emptyFolders, marker, interimMarker } = change;
  const moveIn = (part: "new" | "interim", path: string): void => {
    const destination = join(folder, path);
    // The plan found nothing of the user's in a folder that stands here.
    if (lstatIfExists(destination)?.isDirectory()) removeTree(destination);
    mkdirSync(dirname(destination), { recursive: true });
    renameSync(join(staging(part), path), destination);
  };
  const prune = (path: string): void => ancestors(join(folder, path), folder).forEach(removeIfEmpty);
  const removeFile = (path: string): void => {
    rmSync(join(folder, path), { force: true });
    prune(dirname(path));
  };
  const isInTheWay = collidesWith([...write.keys()]);

  if (interimMarker) moveIn("interim", MARKER_FILE);
  emptyFolders.forEach(prune);
  for (const path of remove) if (path === ENTRY_FILES[kind] || isInTheWay(path)) removeFile(path);
  for (const path of write.keys()) moveIn("new", path);
  for (const path of remove) if (path !== ENTRY_FILES[kind] && !isInTheWay(path)) removeFile(path);
  if (marker) moveIn("new", MARKER_FILE);
  else rmSync(join(folder, MARKER_FILE), { force: true });
}

/** `index` tells the change from the run's others. It is staged once `copies` has finished. */
export function stageFolder(change: FolderChange, index: number, copies: CopyQueue): StagedFolder {
  const { folder, write, marker, interimMarker, secrets } = change;
  const staging: Staging = (part) => `${dirname(folder)}/${STAGING_FOLDER}/${part}/${index}`;
  const made = new Set<string>();
  const place = (file: { text: string } | { copyOf: string }, path: string, mode?: number): void => {
    const parent = dirname(path);
    if (!made.has(parent)) mkdirSync(parent, { recursive: true });
    made.add(parent);
    if ("text" in file) writeFileSync(path, file.text, { mode });
    else copies.add(file.copyOf, path);
  };

  if (marker) place({ text: marker }, `${staging("new")}/${MARKER_FILE}`);
  for (const [path, file] of write) place(file, `${staging("new")}/${path}`, secrets ? SECRET_FILE_MODE : undefined);
  if (interimMarker) place({ text: interimMarker }, `${staging("interim")}/${MARKER_FILE}`);
  return { change, commit: () => (change.whole ? swapFolder : changeFiles)(change, staging) };
}
