import { join } from "node:path";
import { publicUrl } from "../../base/credentials.js";
import { UserError } from "../../base/errors.js";
import { statIfExists } from "../../base/files.js";
import { type GitOptions, git, tryGit } from "../../base/git.js";
import type { Workspace } from "../../config/workspace.js";
import { gitOptions, isAncestor, readOrigin, resolveCommit, withoutFilters } from "../../packages/checkout.js";
import { fetchClone, remoteRefs, withClone } from "../../packages/clone.js";
import { readGlobalPackages } from "../../packages/global-packages.js";
import { editCloneNotes } from "../../packages/write-notes.js";
import { withTargetLock } from "../../prepare/run-plan.js";
import { targetOf } from "../../prepare/target.js";
import { joinAliases } from "../aliases.js";
import { changedMeanwhile, readPackageVersion, type Updatable } from "./updatable.js";

/** The branch that the clone is on, and the origin's name for it. */
async function followedBranch(options: GitOptions): Promise<{ own: string; ref: string } | undefined> {
  const plain = (ref: string): string => ref.replace(/^refs\/heads\//, "");
  const head = await tryGit(["symbolic-ref", "--quiet", "HEAD"], options);
  if (!head.ok) return undefined;
  const upstream = await tryGit(["config", "--get", `branch.${plain(head.stdout)}.merge`], options);
  return { own: plain(head.stdout), ref: plain(upstream.ok ? upstream.stdout : head.stdout) };
}

export async function updatableGlobal(workspace: Workspace, name: string): Promise<Updatable> {
  const folder = join(workspace.folders.packages, name);
  const found = (await readGlobalPackages(workspace)).find((candidate) => candidate.name === name);
  const options = await withoutFilters(gitOptions(workspace, folder));
  const remote = await readOrigin(options);
  if (!remote || !found?.commit) {
    const hint = "Remove it, and add it from a git URL.";
    throw new UserError("PACKAGE_NOT_CLONE", `${name} is not a git clone with an origin`, { path: folder, hint });
  }
  const { commit, path, skills, aliases: ownAliases } = found;
  const { own = "", ref } = (await followedBranch(options)) ?? {};
  const tracking = `refs/remotes/${remote.remote}/${ref}`;
  const tracked = ref && (await resolveCommit(tracking, options));
  const origin = { name, url: publicUrl(remote.url), global: true };
  const part = { path, skills, aliases: ownAliases };
  const locked = <T>(work: () => Promise<T>): Promise<T> => withTargetLock(workspace, targetOf(workspace, true), work);

  /** Keeps the user's uncommitted edits, or else changes nothing. */
  async function move(from: string, to: string, upstream: string): Promise<void> {
    const isThere = (await followedBranch(options))?.own === own;
    if (!isThere || ![from, to].includes((await resolveCommit("HEAD", options)) ?? "")) throw changedMeanwhile(name);
    const moved = await tryGit(["checkout", "--quiet", "--no-overwrite-ignore", "-B", own, to, "--"], options);
    if (!moved.ok) {
      const hint = "Move or undo your changes in that clone, then update again.";
      throw new UserError("PACKAGE_EDITED", `${name} was not updated: ${moved.reason}`, { path: folder, hint });
    }
    // Only a hint for later runs, so its failure must not disown a move that has happened.
    await tryGit(["update-ref", tracking, upstream], options);
  }

  return {
    ...origin,
    ref,
    commit,
    part,
    isPinned: ref === undefined,
    newest: async (fetcher) => (await remoteRefs(fetcher, remote.url)).get(ref ?? "HEAD"),
    // The user's own commits may lie on top. An upstream that was wound back is an ancestor too, but not the known one.
    has: async (upstream) => upstream === commit || (upstream === tracked && isAncestor(upstream, commit, options)),
    fetch: (fetcher) => fetchClone(fetcher, { url: remote.url, ref, withHistory: true }),
    async refuseLosingWork() {
      if (tracked && (await isAncestor(commit, tracked, options))) return;
      throw new UserError("NOT_FAST_FORWARD", `${name} cannot be fast-forwarded: its clone has commits of its own`, {
        path: folder,
        hint: "Bring the two together there with `git pull`, or remove the package with --force and add it again.",
      });
    },
    withOwnFiles: (use) => withClone(workspace, { url: folder, ref: commit }, (copy) => use(copy.folder)),
    read: (files, aliases) =>
      readPackageVersion(workspace, origin, files, { ...part, aliases: joinAliases(ownAliases, aliases) }),
    advance: (clone, aliases) =>
      locked(async () => {
        if (!statIfExists(folder)) throw changedMeanwhile(name);
        const restoreAliases = (): void => aliases && editCloneNotes(folder, { aliases: ownAliases });
        // From the clone that was shown, so that what arrives is what was accepted.
        await git(["fetch", "--quiet", "--", clone.folder, "HEAD"], options);
        if (aliases) editCloneNotes(folder, { aliases: joinAliases(ownAliases, aliases) });
        await move(commit, clone.commit, clone.commit).catch((error) => {
          restoreAliases();
          throw error;
        });
        return () => locked(() => move(clone.commit, commit, tracked || commit).then(restoreAliases));
      }),
  };
}
