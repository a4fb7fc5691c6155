import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { unlessBroken } from "./errors.js";
import { witnessed, witnessedLocation } from "./witness.js";

const MOST_LINKS = 40;

/** Whether `path` is `folder` or lies below it. Links are not resolved. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** An empty, `.` or `..` part, or a backslash. */
const NOT_PLAIN = /(^|\/)\.{0,2}(\/|$)|\\/;

/** A relative path with forward slashes, as stored files and messages spell it on every system. */
export function portableRelative(from: string, to: string): string {
  // `relative` takes both paths apart, which shows when there are thousands.
  const rest = to.startsWith(`${from}/`) ? to.slice(from.length + 1) : "";
  return from && !NOT_PLAIN.test(rest) ? rest : relative(from, to).split(sep).join("/");
}

/** Whether the way from `root` to `path` enters a folder named `.git`, in any letter case. */
export function entersGitFolder(root: string, path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(portableRelative(root, path));
}

/** Whether a typed path stays below the folder that it starts from, on every system. */
export function staysBelow(path: string): boolean {
  return !/^([/\\]|[a-z]:)/i.test(path) && !path.split(/[/\\]/).includes("..") && !path.includes("\0");
}

/** `join` for a folder that is normalised and a portable path of plain names, without the cost of normalising again. */
export function pathBelow(folder: string, path: string): string {
  return sep === "/" && path && !folder.endsWith("/") ? `${folder}/${path}` : join(folder, path);
}

/** Where the path leads, or would lead if what is missing were made: a dangling link is followed too. */
export function realLocation(path: string): string {
  return witnessedLocation(path, followLinks(path, MOST_LINKS));
}

function followLinks(path: string, linksLeft: number): string {
  // Asked first, because most paths in a plan do not exist yet, and throwing costs far more than asking.
  if (existsSync(path) || dirname(path) === path || linksLeft === 0) return realpathSync.native(path);
  const parent = followLinks(dirname(path), linksLeft);
  const last = join(parent, basename(path));
  return isLink(last) ? followLinks(resolve(parent, readlinkSync(last)), linksLeft - 1) : last;
}

/** False for what cannot be reached. */
export function isLink(path: string): boolean {
  return unlessBroken(() => lstatSync(witnessed(path), { throwIfNoEntry: false })?.isSymbolicLink()) === true;
}

/** `from` and each folder above it, ending with `top` or else the file system's root. */
export function ancestors(from: string, top?: string): string[] {
  const parent = dirname(from);
  return from === top || parent === from ? [from] : [from, ...ancestors(parent, top)];
}
