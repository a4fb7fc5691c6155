import { dirname, resolve } from "node:path";
import { type GitOptions, tryGit } from "../base/git.js";
import { realLocation } from "../base/paths.js";
import type { Workspace } from "../config/workspace.js";
import { isLocalPath } from "./source.js";

/** Marks the commit that kitbag fetched, where no remote branch does. */
export const FETCHED_REF = "refs/kitbag/fetched";

/** For git in `cwd` alone: a repository above it, such as a home folder of dotfiles, never answers in its place. */
export function gitOptions({ env, interactive, onProgress }: Workspace, cwd: string): GitOptions {
  return { cwd, env: { ...env, GIT_CEILING_DIRECTORIES: dirname(realLocation(cwd)) }, interactive, onProgress };
}

/** For a clone that may be made by hand, whose .gitattributes could start any filter that the user has set up. */
export async function withoutFilters(options: GitOptions): Promise<GitOptions> {
  const { stdout } = await tryGit(["config", "--name-only", "--get-regexp", "^filter\\."], options);
  const settings = stdout
    .split("\n")
    .filter(Boolean)
    .map((key) => `${key}=`);
  return { ...options, settings };
}

/** The remote named `origin`, or else the first: `clone.defaultRemoteName` can call it anything. */
export async function readOrigin(options: GitOptions): Promise<{ remote: string; url: string } | undefined> {
  const { stdout } = await tryGit(["config", "--local", "--get-regexp", "^remote\\..*\\.url$"], options);
  const remotes = [...stdout.matchAll(/^remote\.(\S+)\.url (.+)$/gm)].map(([, remote = "", url = ""]) => ({
    remote,
    url: isLocalPath(url) ? resolve(options.cwd, url) : url,
  }));
  return remotes.find(({ remote }) => remote === "origin") ?? remotes[0];
}

export async function resolveCommit(revision: string, options: GitOptions): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(["rev-parse", "--verify", "--quiet", `${revision}^{commit}`], options);
  return ok ? stdout : undefined;
}

export async function isAncestor(earlier: string, later: string, options: GitOptions): Promise<boolean> {
  return (await tryGit(["merge-base", "--is-ancestor", earlier, later], options)).ok;
}
