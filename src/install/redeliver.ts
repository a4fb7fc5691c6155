import { openWorkspace, type Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import { configuredHosts, deliver } from "../prepare/deliver.js";
import { preparedHosts } from "../prepare/owned.js";
import { targetOf } from "../prepare/target.js";
import type { DeliveryResult } from "../prepare/types.js";
import type { PackageJobOptions } from "./types.js";

/** The hosts that a change of packages concerns: those in the settings, and any other that has copies. */
export function hostsInUse(workspace: Workspace, global: boolean | undefined, more: Host[] = []): Host[] {
  const hosts = [...configuredHosts(workspace, global), ...preparedHosts(targetOf(workspace, global)), ...more];
  return HOSTS.filter((host) => hosts.includes(host));
}

/** Brings the hosts' files in line after a package has changed. What a catalog delivered stays as it is. */
export async function redeliver(
  options: PackageJobOptions,
  removedPackage?: string,
): Promise<DeliveryResult | undefined> {
  const { cwd, env, trust, interactive, onProgress, global, confirmTrust, acceptRules, confirmRules } = options;
  const deliverTo = options.prepare === false ? [] : hostsInUse(openWorkspace(options), global);
  if (deliverTo.length === 0) return undefined;
  const scope = { deliverTo, withdrawFrom: [], concern: "packages" as const, removedPackage };
  const passed = { cwd, env, trust, interactive, onProgress, global, confirmTrust, acceptRules, confirmRules };
  return (await deliver(passed, scope)).result;
}
