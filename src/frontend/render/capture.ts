import type { Browser, BrowserContext } from "playwright-core";
import { readBytes } from "../../base/files.js";
import { compareText, oneLine, shorten } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { blocking, type Inspection, inspectPage, type Look } from "./inspect-page.js";
import { depthFor, saveImage, VIEWPORTS } from "./screenshots.js";
import type { Server } from "./server.js";
import type { PageProblem, RenderReport, Screenshot } from "./types.js";
import { type Sighting, watchPage } from "./watch-page.js";

const MOST = { attempts: 4, characters: 400, elements: 5 };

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

const notLoaded = (why: string): Look => ({ sightings: [blocking("load", why)], images: [] });

/** Vite reloads a page once it has optimised the dependencies that it found late, and apps redirect. */
async function visit(inspection: Inspection, url: string): Promise<Look> {
  const { page, watch } = inspection;
  await page.goto(url, { waitUntil: "commit" });
  for (let attempt = 1; attempt <= MOST.attempts; attempt++) {
    await watch.settle();
    const loads = watch.loads();
    const look = await inspectPage(inspection).catch((error) => {
      if (watch.loads() === loads) throw error;
    });
    if (watch.leftFor()) throw new Error("It left its server");
    if (look && watch.loads() === loads) return look;
  }
  return notLoaded("The page keeps reloading");
}

function redirection(asked: string, reached: string): Sighting[] {
  const [from, to] = [asked, reached].map((url) => new URL(url).pathname.replace(/(.)\/$/, "$1"));
  return from === to ? [] : [{ kind: "redirect", severity: "advisory", message: `It led to ${to}, which is shown` }];
}

/** Each width gets a page of its own, since scripts read the width as they start. */
async function lookAt(
  context: BrowserContext,
  { workspace: { settings }, server, routes }: Capturing,
  { route, viewport }: Pick<Screenshot, "route" | "viewport">,
  { axeSource, blockedHosts }: { axeSource: string; blockedHosts: Set<string> },
): Promise<Look> {
  const page = await context.newPage();
  const watch = watchPage(page, server.origin, blockedHosts);
  const seconds = settings["frontend.timeoutSeconds"];
  let timer: NodeJS.Timeout | undefined;
  const cutShort = new Promise<Look>((resolve) => {
    timer = setTimeout(() => resolve(notLoaded(`The page was not ready within ${seconds} s`)), seconds * 1000);
    page.on("crash", () => resolve(notLoaded("The page crashed")));
  });
  try {
    await page.setViewportSize(viewport);
    const advisoryAxeRules = settings["frontend.advisoryAxeRules"];
    const inspection = { page, watch, width: viewport.width, depth: depthFor(routes), axeSource, advisoryAxeRules };
    const look = await Promise.race([visit(inspection, server.urlOf(route)), cutShort]);
    if (look.images.length > 0) look.sightings.push(...redirection(server.origin + route, page.url()));
    return look;
  } catch (error) {
    server.signal.throwIfAborted();
    if (watch.leftFor()) return notLoaded(`The page leads to another host, ${watch.leftFor()}`);
    // An error status with no body fails the navigation.
    if (watch.sightings().some(({ kind }) => kind === "status")) return { sightings: watch.sightings(), images: [] };
    return notLoaded(`The page could not be captured: ${(error as Error).message.split("\n")[0]}`);
  } finally {
    clearTimeout(timer);
    await page.close();
  }
}

function addProblem(problems: Map<string, PageProblem>, route: string, width: number, sighting: Sighting): void {
  const cut = (text: string): string => shorten(oneLine(text), MOST.characters);
  const elements = sighting.elements?.slice(0, MOST.elements).map(cut);
  const problem = { ...sighting, route, message: cut(sighting.message), ...(elements && { elements }) };
  const key = JSON.stringify(problem);
  problems.set(key, { ...problem, widths: [...new Set(problems.get(key)?.widths).add(width)] });
}

/** Looks at every route in every viewport. */
export async function capture(browser: Browser, capturing: Capturing): Promise<Captured> {
  const { workspace, routes, folder, axe } = capturing;
  const context = await browser.newContext({
    reducedMotion: "reduce",
    serviceWorkers: "block",
    acceptDownloads: false,
  });
  // One limit covers all that is done to a page.
  context.setDefaultTimeout(0);
  const shared = { axeSource: readBytes(axe).toString(), blockedHosts: new Set<string>() };
  const [screenshots, problems]: [Screenshot[], Map<string, PageProblem>] = [[], new Map()];
  for (const [index, route] of routes.entries()) {
    workspace.onProgress?.(`[${index + 1}/${routes.length}] ${route}`);
    // Side by side, since most of a look is waiting.
    const looks = await Promise.all(
      VIEWPORTS.map(async (viewport) => ({
        viewport,
        ...(await lookAt(context, capturing, { route, viewport }, shared)),
      })),
    );
    for (const { viewport, sightings, images } of looks) {
      for (const sighting of sightings) addProblem(problems, route, viewport.width, sighting);
      screenshots.push(...images.map((image) => saveImage(folder, { number: index + 1, route, viewport }, image)));
    }
  }
  await context.close();
  return {
    browser: browser.version(),
    screenshots,
    problems: [...problems.values()].sort((a, b) => compareText(b.severity, a.severity) || compareText(b.kind, a.kind)),
    blockedHosts: [...shared.blockedHosts].sort(compareText),
  };
}
