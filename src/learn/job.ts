import { projectSkillsFolder } from "../authoring/project-places.js";
import { UsageError } from "../base/errors.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { isSpecName, SPEC_NAME_RULE } from "../skill/ids.js";
import type { LearnOptions, LearnScope } from "./types.js";

const LONGEST_HINT = 1000;

/** One run of `learn`. */
export interface Job {
  options: LearnOptions;
  workspace: Workspace;
  library: ResolvedLibrary;
  scope: LearnScope;
  /** The skills folder that it writes to. */
  folder: string;
}

function checkOptions({ scope = "project", hint, as, draft, transcript }: LearnOptions): void {
  if (scope !== "project" && scope !== "global")
    throw new UsageError("USAGE", `"${scope}" is no scope`, { hint: "Choose project or global." });
  if (hint && hint.length > LONGEST_HINT)
    throw new UsageError("USAGE", "The hint is over 1,000 characters", { hint: "Name the procedure in a few words." });
  if (as !== undefined && !isSpecName(as))
    throw new UsageError("ID_INVALID", `"${as}" cannot be a new skill's id`, { hint: `Use ${SPEC_NAME_RULE}.` });
  if (draft !== undefined && (hint || transcript !== undefined))
    throw new UsageError("USAGE", "A draft is already written, so it takes no hint or transcript", {
      hint: "Leave those out, or the draft.",
    });
}

/** Throws for a place that cannot be written, before any model is asked. */
export async function openJob(options: LearnOptions): Promise<Job> {
  checkOptions(options);
  const { scope = "project" } = options;
  const workspace = openWorkspace(options);
  const folder = scope === "global" ? workspace.folders.skills : projectSkillsFolder(workspace);
  return { options, workspace, scope, folder, library: await resolveLibrary(workspace) };
}
