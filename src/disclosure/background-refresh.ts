import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { unlessBroken } from "../base/errors.js";
import { statsAt } from "../base/stamp.js";
import type { Place } from "./place.js";
import { viewFile } from "./view.js";

/** After this long, a refresh that has not ended counts as killed. */
const LONGEST_RUN_MS = 5 * 60_000;
const REST_MS = 20_000;

/** The file's modification time is when the project's next refresh may start. */
const turnFile = (place: Place): string => `${viewFile(place, place.project.root).path}.turn`;

function holdOff(place: Place, milliseconds: number): void {
  utimesSync(turnFile(place), new Date(), new Date(Date.now() + milliseconds));
}

function takeTurn(place: Place): boolean {
  const file = turnFile(place);
  const last = statsAt(file);
  const wait = (last?.mtimeMs ?? 0) - Date.now();
  // A longer wait was set by a clock that has since gone back. A file of this very moment is being taken by another.
  if (wait > -1000 && wait <= LONGEST_RUN_MS + 1000) return false;
  mkdirSync(dirname(file), { recursive: true });
  if (last) rmSync(file);
  writeFileSync(file, "", { flag: "wx" });
  holdOff(place, LONGEST_RUN_MS);
  return true;
}

export function endTurn(place: Place): void {
  unlessBroken(() => holdOff(place, REST_MS));
}

/**
 * Starts a detached process that brings the index up to date, unless one is running, one has just ended, or the cache
 * cannot be written. Cheap enough to call on every prompt. Gives whether it started one.
 */
export function refreshInBackground(place: Place): boolean {
  if (!unlessBroken(() => takeTurn(place))) return false;
  // Source files and built files both lie two folders below the package's root.
  const args = [fileURLToPath(new URL("../../dist/lib/bin.cjs", import.meta.url)), "__refresh"];
  const options = { cwd: place.cwd, env: place.env, detached: true, stdio: "ignore", windowsHide: true } as const;
  const child = process.getBuiltinModule("node:child_process").spawn(process.execPath, args, options);
  child.on("error", () => endTurn(place)).unref();
  return true;
}
