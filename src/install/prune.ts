import { renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { listFilesBelow, listFolder, lstatIfExists, statIfExists } from "../base/files.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { FULL_COMMIT, lockPath, readLockAt } from "../packages/lockfile.js";
import { commitsFolder, scratchFolder, snapshotFolder } from "../packages/store.js";
import { readStoreUsers, withStoreLock } from "../packages/store-users.js";
import type { PruneResult } from "./types.js";

function pinnedBy(lockFile: string): string[] {
  try {
    const { packages, catalogs } = readLockAt(lockFile);
    return [...packages.values(), ...catalogs.values()].map(({ commit }) => commit);
  } catch (cause) {
    if (!(cause instanceof UserError)) throw cause;
    const message = `Nothing was pruned, as this lock may pin any commit. ${cause.message}`;
    throw new UserError(cause.code, message, { path: lockFile, line: cause.line, hint: cause.hint, cause });
  }
}

function sizeOf(folder: string): number {
  return listFilesBelow(folder).reduce((sum, { path }) => sum + (lstatIfExists(join(folder, path))?.size ?? 0), 0);
}

function findUnused(workspace: Workspace): Pick<PruneResult, "projects" | "kept"> & { unused: string[] } {
  const known = [...readStoreUsers(workspace).map(({ lockFile }) => lockFile), workspace.project.lockFile];
  const locks = [...new Set(known)].filter((lockFile) => statIfExists(lockFile)).sort();
  const pinned = new Set([...locks, lockPath(workspace, "operator")].flatMap(pinnedBy));
  const stored = listFolder(commitsFolder(workspace.folders))
    .filter((entry) => entry.isDirectory() && FULL_COMMIT.test(entry.name))
    .map(({ name }) => name);
  return {
    projects: locks.map((lockFile) => dirname(lockFile)),
    kept: stored.filter((commit) => pinned.has(commit)),
    unused: stored.filter((commit) => !pinned.has(commit)),
  };
}

/**
 * Deletes the stored commits that no known lock pins: that of this project, of each that has used the store, and the
 * operator's. Rejects, having deleted nothing, if one of those cannot be read.
 */
export async function prunePackages(options: WorkspaceOptions & { dryRun?: boolean } = {}): Promise<PruneResult> {
  const workspace = openWorkspace({ ...options, global: true });
  const { folders, diagnostics } = workspace;
  if (options.dryRun) {
    const { unused, ...found } = findUnused(workspace);
    const pruned = unused.map((commit) => ({ commit, bytes: sizeOf(snapshotFolder(folders, commit)) }));
    return { dryRun: true, pruned, ...found, diagnostics };
  }

  const bin = scratchFolder(folders, "pruned");
  try {
    const { unused, ...found } = await withStoreLock(workspace, () => {
      const decided = findUnused(workspace);
      // Moved out whole, so that a run that dies leaves no half of a commit for a later one to take as stored.
      for (const commit of decided.unused) renameSync(snapshotFolder(folders, commit), join(bin, commit));
      // A project that merely has no lock may be on another branch, and stays known.
      for (const { lockFile, note } of readStoreUsers(workspace)) if (!statIfExists(dirname(lockFile))) rmSync(note);
      return decided;
    });
    const pruned = unused.map((commit) => ({ commit, bytes: sizeOf(join(bin, commit)) }));
    return { dryRun: false, pruned, ...found, diagnostics };
  } finally {
    rmSync(bin, { recursive: true, force: true });
  }
}
