import {
  chmodSync,
  closeSync,
  copyFileSync,
  fsyncSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { UserError } from "./errors.js";

/**
 * Copies what is about to be deleted, with its modes and times, and links as links. Not `cpSync`, which from Node 22 on
 * refuses a link that leads to a folder or to nothing.
 */
export function copyExactly(from: string, to: string): void {
  const stats = lstatSync(from);
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from, "buffer"), to);
  else if (stats.isDirectory()) {
    mkdirSync(to, { mode: 0o700 });
    for (const name of readdirSync(from)) copyExactly(join(from, name), join(to, name));
  } else if (stats.isFile()) {
    copyFileSync(from, to);
    const descriptor = openSync(to, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } else {
    throw new UserError("NOT_A_FILE", "This is no file, folder or link, so it cannot be copied", {
      path: from,
      hint: "Delete it.",
    });
  }
  if (!stats.isSymbolicLink()) chmodSync(to, stats.mode);
  lutimesSync(to, stats.atime, stats.mtime);
}
