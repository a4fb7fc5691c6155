import { randomBytes } from "node:crypto";
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSystemError } from "./errors.js";
import { listFolder, readTextIfExists, statIfExists } from "./files.js";
import { realLocation } from "./paths.js";

const DRAFT_ENDING = /\.kitbag-[0-9a-f]{12}\.tmp$/;

function keepOwnerAndMode(descriptor: number, { uid, gid, mode }: Stats): void {
  try {
    fchownSync(descriptor, uid, gid);
  } catch (error) {
    // Only root may give a file away, and some file systems have no owners.
    if (!isSystemError(error, "EPERM", "EINVAL", "ENOSYS", "ENOTSUP")) throw error;
  }
  fchmodSync(descriptor, mode);
}

/**
 * Replaces a file whole or not at all, making its folder and keeping its mode and any link to it.
 * The npm libraries for this ignore a short write, and so on a full disk put half a file in place.
 */
export function writeAtomically(path: string, content: string | Uint8Array, { durable = true } = {}): void {
  const file = realLocation(path);
  const replaced = statIfExists(file);
  // Beside the file: a rename is atomic only within one file system.
  const draft = `${file}.kitbag-${randomBytes(6).toString("hex")}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(draft, "wx", replaced?.mode);
  try {
    try {
      if (replaced) keepOwnerAndMode(descriptor, replaced);
      writeFileSync(descriptor, content);
      if (durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    if (isSystemError(error)) error.path = path;
    throw error;
  }
}

/** Deletes what a killed `writeAtomically` left beside `file`, a real path. The caller must be its only writer. */
export function removeDrafts(file: string): void {
  for (const { name } of listFolder(dirname(file))) {
    if (DRAFT_ENDING.test(name) && name.replace(DRAFT_ENDING, "") === basename(file)) rmSync(join(dirname(file), name));
  }
}

export function writeIfChanged(path: string, text: string): void {
  if (readTextIfExists(path) !== text) writeAtomically(path, text);
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    // A mount point is busy, and a parent that is read-only refuses before anyone looks inside.
    if (isSystemError(error, "ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR", "EBUSY")) return;
    if (listFolder(folder).length === 0) throw error;
  }
}
