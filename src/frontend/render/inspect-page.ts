import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { count } from "../../base/text.js";
import { DEV_ELEMENTS } from "./frameworks.js";
import { hideAll, idle, measurePage, overlayText, runAxe, scrollThrough, showsContent } from "./in-page.js";
import type { AxeViolation } from "./page-globals.js";
import { type Image, photograph } from "./screenshots.js";
import type { PageWatch, Sighting } from "./watch-page.js";

/** An app may start from a timer, or fade in. */
const BLANK = { looks: 15, pauseMs: 200 };
/** Layout rounds fractions of a pixel up. */
const OVERFLOW_ALLOWED_PX = 1;
const BLOCKING_IMPACTS = ["serious", "critical"];

export interface Inspection {
  page: Page;
  watch: PageWatch;
  width: number;
  /** How far down to capture, in px. */
  depth: number;
  axeSource: string;
  advisoryAxeRules: string[];
}

export interface Look {
  sightings: Sighting[];
  images: Image[];
}

export const blocking = (kind: Sighting["kind"], message: string): Sighting => ({
  kind,
  severity: "blocking",
  message,
});

/** Why there is nothing on the page to measure, if so. */
async function obstacle({ page, watch }: Inspection): Promise<Sighting | undefined> {
  for (let look = 1; ; look++) {
    await page.evaluate(idle);
    await watch.settle();
    const overlay = await page.evaluate(overlayText, DEV_ELEMENTS.overlays);
    if (overlay !== undefined) return blocking("overlay", `The framework shows an error: ${overlay}`);
    if (await page.evaluate(showsContent, DEV_ELEMENTS.toolbars)) return undefined;
    if (look === BLANK.looks) return blocking("blank", "The page shows no text, image or control");
    await sleep(BLANK.pauseMs);
  }
}

function sightingOf({ id, impact, help, nodes }: AxeViolation, advisoryRules: string[]): Sighting {
  // Such as the two colours and their ratio.
  const detail = nodes[0]?.failureSummary?.split("\n")[1]?.trim();
  return {
    kind: "axe",
    severity: BLOCKING_IMPACTS.includes(impact ?? "") && !advisoryRules.includes(id) ? "blocking" : "advisory",
    message: `${help} (${impact}, ${count(nodes.length, "element")})${detail ? `. ${detail}` : ""}`,
    rule: id,
    elements: nodes.map(({ target }) => target.flat().join(" ")),
  };
}

/** Measures and photographs the document that is loaded now. It throws if another takes its place meanwhile. */
export async function inspectPage(inspection: Inspection): Promise<Look> {
  const { page, watch, width, depth, axeSource, advisoryAxeRules } = inspection;
  const found = await obstacle(inspection);
  if (!found) {
    await page.evaluate(scrollThrough, depth);
    await watch.settle();
    await page.evaluate(hideAll, DEV_ELEMENTS.toolbars);
  }
  // The screenshots go first, since they run each animation to its end. Text that is fading in has no contrast yet.
  const images = await photograph(page, width, (await page.evaluate(measurePage)).height, depth);
  // What an error page lacks is of no interest.
  if (found || watch.sightings().some(({ kind }) => kind === "status"))
    return { sightings: [...(found ? [found] : []), ...watch.sightings()], images };

  const sightings: Sighting[] = [];
  const { overflow, elements } = await page.evaluate(measurePage);
  if (overflow > OVERFLOW_ALLOWED_PX)
    sightings.push({ ...blocking("overflow", `The page scrolls sideways by ${overflow} px`), elements });
  await page.evaluate(`${axeSource}\n;undefined`);
  const violations = await page.evaluate(runAxe);
  return {
    sightings: [...watch.sightings(), ...sightings, ...violations.map((one) => sightingOf(one, advisoryAxeRules))],
    images,
  };
}
