import { basename, dirname, join, resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { publicUrl, withoutQuery } from "../base/credentials.js";
import { UsageError, UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { ancestors, portableRelative, realLocation, staysBelow } from "../base/paths.js";
import { isGitLocation, isPackageName, isRef } from "../config/package-rules.js";

/** What the user typed after `add`, understood. */
interface PackageSource {
  /** Safe to store and print. A local repository is an absolute path. */
  url: string;
  /** As typed, with any credentials, for this one fetch. */
  fetchUrl: string;
  /** The folder of the repository to look in. */
  path?: string;
  /** From a browser URL: `<ref>/<folder>`. A ref may hold slashes, so only the remote can say where it ends. */
  refAndPath?: string;
}

const GITHUB_SHORTHAND =
  /^(?:github:|(?:www\.)?github\.com\/)?([a-z0-9][\w-]*\/[\w.-]+)((?:\/(?:tree|blob)\/.+)?)\/?$/i;
const BROWSER_URL = /^(https?:\/\/[^/]+\/[^/]+\/.+?)(?:\/-)?\/(?:tree|blob)\/(.+)$/;

/** git's own test: no scheme, and no colon before the first slash. */
export function isLocalPath(url: string): boolean {
  return !/^[^/\\]+:/.test(url) || /^[a-z]:[/\\]/i.test(url);
}

function localSource(path: string): PackageSource {
  const isSkillFile = /^skill\.md$/i.test(basename(path)) && statIfExists(path)?.isFile();
  const folder = realLocation(isSkillFile ? dirname(path) : path);
  if (!statIfExists(folder)?.isDirectory()) {
    throw new UserError("SOURCE_NOT_FOUND", "There is no such folder", {
      path,
      hint: "Give a git URL, a GitHub owner/repo, or the path of a git repository.",
    });
  }
  const isBare = statIfExists(join(folder, "HEAD")) && statIfExists(join(folder, "objects"));
  const root = isBare ? folder : ancestors(folder).find((parent) => statIfExists(join(parent, ".git")));
  if (!root) {
    throw new UserError("SOURCE_NOT_GIT", "The folder is in no git repository, so it cannot be pinned to a commit", {
      path,
      hint: "Run `git init` and commit there, or copy its skills into .kitbag/skills.",
    });
  }
  return { url: root, fetchUrl: root, path: portableRelative(root, folder) || undefined };
}

function remoteSource(typed: string): PackageSource {
  if (/^https?:/i.test(typed) && !URL.canParse(typed)) throw invalidSource(typed);
  const address = /^https?:/i.test(typed) ? withoutQuery(typed).replace(/\/+$/, "") : withoutQuery(typed);
  const [, fetchUrl = address, rest] = BROWSER_URL.exec(address) ?? [];
  const url = publicUrl(fetchUrl);
  if (rest === undefined) return { url, fetchUrl };
  const refAndPath = unescapeUrl(rest).replace(/\/SKILL\.md$/i, "");
  if (!staysBelow(refAndPath)) throw invalidSource(typed);
  return { url, fetchUrl, refAndPath };
}

function invalidSource(typed: string): UsageError {
  const hint = /^https?:.*@/is.test(typed)
    ? "Check the address, and percent-encode any punctuation in a password."
    : "Give an https, ssh, git or file URL, a GitHub owner/repo, or the path of a git repository.";
  const shown = typed.replace(/(\/\/|^(?=[^/]*:[^/]*@)).*@/s, "$1").replace(/[?#].*/s, "");
  return new UsageError("SOURCE_INVALID", `"${shown}" is not a source that kitbag can fetch`, { hint });
}

export function parseSource(text: string, { cwd, home }: { cwd: string; home: string }): PackageSource {
  const typed = text.trim().replace(/^git\+(?=\w+:\/\/)/, "");
  if (!isGitLocation(typed)) throw invalidSource(typed);
  const path = resolve(
    cwd,
    typed.replace(/^~(?=$|[/\\])/, () => home),
  );
  const [, repository, rest] = GITHUB_SHORTHAND.exec(typed.replace(/[?#].*/, "")) ?? [];
  if (repository && !statIfExists(path)) return remoteSource(`https://github.com/${repository}${rest}`);
  return isLocalPath(typed) ? localSource(path) : remoteSource(typed);
}

export function checkRef(ref: string): string {
  if (isRef(ref)) return ref;
  throw new UsageError("REF_INVALID", `"${ref}" is not a branch, tag or commit`, { hint: "Give its plain name." });
}

/** The lookbehind keeps a long run of slashes from being searched once for each. */
function withoutEnding(url: string): string {
  return url.replace(/(?<!\/)\/+$/, "").replace(/\/?\.git$/, "");
}

/** Whether two spellings name one repository. */
export function isSameRepository(a: string, b: string): boolean {
  const plain = (url: string): string => withoutEnding(url.replace(/^file:\/\/(.*)/, (_, path) => unescapeUrl(path)));
  return plain(a) === plain(b);
}

/** Names to try in turn: the repository's, then with its owner's in front, since so many are called `skills`. */
export function defaultNames(url: string): string[] {
  const path = withoutEnding(url).replaceAll(":", "/");
  const clean = (name: string): string =>
    unescapeUrl(name)
      .replace(/[^\w.-]+/g, "-")
      .slice(-64)
      .replace(/^[^a-z0-9]+|[^a-z0-9]+$/gi, "");
  return [clean(basename(path)), clean(`${basename(dirname(path))}-${basename(path)}`)].filter(isPackageName);
}
