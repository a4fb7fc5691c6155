import { compareText, oneLine } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import type { Clone } from "../packages/clone.js";
import { configuredHosts } from "../prepare/deliver.js";
import { type AddRequest, joinSkills, knownPackages } from "./add-request.js";
import { ownId } from "./aliases.js";
import { defaultHosts } from "./host-choice.js";
import { inspectPackage } from "./inspect.js";
import { hostsInUse } from "./redeliver.js";
import type { AddOptions } from "./types.js";

/** Nothing is written into a host's own home unless that host is named. */
function lacksHosts(workspace: Workspace, { hosts = [], global, prepare }: AddOptions): boolean {
  return hosts.length === 0 && !global && prepare !== false && hostsInUse(workspace, false).length === 0;
}

/** The hosts to put in the settings, unless a person chooses others. */
export function presumedHosts(workspace: Workspace, options: AddOptions): Host[] {
  return lacksHosts(workspace, options) ? defaultHosts(workspace) : hostsNamed(options.hosts ?? []);
}

/** Asks only when no flag or setting names a host. */
export async function askForHosts(workspace: Workspace, options: AddOptions, presumed: Host[]): Promise<Host[]> {
  if (!options.chooseHosts || !lacksHosts(workspace, options) || configuredHosts(workspace, true).length > 0)
    return presumed;
  const offered = HOSTS.map((host) => ({ id: host.id, name: host.name, installed: presumed.includes(host) }));
  return hostsNamed(await options.chooseHosts(offered));
}

/** The request as it would be had the skills that are chosen been named in it. */
export async function askForSkills(
  workspace: Workspace,
  request: AddRequest,
  { folder, commit }: Clone,
  { chooseSkills, all, global = false }: AddOptions,
): Promise<AddRequest> {
  const { name, spec, chosen, newAliases = {} } = request;
  if (!chooseSkills || chosen || all) return request;
  const present = (await knownPackages(workspace, global)).find((known) => known.name === name);
  const taken = present ? present.spec.skills : [];
  // Adding never takes a skill away, and it has them all.
  if (!taken) return request;

  const { skills } = await inspectPackage(workspace, { name, url: spec.url, commit, global }, folder, spec);
  const offered = skills
    .map((skill) => ({ id: ownId(skill), description: oneLine(skill.header.description) }))
    .filter(({ id }) => !taken.includes(id))
    .sort((a, b) => compareText(a.id, b.id));
  const picked = offered.length > 1 ? await chooseSkills({ name, skills: offered }) : [];
  if (picked.length === 0) return request;
  const named = [...new Set([...picked, ...Object.keys(newAliases)])];
  return { ...request, chosen: named, spec: { ...spec, skills: joinSkills(taken, named) } };
}
