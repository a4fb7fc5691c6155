import { basename } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { pathBelow } from "../base/paths.js";
import { readSides, readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import type { Ownership } from "../portable/artifact.js";
import { MARKER_FILE } from "./marker-file.js";

export const OWNERSHIP_FIELDS = {
  source: z.string(),
  catalog: z.optional(z.literal(true)),
  secrets: z.optional(z.literal(true)),
};

/** Says that a folder is kitbag's output, and which of its files kitbag wrote. */
export interface Marker extends Ownership {
  id: string;
  scope: "project" | "global";
  /** The hash of each file as it was written. */
  files: Record<string, string>;
  /** While files are replaced one by one: the hashes that they are about to have. */
  incoming?: Record<string, string>;
}

const FORMAT: StoredFormat<Marker> = {
  code: "MARKER",
  version: 1,
  schema: z.object({
    id: z.string(),
    ...OWNERSHIP_FIELDS,
    scope: z.enum(["project", "global"]),
    files: z.record(z.string(), z.string()),
    incoming: z.optional(z.record(z.string(), z.string())),
  }),
  hint: "Delete the folder to have it delivered again, or only this file to make the folder your own.",
  conflictHint: "Resolve the sources first. Then run `kitbag prepare --force`, which backs up what it replaces.",
};

/** Each branch's files are kitbag's, as the old and the new are while a run replaces them. */
function readBothSides(path: string): Marker | undefined {
  const [ours, theirs] = readSides(FORMAT, path);
  return ours && theirs ? { ...ours, incoming: theirs.files } : ours;
}

/**
 * Undefined too for a folder that the user copied under a new name: that is theirs, marker and all. A merge conflict
 * in the marker is an error, but with `force`.
 */
export function readMarker(folder: string, force = false): Marker | undefined {
  const path = pathBelow(folder, MARKER_FILE);
  // kitbag writes no link, and an error would quote the file that one leads to.
  if (lstatIfExists(path)?.isSymbolicLink()) {
    throw new UserError("MARKER_INVALID", "The marker is a link, so it was not read", { path, hint: FORMAT.hint });
  }
  const marker = force ? readBothSides(path) : readStored(FORMAT, path);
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

export function markerText({ id, source, catalog, secrets, scope, files, incoming }: Marker): string {
  return storedText(FORMAT, { id, source, catalog, secrets, scope, files, incoming });
}
