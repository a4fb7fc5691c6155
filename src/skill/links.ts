import type { Stats } from "node:fs";
import { dirname } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { isSystemError } from "../base/errors.js";
import { isInside } from "../base/paths.js";
import { realPath, statSync } from "../base/read.js";

/** The folder that links may not leave, and how to say so. */
export interface Boundary {
  folder: string;
  name: string;
  hint: string;
}

type FollowedLink = { real: string; stats: Stats } | { problem: Diagnostic };

export function linkLoop(path: string): Diagnostic {
  return warning("LINK_LOOP", "The link leads in a circle, so it was not followed", { path, hint: "Delete the link." });
}

export function followLink(path: string, boundary?: Boundary): FollowedLink {
  let real: string;
  try {
    real = realPath(path);
  } catch (error) {
    if (isSystemError(error, "ELOOP")) return { problem: linkLoop(path) };
    if (!isSystemError(error, "ENOENT", "ENOTDIR")) throw error;
    return { problem: warning("LINK_BROKEN", "The link leads nowhere", { path, hint: "Mend or delete the link." }) };
  }
  if (boundary && !isInside(boundary.folder, real)) {
    const message = `The link leads outside ${boundary.name}, so it was not followed`;
    return { problem: warning("LINK_OUTSIDE", message, { path, hint: boundary.hint }) };
  }
  if (isInside(real, realPath(dirname(path)))) return { problem: linkLoop(path) };
  return { real, stats: statSync(real) };
}
