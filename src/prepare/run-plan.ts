import { withLock } from "../base/lock.js";
import type { Workspace } from "../config/workspace.js";
import { hostsNamed } from "../hosts/hosts.js";
import type { Server } from "../portable/artifact.js";
import { applyPlan } from "./apply.js";
import { changesOf } from "./changes.js";
import { listingCost, overBudgetWarnings } from "./listing-cost.js";
import { type Plan, planDelivery } from "./plan.js";
import type { PlanRequest } from "./plan-context.js";
import { exposedSecrets, readSecrets } from "./secrets.js";
import type { Target } from "./target.js";
import type { DeliveryResult, HostDelivery } from "./types.js";
import { unsetVariables, withSecrets } from "./variables.js";

export interface RunRequest extends PlanRequest {
  dryRun?: boolean;
  diff?: boolean;
  /** An absolute path. */
  secretsFile?: string;
}

/** Serialises every change to one project, or to the user's folders. A dry run changes nothing, so takes no lock. */
export function withTargetLock<T>(
  workspace: Workspace,
  target: Target,
  work: () => Promise<T>,
  dryRun = false,
): Promise<T> {
  return dryRun ? work() : withLock(workspace.folders.state, target.root, work, workspace.onProgress);
}

async function withCosts({ workspace, target }: RunRequest, plan: Plan, isForecast: boolean): Promise<HostDelivery[]> {
  const hosts: HostDelivery[] = [];
  for (const delivery of plan.hosts) {
    for (const host of hostsNamed([delivery.host])) {
      const planned = isForecast ? { plannedBytes: plan.listedBytes.get(host) } : { known: plan.plainCopies };
      hosts.push({ ...delivery, listing: await listingCost(workspace, host, target.scope, planned) });
    }
  }
  return hosts;
}

/**
 * The caller holds the target's lock, and adds the diagnostics of the workspace and the selection. `servers` are the
 * selected ones, with the secrets filled in.
 */
export async function planAndApply(
  request: RunRequest,
): Promise<{ plan: Plan; result: DeliveryResult; servers: Server[] }> {
  const { workspace, target, selection, secretsFile, dryRun = false } = request;
  const secrets = secretsFile === undefined ? undefined : readSecrets(secretsFile);
  const filled = secrets ? withSecrets(selection, secrets) : selection;
  const plan = await planDelivery({ ...request, selection: filled });
  const unset = unsetVariables(selection, workspace.env, secrets);
  const exposed = await exposedSecrets(request, plan);
  const changes = changesOf(plan, request.diff);
  const backup = dryRun ? undefined : await applyPlan(workspace, plan);
  const hosts = selection.native ? await withCosts(request, plan, dryRun && changes.length > 0) : plan.hosts;
  const diagnostics = [...plan.diagnostics, ...unset.diagnostics, ...exposed, ...overBudgetWarnings(hosts)];
  const result = {
    scope: target.scope,
    root: target.root,
    dryRun,
    hosts,
    changes,
    keptEdits: plan.keptEdits,
    unsetVariables: unset.names,
    backup,
    diagnostics,
  };
  return { plan, result, servers: filled.servers };
}
