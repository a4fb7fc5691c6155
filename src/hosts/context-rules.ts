import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import type { HostPlaces, SettingsReader } from "./places.js";

export interface SessionStart {
  places: HostPlaces;
  /** From the folder that the host started in up to the repository's root. */
  directories: [cwd: string, ...above: string[]];
  read: SettingsReader;
}

/** The instruction files that a host reads by itself in one session. A path may name a file that does not exist. */
export interface HostReading {
  atStart: string[];
  /** For a directory below the one it started in. `tool` has Claude Code's name, as hooks spell it on every host. */
  onTouch(directory: string, tool: string): string[];
  /** Whether it shows its model a change to a file that it has read. */
  rereads(file: string): boolean;
  /** Whether it follows an `@path` that leads from such a file, at once or by way of others, to `imported`. */
  follows(file: string, imported: string): boolean;
}

export type ContextRules = (start: SessionStart) => HostReading;

export const READS_ONLY_AT_START = { onTouch: () => [], rereads: () => false, follows: () => false };

export function isFile(path: string): boolean {
  return unlessBroken(() => statIfExists(path))?.isFile() === true;
}

export function filesIn(directories: readonly string[], names: readonly string[]): string[] {
  return directories.flatMap((directory) => names.map((name) => join(directory, name)));
}

export function firstInEach(directories: readonly string[], names: readonly string[]): string[] {
  return directories.flatMap((directory) => filesIn([directory], names).find(isFile) ?? []);
}
