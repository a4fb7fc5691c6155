// Each run is a file of its own, written once, so runs that overlap need no lock, in a sandbox or outside it.
import { join } from "node:path";
import * as z from "zod/mini";
import { removeCacheFile } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { writeAtomically } from "../base/write.js";
import { evidenceFolder, evidenceFolders, type Place } from "../evidence/folders.js";
import { sweepWorktrees } from "../evidence/sweep.js";
import { inTurn, turnAfter, turnName } from "../evidence/turns.js";
import { CHECK_KINDS } from "./checks-file.js";
import type { CheckReport } from "./types.js";

const FOLDER = "verify";
const KEPT = { json: 20, log: 64 };
const IDLE_LOG_DAYS = 30;
type Ending = keyof typeof KEPT;

export interface StoredRun {
  report: CheckReport;
  checksHash: string;
  /** Names the files that changed while it ran. */
  touched: string;
}

const result = z.object({
  id: z.string(),
  kind: z.enum(CHECK_KINDS),
  command: z.string(),
  status: z.enum(["passed", "failed", "timed-out", "interrupted", "not-run"]),
  durationMs: z.number(),
  reason: z.optional(z.string()),
  output: z.optional(z.string()),
  log: z.optional(z.string()),
});

const FORMAT: StoredFormat<StoredRun> = {
  code: "CHECK_RUN",
  version: 1,
  schema: z.object({
    report: z.object({
      status: z.enum(["passed", "failed", "interrupted", "tree-changed"]),
      scope: z.enum(["final", "changed", "named"]),
      fingerprint: z.string(),
      startedAt: z.string(),
      finishedAt: z.string(),
      checks: z.array(result),
    }),
    checksHash: z.string(),
    touched: z.string(),
  }),
  // It may be the failure that voids a pass beside it.
  hint: "Delete the folder that holds it, then run `kitbag verify`.",
};

export function nextTurn(place: Place): number {
  return turnAfter(inTurn(evidenceFolders(place, FOLDER), ".json"));
}

function save(place: Place, turn: number, ending: Ending, text: string): string {
  const folder = evidenceFolder(place, FOLDER);
  const path = join(folder, `${turnName(turn)}.${ending}`);
  // A check may print secrets.
  writeAtomically(path, text, { mode: 0o600, durable: ending === "json" });
  for (const old of inTurn([folder], `.${ending}`).slice(0, -KEPT[ending])) removeCacheFile(old);
  if (ending === "log") sweepWorktrees(folder, ".log", IDLE_LOG_DAYS);
  return path;
}

/** Throws now what would otherwise spoil a run at its end. */
export function checkStore(place: Place): void {
  evidenceFolder(place, FOLDER);
  readRuns(place);
}

/** A pass takes its place from when it began, and all else from its end. So a pass never hides a failure that overlapped it. */
export function saveRun(place: Place, run: StoredRun, turnAtStart: number): void {
  const turn = run.report.status === "passed" ? turnAtStart : Math.max(nextTurn(place), Date.now() + 1);
  save(place, turn, "json", storedText(FORMAT, run));
}

/** A full disk must not hide the check's result. */
export function saveLog(place: Place, output: string): string | undefined {
  return unlessBroken(() => save(place, Date.now(), "log", `${output.trimEnd()}\n`));
}

/** Oldest first. No more are read than one folder keeps, so a pass cannot outlast a later failure in the other. */
export function readRuns(place: Place): StoredRun[] {
  const files = inTurn(evidenceFolders(place, FOLDER), ".json").slice(-KEPT.json);
  return files.flatMap((path) => readStored(FORMAT, path) ?? []);
}
