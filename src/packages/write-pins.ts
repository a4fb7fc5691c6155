import { rmSync } from "node:fs";
import { withLock } from "../base/lock.js";
import { writeIfChanged } from "../base/write.js";
import type { Project } from "../config/project.js";
import type { Workspace } from "../config/workspace.js";
import { type Lock, type LockOwner, lockfileText, lockPath, type Pins, readLock, readProjectLock } from "./lockfile.js";

function writeLock(path: string, lock: Lock): void {
  if (lock.packages.size + lock.catalogs.size === 0) rmSync(path, { force: true });
  else writeIfChanged(path, lockfileText(lock));
}

/** Changes the lock as it is on disk now. The caller holds the project's lock. */
export function editPins(project: Project, edit: (pins: Pins) => void): void {
  const lock = readProjectLock(project);
  edit(lock.packages);
  writeLock(project.lockFile, lock);
}

/** The same for remote catalogs. It locks the file itself, since runs in any project share the operator's. */
export function editCatalogPins<T>(
  workspace: Workspace,
  owner: LockOwner,
  edit: (pins: Lock["catalogs"]) => T,
): Promise<T> {
  const path = lockPath(workspace, owner);
  const work = (): T => {
    const lock = readLock(workspace, owner);
    const result = edit(lock.catalogs);
    writeLock(path, lock);
    return result;
  };
  return withLock(workspace.folders.state, path, work, workspace.onProgress);
}
