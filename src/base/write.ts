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

/** Beside `path`: a rename is atomic only within one file system. `removeDrafts` knows the name. */
export function draftName(path: string): string {
  // Loaded on first use, as in `sha256`: hooks import this file only to read.
  const { randomBytes } = process.getBuiltinModule("node:crypto");
  return `${path}.kitbag-${randomBytes(6).toString("hex")}.tmp`;
}

function keepOwnerAndMode(descriptor: number, { uid, gid, mode }: Stats): void {
  try {
    fchownSync(descriptor, uid, gid);
  } catch (error) {
    // Only root may give a file away, and some file systems have no owners.
    if (!isSystemError(error, "EPERM", "EINVAL", "ENOSYS", "ENOTSUP")) throw error;
  }
  fchmodSync(descriptor, mode);
}

/** The new content of a file, written in full but not yet in its place. */
export interface Draft {
  commit(): void;
  discard(): void;
}

interface WriteOptions {
  /** Whether to wait for the disk. Default: true. */
  durable?: boolean;
  /** For a file that does not exist yet. */
  mode?: number;
}

/**
 * Readies the replacement of a file, making its folder and keeping its mode and any link to it.
 * The npm libraries for this ignore a short write, and so on a full disk put half a file in place.
 */
export function draftFile(
  path: string,
  content: string | Uint8Array,
  { durable = true, mode }: WriteOptions = {},
): Draft {
  const file = realLocation(path);
  const replaced = statIfExists(file);
  const draft = draftName(file);
  const discard = (): void => rmSync(draft, { force: true });
  const orDiscard = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      discard();
      if (isSystemError(error)) error.path = path;
      throw error;
    }
  };

  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(draft, "wx", replaced?.mode ?? mode);
  orDiscard(() => {
    try {
      if (replaced) keepOwnerAndMode(descriptor, replaced);
      writeFileSync(descriptor, content);
      if (durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
  return { commit: () => orDiscard(() => renameSync(draft, file)), discard };
}

/** Replaces a file whole or not at all. */
export function writeAtomically(path: string, content: string | Uint8Array, options?: WriteOptions): void {
  draftFile(path, content, options).commit();
}

/** Deletes what a killed writer left beside `file`, a real path. The caller must be its only writer. */
export function removeDrafts(file: string): void {
  for (const { name } of listFolder(dirname(file))) {
    if (DRAFT_ENDING.test(name) && name.replace(DRAFT_ENDING, "") === basename(file))
      rmSync(join(dirname(file), name), { recursive: true });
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
