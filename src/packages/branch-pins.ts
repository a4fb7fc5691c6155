// A checkout shows one version of a lock. Its repository holds others, which the user expects to work offline too.
import { dirname, join } from "node:path";
import { type GitOptions, tryGit } from "../base/git.js";
import { portableRelative } from "../base/paths.js";
import { findProject } from "../config/project.js";
import type { Workspace } from "../config/workspace.js";
import { gitOptions } from "./checkout.js";

interface OtherVersions {
  /** The same lock in each worktree, where it may not exist. */
  lockFiles: string[];
  /** What the lock pins at each local branch, each worktree's HEAD and the latest stash. */
  commits: string[];
}

async function found(pattern: RegExp, args: string[], options: GitOptions): Promise<string[]> {
  return (await tryGit(args, options)).stdout.match(pattern) ?? [];
}

/** Gives nothing outside git. It never fetches, even in a partial clone. */
export async function otherVersionsOf(workspace: Workspace, lockFile: string): Promise<OtherVersions> {
  const { repositoryRoot } = findProject(dirname(lockFile), workspace.folders.home);
  const plain = gitOptions(workspace, repositoryRoot);
  const options = { ...plain, env: { ...plain.env, GIT_ALLOW_PROTOCOL: "", GIT_LITERAL_PATHSPECS: "1" } };
  const path = portableRelative(repositoryRoot, lockFile);

  const { stdout: worktrees } = await tryGit(["worktree", "list", "--porcelain"], options);
  const heads = worktrees.match(/(?<=^HEAD )(?!0+$)\w+$/gm) ?? [];
  const tips = new Set([
    ...heads,
    ...(await found(/^\w+$/gm, ["rev-parse", "--branches", "--glob=refs/stash*"], options)),
  ]);
  // Searched as text, so that one branch's damaged lock stops nothing.
  const search = ["grep", "--no-color", "--text", "--fixed-strings", '"commit"', ...tips, "--", path];
  return {
    lockFiles: (worktrees.match(/(?<=^worktree ).+/gm) ?? []).map((root) => join(root, path)),
    commits: tips.size > 0 ? await found(/(?<="commit"\s*:\s*")\w+/g, search, options) : [],
  };
}
