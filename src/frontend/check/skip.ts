// Which files are no part of the product's own interface.
import type { SkippedFile } from "./types.js";

type Reason = SkippedFile["reason"];

const NEVER_SOURCE: [Reason, RegExp][] = [
  ["vendored", /^(node_modules|bower_components|jspm_packages|site-packages|third[_-]party)$/],
  ["built", /^(storybook-static|playwright-report|htmlcov|_site|_build)$/],
  ["test", /^(__(tests?|mocks|fixtures|snapshots)__|\.storybook)$/],
  // These hold a site's theme, or pages that it serves.
  ["hidden", /^\.(?!vitepress$|vuepress$|well-known$)/],
];

const SOURCE_FOLDER = /(^|\/)(src|app|pages|routes|components)\//;
const ROUTES_FOLDER = /(^|\/)(app|pages|routes)\//;
/** Components, their styles, and pages in plain JavaScript. */
const COMPONENT = /\.(jsx|tsx|vue|svelte|astro|(module|component)\.\w+)$|(^|\/)(page|layout)\.js$/i;
/** Every folder below is a route or a feature. A bare `app` is also a common name for a whole package. */
const ONLY_ROUTES = /(^|\/)(pages|routes|src\/app)\//;

/** A product may have a page or a feature of the same name, so a component below the third folder is kept. */
const SELDOM_SOURCE: [Reason, RegExp, RegExp][] = [
  ["built", /^(dist|build|out|target|coverage)$/, SOURCE_FOLDER],
  ["vendored", /^vendors?$/, SOURCE_FOLDER],
  ["test", /^(tests?|e2e|cypress|fixtures|testdata)$/, ROUTES_FOLDER],
];

const BY_FILE_NAME: [Reason, RegExp][] = [
  ["minified", /[.-]min\.(css|html?|[cm]?js)$/i],
  ["test", /\.(test|spec|cy|stories|story)\.\w+$/i],
];

/** Nothing below a folder of this name is checked, so a walk need not enter it. */
export function folderSkipReason(name: string): Reason | undefined {
  return NEVER_SOURCE.find(([, pattern]) => pattern.test(name))?.[0];
}

/**
 * `path` has forward slashes, and starts below `scanned`, which is empty or ends in a slash. The names in `scanned`
 * can keep a file, but never skip one.
 */
export function skipReason(path: string, scanned = ""): Reason | undefined {
  let above = scanned;
  for (const folder of path.split("/").slice(0, -1)) {
    const applies = ([reason, name, keptBelow]: (typeof SELDOM_SOURCE)[number]): boolean =>
      name.test(folder) &&
      !(COMPONENT.test(path) && keptBelow.test(above)) &&
      !(reason !== "vendored" && ONLY_ROUTES.test(above));
    const reason = folderSkipReason(folder) ?? SELDOM_SOURCE.find(applies)?.[0];
    if (reason) return reason;
    above += `${folder}/`;
  }
  return BY_FILE_NAME.find(([, pattern]) => pattern.test(path))?.[0];
}

const MINIFIABLE = /\.(css|[cm]?js)$/i;

/** By its blocks and not by the length of its lines, since a written file may hold a long `data:` address. */
export function looksMinified(path: string, text: string): boolean {
  if (!MINIFIABLE.test(path)) return false;
  const blocks = text.split("}").length - 1;
  return blocks >= 100 && blocks >= 10 * text.split("\n").length;
}
