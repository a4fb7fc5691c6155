import { findOnPath } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import type { Host } from "../hosts/host.js";
import { installedHosts } from "../hosts/hosts.js";
import { HOST_VERSIONS } from "../hosts/versions.js";
import { type Answer, askVersion } from "./ask-version.js";
import { type MeasuredListing, measureListing } from "./measure-listing.js";
import { leadsIntoRepository } from "./open-safely.js";
import type { Survey } from "./survey.js";
import type { HostReport } from "./types.js";

export interface HostState {
  host: Host;
  report: HostReport;
  /** It is chosen, prepared, or named in this run, and not merely installed. */
  isInUse: boolean;
  /** Absent when it is not on PATH, or its program is an untrusted repository's. */
  answer?: Answer;
  listing?: MeasuredListing;
}

type Ground = Pick<Survey, "workspace" | "trusted" | "env" | "options" | "deliveries">;

async function surveyHost({ workspace, trusted, env, options, deliveries }: Ground, host: Host): Promise<HostState> {
  const how = HOST_VERSIONS[host.id];
  const path = findOnPath(host.program, env);
  const scopes = deliveries.filter(({ hosts }) => hosts.includes(host)).map(({ target }) => target.scope);
  const isInUse = scopes.length > 0 || options.hosts?.includes(host.id) === true;
  const mayRun = how && path && (trusted || !leadsIntoRepository(workspace, path));
  const answer = mayRun ? await askVersion(path, how, workspace.env, options) : undefined;
  const report = { host: host.id, name: host.name, path, version: answer?.version, testedVersion: how?.tested, scopes };
  return { host, report, isInUse, answer };
}

/** Those of `hosts` that are installed or in use. */
export async function surveyHosts(ground: Ground, hosts: readonly Host[]): Promise<HostState[]> {
  const all = await Promise.all(hosts.map((host) => surveyHost(ground, host)));
  // Only now, since reading thousands of skills would use up the hosts' time to answer.
  for (const state of all.filter(({ isInUse }) => isInUse)) {
    state.listing = await measureListing(ground.workspace, state.host);
    state.report.listing = state.listing.cost;
  }
  const installed = unlessBroken(() => installedHosts({ ...ground.workspace, env: ground.env })) ?? [];
  return all.filter(({ host, isInUse, report }) => isInUse || report.path || installed.includes(host));
}
