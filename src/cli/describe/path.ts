import { isAbsolute } from "node:path";
import { isInside, portableRelative } from "../../base/paths.js";

/** A path below `folder` starts from there. Any other, and a URI or an id, stays as it is. */
export function shownFrom(folder: string | null | undefined, path: string): string {
  return folder && isAbsolute(path) && isInside(folder, path) ? portableRelative(folder, path) || "." : path;
}
