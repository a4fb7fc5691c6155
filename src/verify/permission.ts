import { UserError } from "../base/errors.js";
import { policyHint } from "../config/policy-hint.js";
import type { Workspace } from "../config/workspace.js";
import type { CheckSet } from "./check-set.js";
import { requireTrust } from "./trust.js";
import type { VerifyOptions } from "./types.js";

/** Holds the root of the worktree whose checks are running above this process. */
export const RUNNING_VARIABLE = "KITBAG_VERIFYING";

/** Throws unless `policy.shell` lets a command run. `what` names it, and starts a sentence. */
export async function requireShellPolicy(
  { settings, folders }: Workspace,
  { what, deniedCode }: { what: string; deniedCode: string },
  confirm: () => Promise<boolean> | undefined,
): Promise<void> {
  if (settings["policy.shell"] === "deny") {
    throw new UserError(deniedCode, `${what} runs a command, but policy.shell is "deny"`, {
      hint: policyHint(folders),
    });
  }
  if (settings["policy.shell"] === "ask" && !(await confirm())) {
    throw new UserError("NOT_CONFIRMED", 'policy.shell is "ask", and no yes was given, so nothing ran', {
      hint: "The user can confirm on a terminal, or with --yes.",
    });
  }
}

/** Throws unless these checks may run here and now. */
export async function requirePermission(workspace: Workspace, set: CheckSet, options: VerifyOptions): Promise<void> {
  const { env, project } = workspace;
  if (env[RUNNING_VARIABLE] === project.repositoryRoot) {
    throw new UserError("CHECKS_RECURSION", "A check cannot run `kitbag verify` on its own repository", {
      hint: "Have the check run the tool itself.",
    });
  }
  await requireTrust(workspace, set, options);
  await requireShellPolicy(workspace, { what: "A check", deniedCode: "CHECKS_DENIED" }, () =>
    options.confirm?.(set.checks),
  );
}
