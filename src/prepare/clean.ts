import { openWorkspace } from "../config/workspace.js";
import { hostsNamed } from "../hosts/hosts.js";
import { readRecord } from "../ownership/record.js";
import { planDelivery, reachableHosts } from "./plan.js";
import { runPlan, withTargetLock } from "./run-plan.js";
import { NOTHING } from "./select.js";
import { targetOf } from "./target.js";
import type { CleanOptions, DeliveryResult } from "./types.js";

/** Removes what `prepare` wrote and nothing else. Files that were edited or added stay. Needs no trust. */
export async function clean(options: CleanOptions = {}): Promise<DeliveryResult> {
  const workspace = openWorkspace(options);
  const target = targetOf(workspace, options.global);
  const hosts = options.hosts?.length ? hostsNamed(options.hosts) : reachableHosts(target);
  const work = async (): Promise<DeliveryResult> => {
    const context = {
      workspace,
      target,
      selection: NOTHING,
      record: readRecord(target.recordFile),
      force: options.force === true,
    };
    return runPlan(workspace, await planDelivery(context, [], hosts), [], options.dryRun);
  };
  return withTargetLock(workspace, target, work, options.dryRun);
}
