import type { Workspace } from "../config/workspace.js";
import { hostsHere } from "../disclosure/hosts-here.js";
import { measureListing } from "../doctor/measure-listing.js";
import type { HostListing } from "../doctor/types.js";
import type { Host } from "../hosts/host.js";

export interface HostCost extends HostListing {
  host: Host;
}

export const isOverLimit = ({ againstLimit }: HostCost): boolean =>
  againstLimit !== undefined && againstLimit.used > againstLimit.limit;

export const isOverBudget = ({ bytes, budgetBytes }: HostCost): boolean => bytes > budgetBytes;

export async function hostCosts(workspace: Workspace): Promise<HostCost[]> {
  const costs: HostCost[] = [];
  for (const host of hostsHere(workspace)) {
    costs.push({ host, ...(await measureListing(workspace, host)).cost });
  }
  return costs;
}
