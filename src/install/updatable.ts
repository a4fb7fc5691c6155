import { join } from "node:path";
import { withoutCredentials } from "../base/credentials.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { type GitOptions, git, tryGit } from "../base/git.js";
import type { PackageSpec } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import { packageRequest, recordTrust, TRUST_HINT, trustJudge } from "../library/trust.js";
import { gitOptions, isAncestor, readOrigin, resolveCommit, withoutFilters } from "../packages/checkout.js";
import type { Clone } from "../packages/clone.js";
import { readGlobalPackages } from "../packages/global-packages.js";
import { readPins } from "../packages/lockfile.js";
import { fetchUrlOf, readProjectPackages } from "../packages/project-packages.js";
import { keepSnapshot } from "../packages/snapshots.js";
import { editPins } from "../packages/write-pins.js";

/** A package as `update` sees it, whether it is a project's pin or a global clone. */
export interface Updatable {
  spec: PackageSpec;
  fetchUrl: string;
  commit: string;
  /** False for a global clone that is on no branch. */
  followsRef: boolean;
  /** Whether this upstream commit brings nothing new. */
  has(upstream: string): Promise<boolean>;
  /** Puts the clone's commit in use. The caller holds the lock. */
  advance(clone: Clone): Promise<void>;
}

export function changedMeanwhile(name: string): UserError {
  return new UserError("PACKAGE_CHANGED", `${name} was changed or removed while its update was being fetched`, {
    hint: "Run `kitbag update` again.",
  });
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
  const { spec, pin } = found;
  return {
    spec,
    fetchUrl: fetchUrlOf(workspace, found),
    commit: pin.commit,
    followsRef: true,
    has: async (upstream) => upstream === pin.commit,
    async advance(clone) {
      const now = readPins(workspace.project).get(name);
      if (now?.url !== pin.url || now.ref !== pin.ref || ![pin.commit, clone.commit].includes(now.commit))
        throw changedMeanwhile(name);
      const next = keepSnapshot(workspace, spec, clone);
      if (!workspace.trustedForThisRun) await recordTrust(workspace, [packageRequest({ name, spec, pin: next })]);
      editPins(workspace.project, (pins) => pins.set(name, next));
    },
  };
}

/** The origin's name for the branch that the clone is on. */
async function followedBranch(options: GitOptions): Promise<string | undefined> {
  const plain = (ref: string): string => ref.replace(/^refs\/heads\//, "");
  const head = await tryGit(["symbolic-ref", "--quiet", "HEAD"], options);
  if (!head.ok) return undefined;
  const upstream = await tryGit(["config", "--get", `branch.${plain(head.stdout)}.merge`], options);
  return plain(upstream.ok ? upstream.stdout : head.stdout);
}

export async function updatableGlobal(workspace: Workspace, name: string): Promise<Updatable> {
  const folder = join(workspace.folders.packages, name);
  const found = (await readGlobalPackages(workspace)).find((candidate) => candidate.name === name);
  const options = await withoutFilters(gitOptions(workspace, folder));
  const origin = await readOrigin(options);
  if (!origin || !found?.commit) {
    const hint = "Remove it, and add it from a git URL.";
    throw new UserError("PACKAGE_NOT_CLONE", `${name} is not a git clone with an origin`, { path: folder, hint });
  }
  const { commit, path, skills } = found;
  const ref = await followedBranch(options);
  const tracking = `refs/remotes/${origin.remote}/${ref}`;
  return {
    spec: { url: withoutCredentials(origin.url), ref, path, skills },
    fetchUrl: origin.url,
    commit,
    followsRef: ref !== undefined,
    // The user's own commits may lie on top. An upstream that was wound back is an ancestor too, but not the known one.
    has: async (upstream) =>
      upstream === commit ||
      (upstream === (await resolveCommit(tracking, options)) && isAncestor(upstream, commit, options)),
    async advance(clone) {
      if (!statIfExists(folder)) throw changedMeanwhile(name);
      // From the clone that was shown, so that what arrives is what was accepted.
      await git(["fetch", "--quiet", "--", clone.folder, `+HEAD:${tracking}`], options);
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
