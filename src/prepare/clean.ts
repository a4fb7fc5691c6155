import { openWorkspace } from "../config/workspace.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import { readOwned } from "./owned.js";
import { planDelivery } from "./plan.js";
import { runPlan, withTargetLock } from "./run-plan.js";
import { NOTHING } from "./selection.js";
import { targetOf } from "./target.js";
import type { CleanOptions, DeliveryResult } from "./types.js";

/** Removes what `prepare` wrote and nothing else. Files that were edited or added stay. Needs no trust. */
export async function clean(options: CleanOptions = {}): Promise<DeliveryResult> {
  const workspace = openWorkspace(options);
  const target = targetOf(workspace, options.global);
  const hosts = options.hosts?.length ? hostsNamed(options.hosts) : [...HOSTS];
  const work = async (): Promise<DeliveryResult> => {
    const context = {
      workspace,
      target,
      selection: NOTHING,
      record: readOwned(target),
      force: options.force === true,
    };
    return runPlan(workspace, await planDelivery(context, [], hosts), [], options.dryRun);
  };
  return withTargetLock(workspace, target, work, options.dryRun);
}
