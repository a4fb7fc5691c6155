// Answers are filed under a path, but another repository may come to stand there.
import { join } from "node:path";
import { withoutCredentials } from "../base/credentials.js";
import { unlessBroken } from "../base/errors.js";
import { leadsOutside, lstatIfExists, MOST_BYTES, readTextIfExists } from "../base/files.js";
import { birthOf, type Project } from "../config/project.js";

/** The first remote's URL, which for a clone is where it came from. git is not started, as hooks ask too. */
function firstRemote({ commonFolder }: Project): string | undefined {
  const file = join(commonFolder, "config");
  const text = unlessBroken(() => !leadsOutside(commonFolder, file) && readTextIfExists(file, MOST_BYTES.handWritten));
  const url = text ? /^[ \t]*url[ \t]*=(.*)$/im.exec(text)?.[1]?.trim() : undefined;
  return url && withoutCredentials(url);
}

/** Whether it is a git repository with no remote, and so holds only what its user put there. */
export function isHomeMade(project: Project): boolean {
  return lstatIfExists(project.commonFolder)?.isDirectory() === true && firstRemote(project) === undefined;
}

export function identityOf(project: Project): string[] {
  const remote = firstRemote(project);
  return [`made ${project.madeAt}`, ...(remote ? [`from ${remote}`] : [])];
}

/** One repository has an https and an ssh address, with or without `.git`. */
function placeOf(remote: string): string {
  return remote
    .replace(/^(?:[a-z+]+:\/\/(?:[^/@]*@)?([^/]+)\/|(?:[^/@:]*@)?([^/:]+):(?!\/\/))/, "$1$2/")
    .replace(/(?:\.git)?\/?$/, "");
}

/** Whether `git init` made it: its first commit was made here, or it has had neither a commit nor a clone's refs. */
function wasStartedHere({ commonFolder }: Project): boolean {
  const log = join(commonFolder, "logs/HEAD");
  const text = unlessBroken(() => !leadsOutside(commonFolder, log) && readTextIfExists(log));
  if (text) return /^[^\t\n]*\tcommit \(initial\)/.test(text);
  return ["packed-refs", "reftable"].every((name) => !lstatIfExists(join(commonFolder, name)));
}

/** It is the same folder, or that folder after `git init`, or a new clone of the same remote. */
export function hasIdentity(project: Project, [made, from]: string[]): boolean {
  if (project.madeAt !== 0 && made === `made ${project.madeAt}`) return true;
  const now = firstRemote(project);
  if (from !== undefined) return now !== undefined && placeOf(now) === placeOf(from.replace("from ", ""));
  // Without a time or a remote, nothing tells two repositories apart.
  if (made === "made 0") return true;
  return made === `made ${birthOf(project.repositoryRoot)}` && (now === undefined || wasStartedHere(project));
}
