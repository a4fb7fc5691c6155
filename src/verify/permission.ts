import { UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import type { CheckSet } from "./check-set.js";
import { requireTrust } from "./trust.js";
import type { VerifyOptions } from "./types.js";

/** Holds the root of the worktree whose checks are running above this process. */
export const RUNNING_VARIABLE = "KITBAG_VERIFYING";

/** Throws unless these checks may run here and now. */
export async function requirePermission(workspace: Workspace, set: CheckSet, options: VerifyOptions): Promise<void> {
  const { env, project, settings, folders } = workspace;
  if (env[RUNNING_VARIABLE] === project.repositoryRoot) {
    throw new UserError("CHECKS_RECURSION", "A check cannot run `kitbag verify` on its own repository", {
      hint: "Have the check run the tool itself.",
    });
  }
  await requireTrust(workspace, set, options);
  if (settings["policy.shell"] === "deny") {
    throw new UserError("CHECKS_DENIED", 'Checks are shell commands, but policy.shell is "deny"', {
      hint: `Policy is set in ${folders.settingsFile}, and narrowed in kitbag.json.`,
    });
  }
  if (settings["policy.shell"] === "ask" && !(await options.confirm?.(set.checks))) {
    throw new UserError("NOT_CONFIRMED", 'policy.shell is "ask", and the checks were not confirmed, so nothing ran', {
      hint: "The user can confirm them on a terminal, or with --yes.",
    });
  }
}
