import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { withoutCredentials } from "../base/credentials.js";
import { UserError } from "../base/errors.js";
import { listFolder, statIfExists } from "../base/files.js";
import { type GitOptions, git, tryGit } from "../base/git.js";
import { didYouMean } from "../base/nearest.js";
import { shortCommit } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { FETCHED_REF, gitOptions, isAncestor, resolveCommit } from "./checkout.js";
import { checkRef, isLocalPath } from "./source.js";
import { incomingFolder } from "./store.js";

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

// One commit must give the same bytes on every machine. Saved in the clone, so that the user's own git agrees there.
const CLONE_SETTINGS = ["core.autocrlf=false", "core.eol=lf", `core.attributesFile=${devNull}`];

/** A fresh checkout that nothing refers to yet. */
export interface Clone {
  folder: string;
  commit: string;
}

export interface CloneRequest {
  /** A path is taken from the project's root. */
  url: string;
  /** A branch, tag or commit. */
  ref?: string;
  /** Fetch all history, to compare commits; otherwise as little as the server allows. */
  withHistory?: boolean;
}

/** A workspace whose fetches carry a login. */
export interface Fetcher extends Workspace {
  login?: Required<Pick<GitOptions, "settings" | "secrets">>;
}

export function isCommitId(ref: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(ref);
}

function fetchFailed(url: string, reason: string): UserError {
  return new UserError("FETCH_FAILED", `Cannot fetch ${withoutCredentials(url)}: ${reason}`, {
    hint: "Check the address, your network and your git credentials: kitbag needs what `git clone` needs.",
    cause: reason,
  });
}

function refNotFound(url: string, ref: string | undefined, known: Iterable<string> = []): UserError {
  const shown = withoutCredentials(url);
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

/** git saves the address that it is given, so it is given one without credentials, and a rule that puts them back. */
function reach(workspace: Fetcher, url: string, cwd: string): { address: string; options: GitOptions } {
  const address = withoutCredentials(url);
  const rule = address === url ? [] : [`url.${url.replaceAll("=", "%3D")}.insteadOf=${address}`];
  const settings = [...rule, ...(workspace.login?.settings ?? [])];
  const secrets = workspace.login?.secrets;
  const options = gitOptions(workspace, cwd);
  const env = { ...options.env, GIT_ATTR_NOSYSTEM: "1" };
  return { address: locationOf(workspace, address), options: { ...options, env, settings, secrets } };
}

/** The commit of `HEAD` and of each branch and tag of a remote, by short name. A branch hides a tag, as in a clone. */
export async function remoteRefs(workspace: Fetcher, url: string): Promise<Map<string, string>> {
  const scratch = incomingFolder(workspace.folders);
  mkdirSync(scratch, { recursive: true });
  const patterns = ["HEAD", "refs/heads/*", "refs/tags/*"];
  const { address, options } = reach(workspace, url, scratch);
  const listed = await tryGit(["ls-remote", "--", address, ...patterns], options);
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
async function fetchCommit(url: string, id: string, options: GitOptions): Promise<string | undefined> {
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
    if (!fetched.ok) throw fetchFailed(url, fetched.reason);
  }
  return resolveCommit(id, options);
}

async function cloneInto(workspace: Fetcher, folder: string, request: CloneRequest): Promise<string> {
  const { url, ref } = request;
  const { address, options } = reach(workspace, url, folder);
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

  workspace.onProgress?.(`Fetching ${withoutCredentials(url)}`);
  let cloned = await clone(request.withHistory ? [] : ["--depth=1"]);
  if (!cloned.ok) {
    // Asking for the refs tells an unreachable server from a wrong ref without reading git's translated messages.
    const refs = await remoteRefs(workspace, url);
    if (isNamed && !refs.has(ref)) throw refNotFound(url, ref, refs.keys());
    // Static HTTP servers cannot send part of a history.
    cloned = await clone([]);
    if (!cloned.ok) throw fetchFailed(url, cloned.reason);
  }

  const followsHead = isUnnamed || isNamed;
  const commit = await (followsHead ? resolveCommit("HEAD", options) : fetchCommit(url, ref, options));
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

/** Clones into a scratch folder, which is deleted afterwards unless `use` has moved it. Nothing in the clone runs. */
export async function withClone<T>(
  workspace: Fetcher,
  request: CloneRequest,
  use: (clone: Clone) => Promise<T>,
): Promise<T> {
  const incoming = incomingFolder(workspace.folders);
  mkdirSync(incoming, { recursive: true });
  for (const { name } of listFolder(incoming)) {
    const age = Date.now() - (statIfExists(join(incoming, name))?.mtimeMs ?? Date.now());
    if (age > ABANDONED_AFTER_MS) rmSync(join(incoming, name), { recursive: true, force: true });
  }
  const folder = mkdtempSync(join(incoming, "clone-"));
  try {
    return await use({ folder, commit: await cloneInto(workspace, folder, request) });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The files of an earlier commit, which last as long as the clone's history. */
export async function checkOutEarlier(workspace: Workspace, clone: Clone, commit: string): Promise<string> {
  const folder = join(clone.folder, ".git/earlier");
  await git(["worktree", "add", "--detach", folder, commit], gitOptions(workspace, clone.folder));
  return folder;
}

/** Refuses a new commit that does not descend from the one in use. The clone must hold its history. */
export async function refuseRewrittenHistory(
  workspace: Workspace,
  name: string,
  clone: Clone,
  inUse: string,
  hint = "Its history was rewritten, or your clone has commits of its own. To take it anyway, remove it and add it again.",
): Promise<void> {
  if (await isAncestor(inUse, clone.commit, gitOptions(workspace, clone.folder))) return;
  const message = `${name} cannot be fast-forwarded: upstream ${shortCommit(clone.commit)} does not descend from ${shortCommit(inUse)}`;
  throw new UserError("NOT_FAST_FORWARD", `${message}, which stays in use`, { hint });
}
