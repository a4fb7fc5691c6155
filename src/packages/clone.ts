import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join, parse, resolve } from "node:path";
import { publicUrl, withoutQuery } from "../base/credentials.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { type GitOptions, type GitResult, git, tryGit } from "../base/git.js";
import { didYouMean } from "../base/nearest.js";
import type { Workspace } from "../config/workspace.js";
import { FETCHED_REF, gitOptions, resolveCommit } from "./checkout.js";
import { type Login, urlLogin } from "./login.js";
import { checkRef, isLocalPath } from "./source.js";
import { removeAbandoned, scratchFolder } from "./store.js";

// One commit must give the same bytes on every machine. Saved in the clone, so that the user's own git agrees there.
const CLONE_SETTINGS = ["core.autocrlf=false", "core.eol=lf", `core.attributesFile=${devNull}`];

/** A fresh checkout that nothing refers to yet. */
export interface Clone {
  folder: string;
  commit: string;
}

interface CloneRequest {
  /** A path is taken from the project's root. */
  url: string;
  /** A branch, tag or commit. */
  ref?: string;
  /** Fetch all history, to compare commits; otherwise as little as the server allows. */
  withHistory?: boolean;
}

/** A workspace whose fetches carry a login. */
export interface Fetcher extends Workspace {
  login?: Login;
}

function isCommitId(ref: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(ref);
}

/** Whether the ref is that very commit, and so can never move. */
export function namesCommit(ref: string | undefined, commit: string): boolean {
  return ref !== undefined && isCommitId(ref) && commit.startsWith(ref.toLowerCase());
}

/** git passes on what a server says after `remote:`, and that disk is not the user's to clear. */
function blamesOwnDisk(reason: string): boolean {
  return /No space left on device|Disk quota exceeded/.test(reason) && !/remote: (fatal|error)/.test(reason);
}

function fetchFailed(url: string, reason: string, folder?: string): UserError {
  if (folder && blamesOwnDisk(reason)) {
    return new UserError("FILE_SYSTEM", `The disk is too full to fetch ${publicUrl(url)}`, {
      path: folder,
      hint: "Free some disk space and run the command again. `kitbag packages --prune` deletes unused commits.",
    });
  }
  return new UserError("FETCH_FAILED", `Cannot fetch ${publicUrl(url)}: ${reason}`, {
    hint: "Check the address, your network and your git credentials: kitbag needs what `git clone` needs.",
    cause: reason,
  });
}

export function refNotFound(url: string, ref: string | undefined, known: Iterable<string> = []): UserError {
  const shown = publicUrl(url);
  if (ref === undefined) {
    return new UserError("REF_NOT_FOUND", `${shown} has no commit on its default branch`, {
      hint: "Commit the skills there first, or name a branch with --ref.",
    });
  }
  return new UserError("REF_NOT_FOUND", `${shown} has no branch, tag or commit "${ref}"`, {
    hint: didYouMean(ref, known) ?? "Give the plain name of a branch or tag, or at least 7 digits of a commit.",
  });
}

export function locationOf({ project }: Workspace, url: string): string {
  return isLocalPath(url) ? resolve(project.root, url) : url;
}

function reach(workspace: Fetcher, url: string, cwd: string): { address: string; options: GitOptions } {
  const options = { ...gitOptions(workspace, cwd), ...(workspace.login ?? urlLogin(withoutQuery(url))) };
  // In English, since a full disk shows only in git's words.
  const env = { ...options.env, GIT_ATTR_NOSYSTEM: "1", LANGUAGE: "en" };
  return { address: locationOf(workspace, publicUrl(url)), options: { ...options, env } };
}

/** Needs no folder of its own, so it writes nothing, and heeds the settings of no repository. */
export function lsRemote(
  workspace: Fetcher,
  url: string,
  flags: string[],
  patterns: string[] = [],
): Promise<GitResult> {
  const { address, options } = reach(workspace, url, parse(workspace.cwd).root);
  return tryGit([`--git-dir=${devNull}`, "ls-remote", ...flags, "--", address, ...patterns], options);
}

/** The commit of `HEAD` and of each branch and tag of a remote, by short name. A branch hides a tag, as in a clone. */
export async function remoteRefs(workspace: Fetcher, url: string): Promise<Map<string, string>> {
  const patterns = ["HEAD", "refs/heads/*", "refs/tags/*"];
  const listed = await lsRemote(workspace, url, [], patterns);
  if (!listed.ok) throw fetchFailed(url, listed.reason);
  const rows = listed.stdout.split("\n").map((line) => line.split("\t"));
  const under = (prefix: string): [string, string][] =>
    rows.flatMap(([commit = "", name = ""]) =>
      name.startsWith(prefix) ? [[name.replace(/^refs\/\w+\/|\^\{\}$/g, ""), commit]] : [],
    );
  return new Map([...under("refs/tags/"), ...under("refs/heads/"), ...under("HEAD")]);
}

/** Splits a browser URL's `<ref>/<folder>` at the longest ref that the remote has. */
export async function splitRefAndPath(
  workspace: Workspace,
  url: string,
  text: string,
): Promise<{ ref: string; path?: string }> {
  const refs = await remoteRefs(workspace, url);
  const segments = text.split("/");
  const length = segments.findLastIndex((_, last) => refs.has(segments.slice(0, last + 1).join("/"))) + 1 || 1;
  return { ref: checkRef(segments.slice(0, length).join("/")), path: segments.slice(length).join("/") || undefined };
}

/** Not every server gives out a commit by its id, and none takes a shortened one; then all history is fetched. */
async function fetchCommit(url: string, id: string, options: GitOptions, store: string): Promise<string | undefined> {
  const present = await resolveCommit(id, options);
  if (present) return present;
  const isShallow = statIfExists(join(options.cwd, ".git/shallow")) !== undefined;
  const direct = await tryGit(["fetch", "--progress", ...(isShallow ? ["--depth=1"] : []), "origin", id], options);
  if (!direct.ok) {
    const everything = [
      "--tags",
      ...(isShallow ? ["--unshallow"] : []),
      "origin",
      "+refs/heads/*:refs/remotes/origin/*",
    ];
    const fetched = await tryGit(["fetch", "--progress", ...everything], options);
    if (!fetched.ok) throw fetchFailed(url, fetched.reason, store);
  }
  return resolveCommit(id, options);
}

async function cloneInto(workspace: Fetcher, folder: string, request: CloneRequest): Promise<string> {
  const { url, ref } = request;
  const { address, options } = reach(workspace, url, folder);
  const store = workspace.folders.packages;
  const isUnnamed = ref === undefined || ref === "HEAD";
  const isNamed = !isUnnamed && (!isCommitId(ref) || (ref.length < 40 && (await remoteRefs(workspace, url)).has(ref)));
  const clone = (depth: string[]): ReturnType<typeof tryGit> => {
    const flags = ["--progress", "--no-checkout", "--no-local", "--template=", "--origin=origin", ...depth];
    const settings = CLONE_SETTINGS.map((setting) => `--config=${setting}`);
    return tryGit(
      ["clone", ...flags, ...settings, ...(isNamed ? [`--branch=${ref}`] : []), "--", address, "."],
      options,
    );
  };

  workspace.onProgress?.(`Fetching ${publicUrl(url)}`);
  let cloned = await clone(request.withHistory ? [] : ["--depth=1"]);
  if (!cloned.ok) {
    // Asking for the refs tells an unreachable server from a wrong ref, whatever words the server has for it.
    const refs = await remoteRefs(workspace, url);
    if (isNamed && !refs.has(ref)) throw refNotFound(url, ref, refs.keys());
    // Static HTTP servers cannot send part of a history.
    cloned = await clone([]);
    if (!cloned.ok) throw fetchFailed(url, cloned.reason, store);
  }

  const followsHead = isUnnamed || isNamed;
  const commit = await (followsHead ? resolveCommit("HEAD", options) : fetchCommit(url, ref, options, store));
  if (!commit) throw refNotFound(url, ref);
  // This file outranks the package's .gitattributes, which could otherwise start any filter that the user has set up.
  mkdirSync(join(folder, ".git/info"), { recursive: true });
  writeFileSync(join(folder, ".git/info/attributes"), "* -filter\n");
  await git(
    followsHead ? ["reset", "--quiet", "--hard"] : ["checkout", "--quiet", "--force", "--detach", commit],
    options,
  );
  if (!isUnnamed) await git(["update-ref", FETCHED_REF, commit], options);
  return commit;
}

/** Clones into a scratch folder, which the caller must discard. Nothing in the clone runs. */
export async function fetchClone(workspace: Fetcher, request: CloneRequest): Promise<Clone> {
  removeAbandoned(workspace.folders);
  const folder = scratchFolder(workspace.folders, "clone");
  try {
    return { folder, commit: await cloneInto(workspace, folder, request) };
  } catch (error) {
    discardClone({ folder });
    throw error;
  }
}

/** Does nothing to a clone that has been moved into the store. */
export function discardClone({ folder }: Pick<Clone, "folder">): void {
  rmSync(folder, { recursive: true, force: true });
}

export async function withClone<T>(
  workspace: Fetcher,
  request: CloneRequest,
  use: (clone: Clone) => Promise<T>,
): Promise<T> {
  const clone = await fetchClone(workspace, request);
  try {
    return await use(clone);
  } finally {
    discardClone(clone);
  }
}
