// Each render is a folder of its own, whose record is written last, so renders that overlap need no lock.

import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { ifWritable } from "../../base/cache-write.js";
import { listFolder, statIfExists } from "../../base/files.js";
import { readStored, type StoredFormat, storedText } from "../../base/stored-file.js";
import { DAY_MS } from "../../base/timers.js";
import { writeAtomically } from "../../base/write.js";
import type { Workspace } from "../../config/workspace.js";
import { evidenceFolder, evidenceFolders, type Place } from "../../evidence/folders.js";
import { inTurn, turnAfter, turnName, turnOf } from "../../evidence/turns.js";
import { fingerprintOf } from "../../library/trust-rules.js";
import type { RenderReport } from "./types.js";

const FOLDER = "render";
const RECORD = "render.json";
const KEPT = { renders: 3, days: 30, unfinishedDays: 1 };

interface StoredRender {
  report: RenderReport;
  settingsHash: string;
}

const texts = z.array(z.string());

const screenshot = z.object({
  route: z.string(),
  viewport: z.object({ width: z.int(), height: z.int() }),
  top: z.int(),
  height: z.int(),
  pageHeight: z.int(),
  path: z.string(),
  mediaType: z.enum(["image/png", "image/jpeg"]),
  hash: z.string(),
});

const problem = z.object({
  kind: z.enum([
    "load",
    "status",
    "overlay",
    "blank",
    "exception",
    "overflow",
    "axe",
    "resource",
    "console",
    "redirect",
  ]),
  severity: z.enum(["blocking", "advisory"]),
  route: z.string(),
  widths: z.array(z.int()),
  message: z.string(),
  rule: z.optional(z.string()),
  elements: z.optional(texts),
});

const FORMAT: StoredFormat<StoredRender> = {
  code: "RENDER",
  version: 1,
  schema: z.object({
    report: z.object({
      id: z.string(),
      status: z.enum(["passed", "partial", "failed", "tree-changed", "unavailable"]),
      reason: z.string(),
      hint: z.optional(z.string()),
      fingerprint: z.string(),
      startedAt: z.string(),
      finishedAt: z.string(),
      server: z.optional(
        z.object({
          name: z.string(),
          folder: z.string(),
          command: z.optional(z.string()),
          output: z.optional(z.string()),
        }),
      ),
      browser: z.optional(z.string()),
      routes: texts,
      omittedRoutes: texts,
      dynamicRoutes: texts,
      screenshots: z.array(screenshot),
      problems: z.array(problem),
      blockedHosts: texts,
      touched: texts,
      contactSheet: z.optional(z.string()),
    }),
    settingsHash: z.string(),
  }),
  hint: "Run `kitbag frontend render` again.",
};

/** Ties a render to what chose and judged its pages. The tree's fingerprint does not cover the operator's settings. */
export function hashOfSettings({ settings, project }: Workspace): string {
  const keys = ["frontend.command", "frontend.folder", "frontend.routes", "frontend.advisoryAxeRules"] as const;
  return fingerprintOf([project.root, ...keys.map((key) => settings[key])]);
}

const isFinished = (render: string): boolean => statIfExists(join(render, RECORD)) !== undefined;

const rendersIn = (folders: string[]): string[] => inTurn(folders, "");

/** Makes a folder, whose name is the render's id and sorts after every other even if the clock was set back. */
export function newRenderFolder(place: Place): string {
  const turn = turnAfter(rendersIn(evidenceFolders(place, FOLDER)));
  const folder = join(evidenceFolder(place, FOLDER), turnName(turn));
  // Pages may show private data.
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

export function discardRender(folder: string): void {
  ifWritable(() => rmSync(folder, { recursive: true, force: true }));
}

/** In other worktrees too, since one that was removed never tidies its own. */
function sweepRenders(own: string): void {
  const worktrees = dirname(dirname(own));
  const all = rendersIn(listFolder(worktrees).map(({ name }) => join(worktrees, name, FOLDER)));
  const isOld = (render: string): boolean =>
    Date.now() - turnOf(render) > (isFinished(render) ? KEPT.days : KEPT.unfinishedDays) * DAY_MS;
  const surplus = rendersIn([own]).filter(isFinished).slice(0, -KEPT.renders);
  for (const render of [...surplus, ...all.filter(isOld)]) discardRender(render);
}

export function saveRender(folder: string, render: StoredRender): void {
  writeAtomically(join(folder, RECORD), storedText(FORMAT, render));
  ifWritable(() => sweepRenders(dirname(folder)));
}

export function latestRender(place: Place): StoredRender | undefined {
  const folder = rendersIn(evidenceFolders(place, FOLDER)).findLast(isFinished);
  return folder === undefined ? undefined : readStored(FORMAT, join(folder, RECORD));
}
