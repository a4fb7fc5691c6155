// The projects that use the store, so that pruning can ask their locks what is still wanted.
import { join } from "node:path";
import * as z from "zod/mini";
import { toDiagnostic } from "../base/errors.js";
import { listFolder, statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { withLock } from "../base/lock.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { writeIfChanged } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import type { LockOwner } from "./lockfile.js";
import { usersFolder } from "./store.js";

export interface StoreUser {
  /** The project's `kitbag.lock`, which may be gone by now. */
  lockFile: string;
  /** The file in the store that says so. */
  note: string;
}

const NOTE: StoredFormat<{ lockFile: string }> = {
  code: "STORE_USER",
  version: 1,
  schema: z.object({ lockFile: z.string() }),
  hint: "Delete this file. The next `kitbag prepare` in that project writes it again.",
};

function notePath({ folders, project }: Workspace): string {
  return join(usersFolder(folders), `${sha256(project.lockFile).slice(0, 32)}.json`);
}

export function readStoreUsers({ folders }: Workspace): StoreUser[] {
  return listFolder(usersFolder(folders)).flatMap(({ name }) => {
    const note = join(usersFolder(folders), name);
    const stored = /^[0-9a-f]+\.json$/.test(name) && readStored(NOTE, note);
    return stored ? [{ ...stored, note }] : [];
  });
}

/** Comes after a project's lock, and before those of the trust record and of a lockfile. */
export function withStoreLock<T>({ folders, onProgress }: Workspace, work: () => T | Promise<T>): Promise<T> {
  return withLock(folders.state, folders.packages, work, onProgress);
}

/** For work that puts a commit into the store and then pins it. No pruning can come between the two. */
export function whilePinning<T>(workspace: Workspace, owner: LockOwner, work: () => T | Promise<T>): Promise<T> {
  return withStoreLock(workspace, () => {
    const { lockFile } = workspace.project;
    if (owner === "project") writeIfChanged(notePath(workspace), storedText(NOTE, { lockFile }));
    return work();
  });
}

/** For a project whose pins are in its lock already. A store that cannot be written cannot be pruned either. */
export async function noteStoreUser(workspace: Workspace): Promise<void> {
  if (!statIfExists(notePath(workspace))) await whilePinning(workspace, "project", () => undefined).catch(toDiagnostic);
}
