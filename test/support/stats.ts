import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkspace } from "../../src/config/workspace.js";
import { evidenceFolder } from "../../src/evidence/folders.js";

export const [A, B] = ["aaaa1111", "bbbb2222"];
export const MINUTE = 60_000;

export const entered = (phase, workflow = A) => ({ type: "entered", workflow, phase });
export const stopped = (reason, workflow = A) => ({ type: "stopped", workflow, reason });
export const tokens = (input, cacheRead = 0, cacheWrite = 0, output = 0) => ({ input, cacheRead, cacheWrite, output });

export const logOf = ({ options }) => join(evidenceFolder(openWorkspace(options), "stats"), "events.jsonl");
export const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

/** Writes a past of `[minute, event]` pairs, in which minute 0 was a day ago. Gives a minute's time as a host writes it. */
export function past(box, events) {
  const start = Date.now() - 24 * 60 * MINUTE;
  const records = events.map(([minute, event]) => ({ format: 1, time: start + minute * MINUTE, event }));
  appendFileSync(logOf(box), jsonLines(records));
  return (minute) => new Date(start + minute * MINUTE).toISOString();
}
