import { rmdirSync } from "node:fs";
import { writeFileSync } from "atomically";
import { isSystemError } from "./errors.js";
import { readTextIfExists } from "./files.js";

/** Replaces a file whole or not at all, making its folder and keeping its mode and any link to it. */
export function writeAtomically(path: string, content: string | Uint8Array, { durable = true } = {}): void {
  writeFileSync(path, Buffer.from(content), { fsync: durable, timeout: 0 });
}

export function writeIfChanged(path: string, text: string): void {
  if (readTextIfExists(path) !== text) writeAtomically(path, text);
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!isSystemError(error, "ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR")) throw error;
  }
}
