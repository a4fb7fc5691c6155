import type { BrowserContext } from "playwright-core";
import type { Settings } from "../../config/settings.js";
import { blocking, type Inspection, inspectPage, type Look } from "./inspect-page.js";
import type { Server } from "./server.js";
import type { Screenshot } from "./types.js";
import { type Sighting, watchPage } from "./watch-page.js";

const MOST_ATTEMPTS = 4;

/** What all the pages of a render share. */
export interface Visiting extends Pick<Inspection, "depth" | "axeSource"> {
  settings: Settings;
  server: Server;
  /** Added to. */
  blockedHosts: Set<string>;
}

const notLoaded = (why: string): Look => ({ sightings: [blocking("load", why)], images: [] });

/** Vite reloads a page once it has optimised the dependencies that it found late, and apps redirect. */
async function visit(inspection: Inspection, url: string): Promise<Look> {
  const { page, watch } = inspection;
  await page.goto(url, { waitUntil: "commit" });
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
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
export async function lookAt(
  context: BrowserContext,
  { settings, server, depth, axeSource, blockedHosts }: Visiting,
  { route, viewport }: Pick<Screenshot, "route" | "viewport">,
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
    const inspection = { page, watch, width: viewport.width, depth, axeSource, advisoryAxeRules };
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
