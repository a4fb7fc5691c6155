import { execFile } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { refreshInBackground } from "../disclosure/background-refresh.js";
import { lastIndex } from "../disclosure/last-index.js";
import { SKILL_POINTER } from "../disclosure/standing-index-pointer.js";
import type { Seat } from "./seat.js";

const LONGEST_WAIT_MS = 6000;

/** In a process of its own, which can be ended when the library has changed too much to wait for. */
function printIndex({ event, place: { cwd, env } }: Seat, timeout: number): Promise<string | undefined> {
  // Source files and built files both lie two folders below the package's root.
  const args = [fileURLToPath(new URL("../../dist/lib/bin.cjs", import.meta.url)), "index", "--host", event.host];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, env, timeout, killSignal: "SIGKILL", windowsHide: true }, (error, text) =>
      resolve(error ? undefined : text),
    );
  });
}

async function indexInTime(seat: Seat): Promise<string | undefined> {
  const { place } = seat;
  const deadline = Date.now() + LONGEST_WAIT_MS;
  if (!lastIndex(place) && refreshInBackground(place)) {
    while (!lastIndex(place) && Date.now() < deadline) await setTimeout(50);
  }
  const left = deadline - Date.now();
  const text = left > 0 ? await printIndex(seat, left) : undefined;
  if (text === undefined) refreshInBackground(place);
  return text;
}

/** The standing index, or the pointer line for a seat that needs no index or cannot have it in time. */
export async function announceSkills(seat: Seat): Promise<string | undefined> {
  const { KITBAG_ROLE: role, KITBAG_LISTED: listed } = seat.place.env;
  if (!seat.settings["index.enabled"]) return undefined;
  const needsIndex = role !== "worker" && role !== "single" && listed !== "1";
  return (needsIndex && (await indexInTime(seat))?.trimEnd()) || SKILL_POINTER;
}
