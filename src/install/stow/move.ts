import { chmodSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { copyExactly } from "../../base/copy.js";
import { isSystemError, UserError } from "../../base/errors.js";
import { lstatIfExists } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { isLink } from "../../base/paths.js";

/** The same name on every run, so that the next one finds what a killed one left. */
const beside = (path: string, role: string): string =>
  join(dirname(path), `.kitbag-${role}-${sha256(basename(path)).slice(0, 12)}`);

/** Also where a folder is read-only. */
function remove(path: string): void {
  if (lstatIfExists(path)?.isDirectory()) {
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) remove(join(path, name));
  }
  rmSync(path, { recursive: true, force: true });
}

/** A rename would silently replace a file, a link or an empty folder. */
function renameToFreeName(from: string, to: string): void {
  if (lstatIfExists(to))
    throw new UserError("STOW_NAME_TAKEN", "The name is taken", { path: to, hint: "Move it away." });
  renameSync(from, to);
}

/** Completes a move between file systems whose original is already gone, and otherwise discards its copy. */
export function settle(from: string, to: string): void {
  const [original, copy] = [beside(from, "leaving"), beside(to, "arriving")];
  if (lstatIfExists(original) && lstatIfExists(copy)) renameToFreeName(copy, to);
  remove(copy);
  remove(original);
}

/** However this ends, after `settle` the thing is whole at exactly one of the two places. */
export function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameToFreeName(from, to);
  } catch (error) {
    // A folder that is read-only cannot change its parent, but it can be copied.
    if (!isSystemError(error, "EXDEV", "EACCES")) throw error;
    copyExactly(from, beside(to, "arriving"));
    renameSync(from, beside(from, "leaving"));
    settle(from, to);
  }
}

/** Changes a link's text in one step. One that the user has changed or deleted stays so. */
export function relink(path: string, expected: string, text: string): void {
  const draft = beside(path, "link");
  if (isLink(draft)) rmSync(draft);
  if (!isLink(path) || readlinkSync(path) !== expected) return;
  symlinkSync(text, draft);
  renameSync(draft, path);
}
