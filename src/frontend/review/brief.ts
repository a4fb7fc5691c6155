// What the screens are held against.
import { join, resolve } from "node:path";
import { asWarning, type Diagnostic } from "../../base/diagnostics.js";
import { overLimit, toDiagnostic, UsageError } from "../../base/errors.js";
import { MOST_BYTES, readTextIfExists, refuseLinkOutside } from "../../base/files.js";
import { isInside } from "../../base/paths.js";
import { byteSize } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { findBrandGuide } from "../profile/brand.js";

const MOST_BRIEF_BYTES = 128 * 1024;

/** What the screens are meant to be. */
export interface DesignBrief {
  /** For people: "brief.md", or "the task and design.md of workflow 1a2b3c4d". */
  source: string;
  text: string;
  /** The workflow whose rounds a review with this brief uses. */
  workflow?: string;
}

/** `typed` starts from the working directory. */
export function readBriefFile({ cwd, project }: Workspace, typed: string): DesignBrief {
  const path = resolve(cwd, typed);
  if (isInside(project.repositoryRoot, path)) refuseLinkOutside(project.repositoryRoot, path);
  const text = typed === "" ? undefined : readTextIfExists(path, MOST_BYTES.handWritten);
  const hint = "Name a text file that says who the screens are for, and what those people come to do.";
  if (text === undefined) throw new UsageError("BRIEF_MISSING", `There is no file "${typed}"`, { hint });
  if (text.trim() === "") throw new UsageError("BRIEF_EMPTY", "The brief is empty", { path, hint });
  return { source: typed, text };
}

/** One that cannot be read counts as none, with a warning. */
export function readBrandGuide(workspace: Workspace, diagnostics: Diagnostic[] = []): string | undefined {
  const guide = findBrandGuide(workspace);
  if (guide === undefined) return undefined;
  const { repositoryRoot } = workspace.project;
  const path = join(repositoryRoot, guide);
  try {
    return readTextIfExists(refuseLinkOutside(repositoryRoot, path), MOST_BYTES.handWritten);
  } catch (error) {
    const { message, ...fault } = asWarning(toDiagnostic(error, path));
    diagnostics.push({ ...fault, message: `The reviewer goes without the brand guide (${message})` });
    return undefined;
  }
}

/** A reviewer who had only a part would pass what the rest forbids. */
export function refuseLongBrief({ source, text }: DesignBrief): void {
  if (Buffer.byteLength(text) <= MOST_BRIEF_BYTES) return;
  throw overLimit(`The brief (${source}) is over the limit of ${byteSize(MOST_BRIEF_BYTES)}`, {});
}
