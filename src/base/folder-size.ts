import { join } from "node:path";
import { listFilesBelow, lstatIfExists } from "./files.js";

/** In bytes. Links are not followed. */
export function folderSize(folder: string): number {
  return listFilesBelow(folder).reduce((sum, { path }) => sum + (lstatIfExists(join(folder, path))?.size ?? 0), 0);
}
