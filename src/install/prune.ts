import { renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { listFolder, statIfExists } from "../base/files.js";
import { folderSize } from "../base/folder-size.js";
import { nameSome } from "../base/text.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { otherVersionsOf } from "../packages/branch-pins.js";
import { FULL_COMMIT, lockPath, readLockAt } from "../packages/lockfile.js";
import { commitsFolder, scratchFolder, snapshotFolder } from "../packages/store.js";
import { readStoreUsers, type StoreUser, withStoreLock } from "../packages/store-users.js";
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

function goneWarnings(gone: StoreUser[]): Diagnostic[] {
  const message = `These projects are not where they were, so their commits are not kept: ${nameSome(gone.map(({ lockFile }) => dirname(lockFile)).sort())}`;
  const hint = "If one was moved, run `kitbag prepare` in it, which fetches what is missing.";
  return gone.length > 0 ? [warning("PROJECT_GONE", message, { hint })] : [];
}

async function findUnused(
  workspace: Workspace,
): Promise<Omit<PruneResult, "dryRun" | "pruned"> & { unused: string[]; gone: StoreUser[] }> {
  const users = readStoreUsers(workspace);
  // A project that merely has no lock may be on another branch, and stays known.
  const gone = users.filter(({ lockFile }) => !statIfExists(dirname(lockFile)));
  const known = [workspace.project.lockFile];
  const pinned = new Set<string>();
  for (const { lockFile } of users.filter((user) => !gone.includes(user))) {
    const { lockFiles, commits } = await otherVersionsOf(workspace, lockFile);
    known.push(lockFile, ...lockFiles);
    for (const commit of commits) pinned.add(commit);
  }
  const locks = [...new Set(known)].filter((lockFile) => statIfExists(lockFile)).sort();
  for (const commit of [...locks, lockPath(workspace, "operator")].flatMap(pinnedBy)) pinned.add(commit);
  const stored = listFolder(commitsFolder(workspace.folders))
    .filter((entry) => entry.isDirectory() && FULL_COMMIT.test(entry.name))
    .map(({ name }) => name);
  return {
    projects: locks.map((lockFile) => dirname(lockFile)),
    kept: stored.filter((commit) => pinned.has(commit)),
    unused: stored.filter((commit) => !pinned.has(commit)),
    gone,
    diagnostics: [...workspace.diagnostics, ...goneWarnings(gone)],
  };
}

/**
 * Deletes the stored commits that no known lock pins: that of this project, of each that has used the store (also
 * on its other branches and worktrees), and the operator's. Rejects, having deleted nothing, if one of those cannot be read.
 */
export async function prunePackages(options: WorkspaceOptions & { dryRun?: boolean } = {}): Promise<PruneResult> {
  const workspace = openWorkspace({ ...options, global: true });
  const { folders } = workspace;
  if (options.dryRun) {
    const { unused, gone: _gone, ...found } = await findUnused(workspace);
    const pruned = unused.map((commit) => ({ commit, bytes: folderSize(snapshotFolder(folders, commit)) }));
    return { dryRun: true, pruned, ...found };
  }

  const bin = scratchFolder(folders, "pruned");
  try {
    const { unused, ...found } = await withStoreLock(workspace, async () => {
      const { gone, ...decided } = await findUnused(workspace);
      // Moved out whole, so that a run that dies leaves no half of a commit for a later one to take as stored.
      for (const commit of decided.unused) renameSync(snapshotFolder(folders, commit), join(bin, commit));
      for (const { note } of gone) rmSync(note);
      return decided;
    });
    const pruned = unused.map((commit) => ({ commit, bytes: folderSize(join(bin, commit)) }));
    return { dryRun: false, pruned, ...found };
  } finally {
    rmSync(bin, { recursive: true, force: true });
  }
}
