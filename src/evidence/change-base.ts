import { UserError } from "../base/errors.js";
import { git, tryGit } from "../base/git.js";
import type { Place } from "./folders.js";
import { emptyTree } from "./objects.js";
import { findCommit, openWorktree, type Repository } from "./repository.js";

const TRUNK_NAMES = ["main", "master", "trunk", "develop"];

/** The branches that the present one may have left. A trunk can only have left its own copies on the remotes. */
async function trunks({ options }: Repository): Promise<string[]> {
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
  return all.filter(({ name, isRemote }) => !current || (isRemote && name === current.name)).map(({ ref }) => ref);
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
  const others = named ? [named] : await trunks(repository);
  const fork = others.length > 0 ? await tryGit(["merge-base", head, ...others], repository.options) : undefined;
  return fork?.ok ? fork.stdout : (named ?? head);
}
