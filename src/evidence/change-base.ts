import { UserError } from "../base/errors.js";
import { git, tryGit } from "../base/git.js";
import type { Place } from "./folders.js";
import { emptyTree } from "./objects.js";
import { findCommit, openWorktree, type Repository } from "./repository.js";

const TRUNK_NAMES = ["main", "master", "trunk", "develop"];

/** The branches that the present one may have left. A trunk can only have left its own copies on the remotes. */
async function trunks({ options }: Repository): Promise<{ refs: string[]; isOnTrunk: boolean }> {
  const patterns = ["refs/heads", ...["HEAD", ...TRUNK_NAMES].map((name) => `refs/remotes/*/${name}`)];
  const listed = await git(["for-each-ref", "--format=%(refname) %(symref) %(HEAD)", ...patterns], options);
  const refs = listed.split("\n").map((line) => {
    const [ref = "", target, mark] = line.split(" ");
    const name = (target || ref).replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
    return { ref, name, isRemote: ref.startsWith("refs/remotes/"), isCurrent: mark === "*" };
  });
  const names = new Set([...TRUNK_NAMES, ...refs.filter(({ isRemote }) => isRemote).map(({ name }) => name)]);
  const all = refs.filter(({ name }) => names.has(name));
  const current = all.find(({ isCurrent }) => isCurrent);
  const left = all.filter(({ name, isRemote }) => !current || (isRemote && name === current.name));
  return { refs: left.map(({ ref }) => ref), isOnTrunk: current !== undefined };
}

/** The latest commit that `head` shares with any of `others`. */
async function forkPoint({ options }: Repository, head: string, others: string[]): Promise<string | undefined> {
  if (others.length === 0) return undefined;
  const { ok, stdout } = await tryGit(["merge-base", head, ...others], options);
  return ok ? stdout : undefined;
}

/**
 * The id to measure the change from: the commit where HEAD left `ref` or, by default, the nearest trunk. Where there is
 * none it is HEAD, and before the first commit the empty tree.
 */
export async function changeBase(place: Place, ref?: string): Promise<string> {
  const repository = await openWorktree(place);
  const named = ref === undefined ? undefined : await findCommit(repository, ref);
  if (ref !== undefined && !named) {
    throw new UserError("BASE_UNKNOWN", `This repository has no branch, tag or commit "${ref}"`, {
      hint: "Check the spelling, or fetch it first.",
    });
  }
  const head = await findCommit(repository, "HEAD");
  if (!head) return named ?? emptyTree(repository.format);
  const others = named ? [named] : (await trunks(repository)).refs;
  return (await forkPoint(repository, head, others)) ?? named ?? head;
}

/**
 * `base`, or the later commit at which the branch now leaves its trunk, so that what a rebase or a merge brought in is
 * not taken for the change. It stays wherever the trunk may have come to hold the change itself.
 */
export async function baseAfterRebase(place: Place, base: string): Promise<string> {
  const repository = await openWorktree(place);
  const { refs, isOnTrunk } = await trunks(repository);
  const fork = isOnTrunk ? undefined : await forkPoint(repository, "HEAD", refs);
  if (!fork || fork === base || fork === (await findCommit(repository, "HEAD"))) return base;
  const { options } = repository;
  if (!(await tryGit(["merge-base", "--is-ancestor", base, fork], options)).ok) return base;
  // Work that was committed on the trunk before it got a branch is still the change.
  const madeHere = await tryGit(["rev-list", "--walk-reflogs", "--grep-reflog=^commit", "HEAD", "--"], options);
  const own = new Set(madeHere.stdout.split("\n"));
  const skipped = await git(["rev-list", `${base}..${fork}`, "--"], options);
  return skipped.split("\n").some((commit) => own.has(commit)) ? base : fork;
}
