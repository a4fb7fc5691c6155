import type { Dirent, Stats } from "node:fs";
import { join } from "node:path";
import { isSystemError, UserError } from "./errors.js";
import { isInside, realLocation } from "./paths.js";
import { lstatSync, readdirSync, readFileSync, statSync } from "./read.js";
import { compareText, count } from "./text.js";

const MiB = 1024 * 1024;

/** `handWritten` is for a repository's small files, whose parsing or editing costs more than their reading. */
export const MOST_BYTES = { handWritten: MiB, plugin: 8 * MiB, data: 64 * MiB, anyFile: 500 * MiB };

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

export function statIfExists(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

export function lstatIfExists(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function isExecutable(stats: Pick<Stats, "mode">): boolean {
  return (stats.mode & 0o100) !== 0;
}

/** Entries in a fixed order; none for a folder that does not exist. */
export function listFolder(path: string): Dirent[] {
  const entries = unlessMissing(() => readdirSync(path, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => compareText(a.name, b.name));
}

/** Everything below a folder that is not itself a folder, by portable relative path. Links are not followed. */
export function listFilesBelow(folder: string, prefix = ""): { path: string; entry: Dirent }[] {
  return listFolder(join(folder, prefix)).flatMap((entry) =>
    entry.isDirectory() ? listFilesBelow(folder, `${prefix}${entry.name}/`) : [{ path: prefix + entry.name, entry }],
  );
}

/** Keeps a byte-order mark, so that an edited file can be written back as it was. */
export function decodeText(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw new UserError("NOT_UTF8", "The file is not UTF-8 text", { path, hint: "Save it as UTF-8.", cause });
  }
}

function readRegular(path: string, stats: Stats, mostBytes: number): Buffer {
  if (stats.isFile() && stats.size <= mostBytes) return readFileSync(path);
  const excess = stats.isDirectory() ? ", and this is a folder" : ` of at most ${count(mostBytes, "byte")}`;
  throw new UserError("FILE_UNREADABLE", `Expected a regular file${excess}`, {
    path,
    hint: stats.isFile() ? "Make it smaller, or move it away." : "Move it away.",
  });
}

/** Refuses a FIFO or a device, which may never end, and a file too large to hold. */
export function readBytes(path: string, mostBytes = MOST_BYTES.anyFile): Buffer {
  return readRegular(path, statSync(path), mostBytes);
}

/** A settings file's text, or undefined when there is no such file. */
export function readTextIfExists(path: string, mostBytes = MOST_BYTES.data): string | undefined {
  const stats = statIfExists(path);
  return stats && decodeText(readRegular(path, stats, mostBytes), path);
}

/** Whether following the links in `path` ends outside `root`, which must be a real path. */
export function leadsOutside(root: string, path: string): boolean {
  return !isInside(root, realLocation(path));
}

/**
 * A repository decides where its links point, so kitbag neither reads settings nor writes through one that leaves it.
 * Gives where the path leads.
 */
export function refuseLinkOutside(root: string, path: string): string {
  const real = realLocation(path);
  if (isInside(root, real)) return real;
  throw new UserError("LINK_OUTSIDE", "A link on this path leads outside the repository", {
    path,
    hint: "Replace the link with a real file or folder.",
  });
}
