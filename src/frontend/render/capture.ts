import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { listFolder, readBytes } from "../../base/files.js";
import { compareText, oneLine, shorten } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import type { Look } from "./inspect-page.js";
import { depthFor, saveImage, VIEWPORTS } from "./screenshots.js";
import type { Server } from "./server.js";
import type { PageProblem, RenderReport, Screenshot } from "./types.js";
import { lookAt, type Visiting } from "./visit.js";
import type { Sighting } from "./watch-page.js";

const MOST = { characters: 400, elements: 5 };

export interface Capturing {
  workspace: Workspace;
  server: Server;
  routes: string[];
  /** Where the images go. */
  folder: string;
  /** The path of axe's script. */
  axe: string;
}

export type Captured = Pick<RenderReport, "browser" | "screenshots" | "problems" | "blockedHosts">;

function addProblem(problems: Map<string, PageProblem>, route: string, width: number, sighting: Sighting): void {
  const cut = (text: string): string => shorten(oneLine(text), MOST.characters);
  const elements = sighting.elements?.slice(0, MOST.elements).map(cut);
  const problem = { ...sighting, route, message: cut(sighting.message), ...(elements && { elements }) };
  const key = JSON.stringify(problem);
  problems.set(key, { ...problem, widths: [...new Set(problems.get(key)?.widths).add(width)] });
}

/** With a cache and a storage of its own, so that no route depends on an earlier one. */
async function lookAtRoute(
  browser: Browser,
  visiting: Visiting,
  route: string,
): Promise<(Look & Pick<Screenshot, "viewport">)[]> {
  const options = { reducedMotion: "reduce", serviceWorkers: "block", acceptDownloads: false } as const;
  const context = await browser.newContext(options);
  // One limit covers all that is done to a page.
  context.setDefaultTimeout(0);
  // Side by side, since most of a look is waiting.
  const looks = await Promise.all(
    VIEWPORTS.map(async (viewport) => ({ viewport, ...(await lookAt(context, visiting, { route, viewport })) })),
  );
  await context.close();
  return looks;
}

/** Looks at every route in every viewport. Its images replace those of an earlier capture. */
export async function capture(browser: Browser, capturing: Capturing): Promise<Captured> {
  const { workspace, server, routes, folder, axe } = capturing;
  for (const { name } of listFolder(folder)) rmSync(join(folder, name));
  const visiting = {
    settings: workspace.settings,
    server,
    depth: depthFor(routes),
    axeSource: readBytes(axe).toString(),
    blockedHosts: new Set<string>(),
  };
  const [screenshots, problems]: [Screenshot[], Map<string, PageProblem>] = [[], new Map()];
  for (const [index, route] of routes.entries()) {
    workspace.onProgress?.(`[${index + 1}/${routes.length}] ${route}`);
    for (const { viewport, sightings, images } of await lookAtRoute(browser, visiting, route)) {
      for (const sighting of sightings) addProblem(problems, route, viewport.width, sighting);
      screenshots.push(...images.map((image) => saveImage(folder, { number: index + 1, route, viewport }, image)));
    }
  }
  return {
    browser: browser.version(),
    screenshots,
    problems: [...problems.values()].sort((a, b) => compareText(b.severity, a.severity) || compareText(b.kind, a.kind)),
    blockedHosts: [...visiting.blockedHosts].sort(compareText),
  };
}
