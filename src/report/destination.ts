import { join, resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UsageError, UserError } from "../base/errors.js";
import { lstatIfExists, MOST_BYTES, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { isInside, realLocation } from "../base/paths.js";
import type { Workspace } from "../config/workspace.js";
import { writableState } from "../config/writable-state.js";
import type { ReportOptions } from "./types.js";

/** How every report begins, which tells it from a file of the user's. */
export const OPENING = "<!doctype html>\n<!-- Written by `kitbag report`, which replaces this file. -->\n";

/** Outside the repository, so that nobody commits it, and the same each time, so that a reload shows the new one. */
export function usualPlace(workspace: Pick<Workspace, "env" | "folders" | "project">): string {
  return join(writableState(workspace, "reports"), `${sha256(workspace.project.root).slice(0, 12)}.html`);
}

function isReplaceable(path: string): boolean {
  const stats = lstatIfExists(path);
  if (!stats) return true;
  if (!stats.isFile() || stats.size > MOST_BYTES.anyFile) return false;
  // An empty file, such as `mktemp` makes, has nothing to lose.
  return stats.size === 0 || readBytes(path).toString("utf8", 0, OPENING.length) === OPENING;
}

/** The file that `out` names, unless writing there would lose something. */
export function namedPlace({ cwd = ".", out }: ReportOptions): string | undefined {
  if (out === undefined) return undefined;
  const path = resolve(cwd, out);
  if (out === "" || out === "-" || /[\\/]$/.test(out) || lstatIfExists(path)?.isDirectory()) {
    throw new UsageError("USAGE", `--out takes a file, and "${out}" names none`, {
      hint: "Give a name such as report.html.",
    });
  }
  if (isReplaceable(path)) return path;
  throw new UserError("REPORT_NOT_REPLACED", "This is no earlier report, so it is left as it is", {
    path,
    hint: "Give --out another name, or delete it first.",
  });
}

export function exposureNotes({ project }: Workspace, path: string): Diagnostic[] {
  if (!isInside(project.repositoryRoot, realLocation(path)) || !lstatIfExists(project.commonFolder)) return [];
  const message = "The report lies in the repository, and shows your own skills, their paths and your use of them";
  return [warning("REPORT_IN_REPOSITORY", message, { path, hint: "Keep it out of commits, unless all may see that." })];
}
