import { join } from "node:path";
import { evidenceFolders, type Place } from "./folders.js";

export const WORKFLOWS = "workflows";
export const WORKFLOW_ID = /^[0-9a-f]{8}$/;
/** Names the workflow that was last started or resumed. */
export const ACTIVE_FILE = "active.json";

/** Of the copies written inside a sandbox and outside it, the one that was saved last. */
export function newestCopy<T extends { savedAt: number }>(
  place: Place,
  file: string,
  read: (path: string) => T | undefined,
): T | undefined {
  const copies = evidenceFolders(place, WORKFLOWS).flatMap((folder) => read(join(folder, file)) ?? []);
  return copies.sort((a, b) => b.savedAt - a.savedAt)[0];
}
