import { UsageError } from "../../base/errors.js";
import { type Pages, pagesAt } from "./pages.js";
import type { RenderReport } from "./types.js";

export const MOST_ROUTES = 8;

export interface RoutePlan extends Pick<RenderReport, "routes" | "omittedRoutes" | "dynamicRoutes"> {
  /** The routes that would have been rendered, had none been named for this run. */
  skipped: string[];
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

/** The changed pages come first, whatever is configured. Then come the configured routes, or else the shallowest. */
export function planRoutes(pages: Pages, { configured, asked }: Record<"configured" | "asked", string[]>): RoutePlan {
  const shownBy = (routes: string[]): Set<string> => new Set(routes.flatMap((route) => pagesAt(route, pages)));
  const depth = (route: string): number => route.split("/").filter(Boolean).length;
  const fixed = pages.fixed.toSorted((a, b) => depth(a) - depth(b));
  const named = shownBy(configured);
  const unnamed = fixed.filter((page) => pages.changed.includes(page) && !named.has(page));
  const wanted = configured.length > 0 ? [...configured, ...unnamed] : fixed;
  const changed = wanted.filter((route) => pagesAt(route, pages).some((page) => pages.changed.includes(page)));
  const chosen = [...new Set([...changed, ...wanted])].slice(0, MOST_ROUTES);
  const usual = chosen.length > 0 ? chosen : ["/"];
  const routes = asked.length > 0 ? asked : usual;
  const shown = shownBy(routes);
  const left = [...usual, ...configured, ...fixed.filter((page) => !shown.has(page))];
  const notRendered = (route: string): boolean => !routes.includes(route);
  return {
    routes,
    omittedRoutes: [...new Set(left)].filter(notRendered),
    dynamicRoutes: pages.dynamic,
    skipped: usual.filter(notRendered),
  };
}
