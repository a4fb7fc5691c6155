import { UserError } from "../base/errors.js";
import { git, tryGit } from "../base/git.js";
import type { PackageSpec } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import { packageRequest, recordTrust, TRUST_HINT, trustJudge } from "../library/trust.js";
import { type Clone, gitOptions } from "../packages/clone.js";
import { readGlobalPackages } from "../packages/global-packages.js";
import { readProjectPackages } from "../packages/project-packages.js";
import { keepSnapshot, restoreSnapshot } from "../packages/snapshots.js";
import { snapshotFolder } from "../packages/store.js";
import { editPins } from "../packages/write-pins.js";

/** A package as `update` sees it, whether it is a project's pin or a global clone. */
export interface Updatable {
  spec: PackageSpec;
  fetchUrl: string;
  commit: string;
  /** False for a global clone that is on no branch. */
  followsRef: boolean;
  /** The files of the commit in use. */
  files(): Promise<string>;
  /** Puts the clone's commit in use. The caller holds the lock. */
  advance(clone: Clone): Promise<void>;
}

export function updatableInProject(workspace: Workspace, name: string): Updatable {
  const found = readProjectPackages(workspace).find((candidate) => candidate.name === name);
  if (found && !trustJudge(workspace).judge(packageRequest(found)).accepted) {
    throw new UserError("HELD_BACK", `Package ${name} was not fetched: this version of it is not trusted`, {
      hint: TRUST_HINT,
    });
  }
  if (!found?.pin)
    throw new UserError("LOCK_OUTDATED", `kitbag.lock has no commit for ${name}`, { hint: "Run `kitbag prepare`." });
  const { spec, pin, folder } = found;
  return {
    spec,
    fetchUrl: spec.url,
    commit: pin.commit,
    followsRef: true,
    files: async () =>
      folder ?? snapshotFolder(workspace.folders, (await restoreSnapshot(workspace, name, pin)).commit),
    async advance(clone) {
      const next = keepSnapshot(workspace, spec, clone);
      if (!workspace.trustedForThisRun) await recordTrust(workspace, [packageRequest({ name, spec, pin: next })]);
      editPins(workspace.project, (pins) => pins.set(name, next));
    },
  };
}

export async function updatableGlobal(workspace: Workspace, name: string): Promise<Updatable> {
  const found = (await readGlobalPackages(workspace)).find((candidate) => candidate.name === name);
  if (!found?.url || !found.commit) {
    const hint = "Remove it, and add it from a git URL.";
    throw new UserError("PACKAGE_NOT_CLONE", `${name} is not a git clone with an origin`, {
      path: found?.folder,
      hint,
    });
  }
  const { url, commit, folder, path, skills } = found;
  const options = gitOptions(workspace, folder);
  const branch = await tryGit(["symbolic-ref", "--quiet", "HEAD"], options);
  const ref = branch.ok ? branch.stdout.replace("refs/heads/", "") : undefined;
  return {
    spec: { url, ref, path, skills },
    fetchUrl: await git(["config", "--get", "remote.origin.url"], options),
    commit,
    followsRef: branch.ok,
    files: async () => folder,
    async advance(clone) {
      // From the clone that was shown, so that what arrives is what was accepted.
      await git(["fetch", "--quiet", "--", clone.folder, `+HEAD:refs/remotes/origin/${ref}`], options);
      const merged = await tryGit(
        ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", clone.commit],
        options,
      );
      if (merged.ok) return;
      const hint = "Move or undo your changes in that clone, then update again.";
      throw new UserError("PACKAGE_EDITED", `${name} was not updated: ${merged.reason}`, { path: folder, hint });
    },
  };
}
