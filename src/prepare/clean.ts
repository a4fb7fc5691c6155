import { openWorkspace } from "../config/workspace.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import { planAndApply, withTargetLock } from "./run-plan.js";
import { NOTHING } from "./selection.js";
import { targetOf } from "./target.js";
import type { CleanOptions, DeliveryResult } from "./types.js";

/** Removes what `prepare` wrote and nothing else. Files that were edited or added stay. Needs no trust. */
export async function clean(options: CleanOptions = {}): Promise<DeliveryResult> {
  const workspace = openWorkspace(options);
  const target = targetOf(workspace, options.global);
  const hosts = options.hosts?.length ? hostsNamed(options.hosts) : [...HOSTS];
  const { force, dryRun, diff } = options;
  const request = { workspace, target, selection: NOTHING, deliverTo: [], withdrawFrom: hosts, force, dryRun, diff };
  const { result } = await withTargetLock(workspace, target, () => planAndApply(request), dryRun);
  return { ...result, diagnostics: [...workspace.diagnostics, ...result.diagnostics] };
}
