import { join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { readBytes, statIfExists } from "../../base/files.js";
import { compareText } from "../../base/text.js";
import type { App } from "./find-app.js";
import { type Router, STATIC_ROUTER } from "./frameworks.js";
import type { RenderReport } from "./types.js";

export const MOST_ROUTES = 8;

/** Private folders, Next's slots and interceptions, tests and declarations, and the pages that show an error. */
const NO_PAGE = /(^|\/)([_.@]|\(\.)|\.(test|spec|stories|d)$|^(404|500)(\.html)?$/;
/** A group, or a parameter that may be left out. */
const UNSPOKEN = /^(\(.*\)|\[\[.*\]\]|)$/;
const WHOLE_PAGE = /<(!doctype\s+html|html|title)\b/i;

export interface RoutePlan extends Pick<RenderReport, "routes" | "omittedRoutes" | "dynamicRoutes"> {
  /** The routes that would have been rendered, had none been named for this run. */
  skipped: string[];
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

/** Checks routes that a person typed, and drops repeats. */
export function namedRoutes(typed: string[]): string[] {
  const routes = [...new Set(typed.map((route) => route.trim()))];
  const wrong = routes.find((route) => !/^\/(?![/\\])\P{Cc}*$/u.test(route));
  if (wrong !== undefined) {
    const hint = "Give a path such as /pricing. kitbag chooses the host and the port.";
    throw new UsageError("USAGE", `"${wrong}" is not a route`, { hint });
  }
  if (routes.length > MOST_ROUTES) throw new UsageError("USAGE", `A render takes at most ${MOST_ROUTES} routes`);
  return routes;
}

/** `files` and `changed` start at the app's folder. Of too many routes, the root and the changed pages are kept first. */
export function planRoutes(
  { folder, command, framework }: App,
  { files, changed, configured, asked }: Record<"files" | "changed" | "configured" | "asked", string[]>,
): RoutePlan {
  const routers = framework?.routers ?? (command ? [] : [STATIC_ROUTER]);
  const pagesAmong = (paths: string[]): string[] =>
    paths.flatMap((file) => {
      const routes = routers.flatMap((router) => routeOf(file, router) ?? []);
      return routes.length > 0 && isFragment(join(folder, file)) ? [] : routes;
    });
  const found = [...new Set(pagesAmong(files))].sort(compareText);
  const isDynamic = (route: string): boolean => framework !== undefined && route.includes("[");
  const edited = new Set(["/", ...pagesAmong(changed)]);
  const depth = (route: string): number => route.split("/").filter(Boolean).length;
  const fixed = found
    .filter((route) => !isDynamic(route))
    .sort((a, b) => Number(edited.has(b)) - Number(edited.has(a)) || depth(a) - depth(b));

  const usual = [configured, fixed.slice(0, MOST_ROUTES)].find(({ length }) => length > 0) ?? ["/"];
  const routes = asked.length > 0 ? asked : usual;
  const notRendered = (route: string): boolean => !routes.includes(route);
  return {
    routes,
    omittedRoutes: [...new Set([...usual, ...fixed])].filter(notRendered),
    dynamicRoutes: found.filter(isDynamic),
    skipped: usual.filter(notRendered),
  };
}
