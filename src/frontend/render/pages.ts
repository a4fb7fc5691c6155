// The pages that an app's files make, and which of them a change or a route is about.
import { join, posix } from "node:path";
import { readBytes, statIfExists } from "../../base/files.js";
import { isInside, portableRelative } from "../../base/paths.js";
import { compareText } from "../../base/text.js";
import type { Place } from "../../evidence/folders.js";
import { hasFrontendEnding } from "../check/kinds.js";
import { skipReason } from "../check/skip.js";
import type { App } from "./find-app.js";
import { type Router, STATIC_ROUTER } from "./frameworks.js";

/** Private folders, Next's slots and interceptions, tests and declarations, and the pages that show an error. */
const NO_PAGE = /(^|\/)([_.@]|\(\.)|\.(test|spec|stories|d)$|^(404|500)(\.html)?$/;
/** A group, or a parameter that may be left out. */
const UNSPOKEN = /^(\(.*\)|\[\[.*\]\]|)$/;
const WHOLE_PAGE = /<(!doctype\s+html|html|title)\b/i;
/** Such a page owns its folder. */
const FOLDER_PAGE = /(^|\/)(page\.(?!html)|\+page)[^/]*$/;

/** Each as its route. */
export interface Pages {
  fixed: string[];
  /** These need a parameter, and are spelt as their files are. */
  dynamic: string[];
  /** Of both kinds, those whose own files have changed. */
  changed: string[];
}

function routeOf(file: string, { folders, file: pattern }: Router): string | undefined {
  const folder = folders.find((one) => one === "" || file.startsWith(`${one}/`));
  const match = folder === undefined ? null : pattern.exec(file.slice(folder.length).replace(/^\//, ""));
  if (!match) return undefined;
  const name = match[1] ?? "";
  if (NO_PAGE.test(name)) return undefined;
  const segments = name
    .replace(/(^|\/)index$/, "")
    .split("/")
    .filter((segment) => !UNSPOKEN.test(segment));
  return `/${segments.join("/")}`.replace(/\/index\.html$/, "/").replace(/[%?#\\]/g, encodeURIComponent);
}

/** A site's HTML files include fragments, and the tokens that search engines ask for. */
function isFragment(path: string): boolean {
  if (!/(?<![/\\]index)\.html?$/.test(path)) return false;
  return !statIfExists(path)?.isFile() || !WHOLE_PAGE.test(readBytes(path).toString());
}

/** Of paths from the repository's root, those in the app, from its folder. */
export function inApp({ project }: Place, { folder }: App, paths: string[]): string[] {
  return paths
    .map((path) => join(project.repositoryRoot, path))
    .filter((path) => isInside(folder, path))
    .map((path) => portableRelative(folder, path));
}

const stemOf = (file: string): string => file.replace(/\.[^/]*$/, "");

/** A page's own file, markup or styles of the same name, and those in its folder that no nearer page owns. */
function ownersOf(file: string, pageFiles: string[]): string[] {
  if (pageFiles.includes(file)) return [file];
  if (!hasFrontendEnding(file) || skipReason(file)) return [];
  const namesakes = pageFiles.filter((page) => stemOf(page) === stemOf(file));
  if (namesakes.length > 0) return namesakes;
  const above = pageFiles.filter((page) => FOLDER_PAGE.test(page) && file.startsWith(`${posix.dirname(page)}/`));
  return above.sort((a, b) => posix.dirname(b).length - posix.dirname(a).length).slice(0, 1);
}

/** `files` and `changed` start at the app's folder. */
export function findPages({ folder, command, framework }: App, files: string[], changed: string[]): Pages {
  const routers = framework?.routers ?? (command ? [] : [STATIC_ROUTER]);
  const routesOf = (file: string): string[] => routers.flatMap((router) => routeOf(file, router) ?? []);
  const routesAmong = (paths: string[]): string[] => [...new Set(paths.flatMap(routesOf))].sort(compareText);
  const pageFiles = files.filter((file) => routesOf(file).length > 0 && !isFragment(join(folder, file)));
  const isDynamic = (route: string): boolean => framework !== undefined && route.includes("[");
  const all = routesAmong(pageFiles);
  const present = new Set(files);
  return {
    fixed: all.filter((route) => !isDynamic(route)),
    dynamic: all.filter(isDynamic),
    changed: routesAmong(changed.filter((file) => present.has(file)).flatMap((file) => ownersOf(file, pageFiles))),
  };
}

/** Without what servers take either way, and with the root as "". */
const plain = (route: string): string => route.replace(/[?#].*/, "").replace(/(\/index)?(\.html?)?\/*$/, "");

function patternOf(page: string): RegExp {
  const parts = plain(page).split(/(\[+[^\]]*\]+)/);
  const source = parts.map((part, at) => {
    if (at % 2 === 0) return part.replace(/[^\w/]/g, "\\$&");
    return part.includes("...") ? ".+" : "[^/]+";
  });
  return new RegExp(`^${source.join("")}$`);
}

/** The pages that `route` may show. One that fits none is taken to start with a base path or a locale. */
export function pagesAt(route: string, pages: Pages): string[] {
  if (pages.fixed.includes(route)) return [route];
  const path = plain(route);
  const fixed = pages.fixed.filter((page) => plain(page) === path);
  const found = fixed.length > 0 ? fixed : pages.dynamic.filter((page) => patternOf(page).test(path));
  return found.length > 0 || path === "" ? found : pagesAt(path.replace(/^\/[^/]*/, ""), pages);
}
