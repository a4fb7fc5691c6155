import { basename, join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";

export const MARKER_FILE = ".kitbag-delivered.json";

/** Says that a folder is kitbag's output, and which of its files kitbag wrote. */
export interface Marker {
  id: string;
  /** The qualified id of the skill that was copied. */
  source: string;
  scope: "project" | "global";
  /** The hash of each file as it was written. */
  files: Record<string, string>;
}

const FORMAT: StoredFormat<Marker> = {
  code: "MARKER",
  version: 1,
  schema: z.object({
    id: z.string(),
    source: z.string(),
    scope: z.enum(["project", "global"]),
    files: z.record(z.string(), z.string()),
  }),
  hint: "Delete the folder to have it delivered again, or only this file to make the folder your own.",
};

/** Undefined too for a folder that the user copied under a new name: that is theirs, marker and all. */
export function readMarker(folder: string): Marker | undefined {
  const marker = readStored(FORMAT, join(folder, MARKER_FILE));
  return marker?.id.normalize() === basename(folder).normalize() ? marker : undefined;
}

/** A damaged marker still marks the folder; `prepare` is where the damage gets reported. */
export function isDeliveredCopy(folder: string): boolean {
  try {
    return readMarker(folder) !== undefined;
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}

export function markerText(marker: Marker): string {
  return storedText(FORMAT, marker);
}
