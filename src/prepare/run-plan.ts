import type { Diagnostic } from "../base/diagnostics.js";
import { withLock } from "../base/lock.js";
import type { Workspace } from "../config/workspace.js";
import { applyPlan } from "./apply.js";
import type { Plan } from "./plan.js";
import type { Target } from "./target.js";
import type { DeliveryResult } from "./types.js";

/** Serialises every change to one project, or to the user's folders. A dry run changes nothing, so takes no lock. */
export function withTargetLock<T>(
  workspace: Workspace,
  target: Target,
  work: () => Promise<T>,
  dryRun = false,
): Promise<T> {
  return dryRun ? work() : withLock(workspace.folders.state, target.root, work, workspace.onProgress);
}

export async function runPlan(
  workspace: Workspace,
  plan: Plan,
  diagnostics: Diagnostic[],
  dryRun = false,
): Promise<DeliveryResult> {
  const { target } = plan;
  const backup = dryRun ? undefined : await applyPlan(workspace, plan);
  return {
    root: target.root,
    dryRun,
    hosts: plan.hosts,
    changes: [
      ...plan.folders.map(({ action, folder }) => ({ action, kind: "skill" as const, path: target.relative(folder) })),
      ...plan.settings.map(({ action, file, key }) => ({
        action,
        kind: "setting" as const,
        path: target.relative(file),
        key,
      })),
    ],
    keptEdits: plan.keptEdits,
    backup,
    diagnostics: [...workspace.diagnostics, ...diagnostics, ...plan.diagnostics],
  };
}
