import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { isSystemError, UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { shortCommit } from "../base/text.js";
import type { PackageSpec } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import { type Clone, discardClone, type Fetcher, fetchClone } from "./clone.js";
import { rewriteCommand } from "./history.js";
import type { CatalogPin, Pin } from "./lockfile.js";
import { alteredFolder, snapshotFolder } from "./store.js";
import { treeHash } from "./tree-hash.js";

function moveIntoStore({ folders }: Workspace, clone: Clone, pin: Pin): void {
  rmSync(join(clone.folder, ".git"), { recursive: true, force: true });
  const target = snapshotFolder(folders, pin.commit);
  mkdirSync(dirname(target), { recursive: true });
  try {
    renameSync(clone.folder, target);
  } catch (error) {
    if (!isSystemError(error, "ENOTEMPTY", "EEXIST", "EPERM")) throw error;
    // Another project has the commit already. What was accepted is this clone, so an altered copy must not stand in.
    if (treeHash(target) !== pin.hash) throw snapshotAltered(pin.url, pin, target);
  }
}

/** Moves a clone's files into the store, and gives the pin that names them. */
export function keepSnapshot(workspace: Workspace, { url, ref }: PackageSpec, clone: Clone): Pin {
  const pin = { url, ref, commit: clone.commit, hash: treeHash(clone.folder) };
  moveIntoStore(workspace, clone, pin);
  return pin;
}

/** The folder of a pinned commit, if the store has exactly its files. */
export function intactSnapshot({ folders }: Workspace, pin: CatalogPin): string | undefined {
  const folder = snapshotFolder(folders, pin.commit);
  return statIfExists(folder) && treeHash(folder) === pin.hash ? folder : undefined;
}

function snapshotAltered(name: string, pin: Pin, path: string): UserError {
  const message = `The files of ${name} at ${shortCommit(pin.commit)} are not the pinned ones`;
  const hint = "If that folder was edited, delete it to fetch it again; otherwise restore kitbag.lock from git.";
  return new UserError("CONTENT_MISMATCH", message, { path, hint });
}

function lockedCommitGone(name: string, pin: Pin, cause: unknown): UserError {
  return new UserError("REF_NOT_FOUND", `${name} is locked at ${shortCommit(pin.commit)}, which its source lacks`, {
    hint: `Its history may have been rewritten. To review what is there now, run \`${rewriteCommand(name)}\`.`,
    cause,
  });
}

async function withLockedCommit<T>(
  workspace: Fetcher,
  name: string,
  pin: Pin,
  fetchUrl: string,
  use: (clone: Clone) => T,
): Promise<T> {
  const clone = await fetchClone(workspace, { url: fetchUrl, ref: pin.commit }).catch((error) => {
    throw error.code === "REF_NOT_FOUND" ? lockedCommitGone(name, pin, error) : error;
  });
  try {
    // The id of a tag leads to a commit too.
    if (clone.commit === pin.commit && treeHash(clone.folder) === pin.hash) return use(clone);
    const message = `${name} at ${shortCommit(pin.commit)} does not match the hash in the lock`;
    throw new UserError("CONTENT_MISMATCH", message, {
      path: workspace.project.lockFile,
      hint: "Restore kitbag.lock from git, or delete this pin from it to take the newest commit.",
    });
  } finally {
    discardClone(clone);
  }
}

/** Fetches a locked commit into the store. Content that differs from the lock never gets there. */
export function restoreSnapshot(workspace: Fetcher, name: string, pin: Pin, fetchUrl: string): Promise<void> {
  return withLockedCommit(workspace, name, pin, fetchUrl, (clone) => moveIntoStore(workspace, clone, pin));
}

/**
 * Replaces a snapshot that was altered, as by a script run from its bundle. Gives the folder that keeps the altered
 * one.
 */
function repairSnapshot(workspace: Fetcher, name: string, pin: Pin, fetchUrl: string): Promise<string> {
  return withLockedCommit(workspace, name, pin, fetchUrl, (clone) => {
    const aside = alteredFolder(workspace.folders, pin.commit);
    mkdirSync(dirname(aside), { recursive: true });
    renameSync(snapshotFolder(workspace.folders, pin.commit), aside);
    moveIntoStore(workspace, clone, pin);
    return aside;
  });
}

/** Throws rather than let anything but the locked content be used. Without `repair`, it starts no git. */
export async function verifySnapshot(
  workspace: Fetcher,
  name: string,
  pin: Pin,
  { fetchUrl, repair }: { fetchUrl: string; repair: boolean },
): Promise<Diagnostic[]> {
  const folder = snapshotFolder(workspace.folders, pin.commit);
  if (treeHash(folder) === pin.hash) return [];
  if (!repair) throw snapshotAltered(name, pin, folder);
  const path = await repairSnapshot(workspace, name, pin, fetchUrl).catch((error) => {
    // Offline, the altered files are the cause to name, not the fetch.
    throw error.code === "FETCH_FAILED" ? snapshotAltered(name, pin, folder) : error;
  });
  const message = `The stored files of ${name} had been changed, so they were moved here and fetched again`;
  return [
    warning("STORE_REPAIRED", message, { path, hint: "To adapt a skill, `kitbag export` it into .kitbag/skills." }),
  ];
}
