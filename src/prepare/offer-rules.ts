import { type Diagnostic, info } from "../base/diagnostics.js";
import { stringsAt } from "../base/records.js";
import { witnessOther } from "../base/witness.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { RuleOffer, RuleOptions } from "./options.js";
import { hostsWithServer, OWN_ID, targetSettings } from "./own-parts.js";
import { preparedHosts } from "./owned.js";
import { reachable } from "./places.js";
import type { Target } from "./target.js";

/** None if the user has them all, for every project or for this one. */
function offerFor(workspace: Workspace, target: Target, host: Host, hasServer: boolean): RuleOffer[] {
  const { list, serverFields = {} } = host.allowRules;
  const places = hostPlaces(workspace);
  const files = list ? [list.file.user(places), reachable(target, list.file) ?? []].flat() : [];
  const held = files.map(settingsReader(places, [])).flatMap((settings) => stringsAt(settings, list?.at ?? []));
  const fields = Object.entries(serverFields).map(([key, value]) => `${key}: ${value} for the MCP server ${OWN_ID}`);
  const rules = [...(list?.forShell ?? []), ...(hasServer ? [...(list?.forServer ?? []), ...fields] : [])];
  return rules.every((rule) => held.includes(rule)) ? [] : [{ host: host.id, rules }];
}

/** The hosts for which allow rules are accepted in this run. A person is asked only at a host's first delivery. */
export async function offerRules(
  workspace: Workspace,
  target: Target,
  hosts: Host[],
  { acceptRules, confirmRules, dryRun }: RuleOptions & { dryRun?: boolean },
): Promise<{ accepted: Host[]; diagnostics: Diagnostic[] }> {
  const global = target.scope === "global";
  if (acceptRules) return { accepted: hosts, diagnostics: [] };
  if (dryRun || targetSettings(workspace, global)("gateway.allowRules") !== "ask")
    return { accepted: [], diagnostics: [] };

  const [earlier, withServer] = [preparedHosts(target), hostsWithServer(workspace, global)];
  const fresh = hosts.filter((host) => !earlier.includes(host));
  const offers = fresh.flatMap((host) => offerFor(workspace, target, host, withServer.includes(host)));
  const ids = offers.map(({ host }) => host);
  if (offers.length > 0) witnessOther();
  if (offers.length === 0 || (await confirmRules?.(offers)))
    return { accepted: fresh.filter(({ id }) => ids.includes(id)), diagnostics: [] };
  const message = `Loading a skill on demand needs your approval each time in ${ids.join(", ")}`;
  const hint = `\`kitbag prepare${global ? " --global" : ""} --yes\` allows kitbag's match, load and read, and nothing else.`;
  return { accepted: [], diagnostics: [info("ALLOW_RULES_OFFERED", message, { hint })] };
}
