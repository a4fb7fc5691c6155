// Records that are written once, under names that sort by time, so that writers who overlap need no lock.
import { randomBytes } from "node:crypto";
import { basename, join } from "node:path";
import { listFolder } from "../base/files.js";
import { compareText } from "../base/text.js";

const TURN = /^\d{15}-[0-9a-f]{8}/;

export const turnOf = (path: string): number => Number.parseInt(basename(path), 10);

export function turnName(turn: number): string {
  return `${String(turn).padStart(15, "0")}-${randomBytes(4).toString("hex")}`;
}

/** The paths whose names are a `turnName` and then one of the endings, oldest first. */
export function inTurn(folders: string[], ...endings: string[]): string[] {
  return folders
    .flatMap((folder) => listFolder(folder).map(({ name }) => join(folder, name)))
    .filter((path) => TURN.test(basename(path)) && endings.includes(basename(path).replace(TURN, "")))
    .sort((a, b) => compareText(basename(a), basename(b)));
}

/** The time in milliseconds, but after the last of `earlier` even if the clock was set back. */
export function turnAfter(earlier: string[]): number {
  const newest = earlier.at(-1);
  return Math.max(Date.now(), newest ? turnOf(newest) + 1 : 0);
}
