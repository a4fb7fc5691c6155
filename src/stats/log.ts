import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { MOST_BYTES, readBytes, statIfExists } from "../base/files.js";
import { tryParseJson } from "../base/json.js";
import { withLock } from "../base/lock.js";
import { valueAt } from "../base/records.js";
import { parseWith } from "../base/schema.js";
import { count } from "../base/text.js";
import { DAY_MS } from "../base/timers.js";
import { removeDrafts, writeAtomically } from "../base/write.js";
import { evidenceFolder, evidenceFolders, type Place } from "../evidence/folders.js";
import { sweepWorktrees } from "../evidence/sweep.js";
import { EVENT_FORMAT, RECORD, type StatsEvent, type StatsRecord } from "./events.js";

export const KEPT = { events: 5000, days: 90, bytes: 1024 * 1024 };
const FOLDER = "stats";
const FILE = "events.jsonl";
const CLEAR_HINT = "`kitbag workflow stats --clear` starts afresh.";

const textOf = (file: string): string => (statIfExists(file) ? readBytes(file, MOST_BYTES.data).toString() : "");
const isExpired = (time: unknown, now: number): boolean => typeof time === "number" && now - time > KEPT.days * DAY_MS;

/** The newest lines within the bounds. Those of a newer kitbag, and damaged ones, leave in their turn. */
function withinBounds(lines: string[], now: number): string[] {
  let bytes = 0;
  const lastDropped = lines.findLastIndex((line, index) => {
    bytes += Buffer.byteLength(line) + 1;
    if (bytes > KEPT.bytes || lines.length - index > KEPT.events) return true;
    return isExpired(valueAt(tryParseJson(line), ["time"]), now);
  });
  return lines.slice(lastDropped + 1);
}

function append(file: string, event: StatsEvent): void {
  // Parsing drops any key that the schema lacks.
  const record = parseWith(
    RECORD,
    { format: EVENT_FORMAT, time: Date.now(), event },
    { code: "STATS_EVENT_INVALID", path: file, hint: "Report this as a bug." },
  );
  const [text, line] = [textOf(file), JSON.stringify(record)];
  const lines = [...text.split("\n").filter(Boolean), line];
  const kept = withinBounds(lines, record.time);
  if (kept.length < lines.length) {
    removeDrafts(file);
    writeAtomically(file, `${kept.join("\n")}\n`);
  } else {
    // A full disk can leave half a line, which must not swallow this one.
    appendFileSync(file, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`, { mode: 0o600 });
  }
}

/** Adds to this worktree's log. A failure does not throw: it gives a warning, for the caller's diagnostics. */
export async function recordEvent(place: Place, event: StatsEvent): Promise<Diagnostic[]> {
  try {
    const folder = evidenceFolder(place, FOLDER);
    // The logs only grow in number by a new one, so that is when those go whose every event has expired.
    if (!statIfExists(join(folder, FILE))) sweepWorktrees(folder, FILE, KEPT.days);
    await withLock(folder, FILE, () => append(join(folder, FILE), event));
    return [];
  } catch (error) {
    const { message, hint, path } = toDiagnostic(error);
    return [warning("STATS_NOT_RECORDED", `This will be missing from the workflow stats (${message})`, { hint, path })];
  }
}

function readLog(file: string): { records: StatsRecord[]; diagnostics: Diagnostic[] } {
  const records: StatsRecord[] = [];
  const damaged: number[] = [];
  for (const [index, line] of textOf(file).split("\n").entries()) {
    if (line.trim() === "") continue;
    const data = tryParseJson(line);
    const format = valueAt(data, ["format"]);
    if (typeof format === "number" && format > EVENT_FORMAT) {
      throw new UserError("STATS_NEWER", `An event has format ${format}; this kitbag reads ${EVENT_FORMAT}`, {
        path: file,
        line: index + 1,
        hint: "Upgrade kitbag.",
      });
    }
    const record = RECORD.safeParse(data).data;
    if (record) records.push(record);
    else damaged.push(index + 1);
  }
  if (damaged.length === 0) return { records, diagnostics: [] };
  const details = { path: file, line: damaged[0], hint: CLEAR_HINT };
  return {
    records,
    diagnostics: [warning("STATS_INVALID", `Skipped ${count(damaged.length, "damaged line")}`, details)],
  };
}

/** This worktree's events, from inside a sandbox and outside it, oldest first. Writes nothing. */
export function readEvents(place: Place): { records: StatsRecord[]; diagnostics: Diagnostic[] } {
  const logs = evidenceFolders(place, FOLDER).map((folder) => readLog(join(folder, FILE)));
  const now = Date.now();
  return {
    records: logs
      .flatMap(({ records }) => records.filter(({ time }) => !isExpired(time, now)))
      .sort((a, b) => a.time - b.time),
    diagnostics: logs.flatMap(({ diagnostics }) => diagnostics),
  };
}

/** Deletes this worktree's log, whatever is in it. The home's goes first, so a sandbox is refused before any is lost. */
export async function deleteEvents(place: Place): Promise<void> {
  for (const folder of evidenceFolders(place, FOLDER)) {
    const file = join(folder, FILE);
    if (!statIfExists(file)) continue;
    await withLock(folder, FILE, () => rmSync(file, { force: true })).catch((cause) => {
      if (!(cause instanceof UserError && cause.code === "STATE_READ_ONLY")) throw cause;
      const hint = "Run this outside the sandbox.";
      throw new UserError(cause.code, "The stats are in a folder that is read-only here", { path: file, hint, cause });
    });
  }
}
