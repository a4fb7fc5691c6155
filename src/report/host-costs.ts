import { unlessBroken } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import { measureListing } from "../doctor/measure-listing.js";
import type { HostListing } from "../doctor/types.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, installedHosts } from "../hosts/hosts.js";
import { preparedHosts } from "../prepare/owned.js";
import { targetOf } from "../prepare/target.js";

export interface HostCost extends HostListing {
  host: Host;
}

export const isOverLimit = ({ againstLimit }: HostCost): boolean =>
  againstLimit !== undefined && againstLimit.used > againstLimit.limit;

export const isOverBudget = ({ bytes, budgetBytes }: HostCost): boolean => bytes > budgetBytes;

/** For each host that is installed, named in the settings, or prepared here. */
export async function hostCosts(workspace: Workspace): Promise<HostCost[]> {
  const known = [...installedHosts(workspace), ...(unlessBroken(() => preparedHosts(targetOf(workspace))) ?? [])];
  const costs: HostCost[] = [];
  for (const host of HOSTS.filter((one) => known.includes(one) || workspace.settings.hosts.includes(one.id))) {
    costs.push({ host, ...(await measureListing(workspace, host)).cost });
  }
  return costs;
}
