import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { nameSome } from "../base/text.js";
import { evidenceFolders, type Place } from "./folders.js";

export const WORKFLOWS = "workflows";
export const WORKFLOW_ID = /^[0-9a-f]{8}$/;
/** Names the workflow that was last started or resumed. */
export const ACTIVE_FILE = "active.json";

/** The id that starts as typed, in any letter case. Throws if several do. */
export function idStarting(typed: string, ids: string[]): string | undefined {
  const start = typed.trim().toLowerCase();
  const fitting = ids.filter((id) => start !== "" && id.startsWith(start));
  if (fitting.length < 2) return fitting[0];
  throw new UserError("WORKFLOW_AMBIGUOUS", `"${typed}" starts more than one id: ${nameSome(fitting)}`, {
    hint: "Give more of it.",
  });
}

/** Of the copies written inside a sandbox and outside it, the one that was saved last. */
export function newestCopy<T extends { savedAt: number }>(
  place: Place,
  file: string,
  read: (path: string) => T | undefined,
): T | undefined {
  const copies = evidenceFolders(place, WORKFLOWS).flatMap((folder) => read(join(folder, file)) ?? []);
  return copies.sort((a, b) => b.savedAt - a.savedAt)[0];
}
