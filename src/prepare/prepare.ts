import { UserError } from "../base/errors.js";
import { openWorkspace } from "../config/workspace.js";
import { hostsNamed } from "../hosts/hosts.js";
import { configuredHosts, deliver } from "./deliver.js";
import type { PrepareOptions } from "./options.js";
import { preparedHosts } from "./owned.js";
import { targetOf } from "./target.js";
import type { DeliveryResult } from "./types.js";

/**
 * Delivers the trusted repository's own skills, the project's packages, and what is chosen from its catalog.
 * Named hosts are the only ones touched. With none named, a host that has left the settings loses its copies.
 * Rejects, having written nothing, if a host's settings file is broken. A catalog that cannot be delivered as asked
 * also leaves the hosts' files alone, and each of its faults is an error diagnostic.
 */
export async function prepare(options: PrepareOptions = {}): Promise<DeliveryResult> {
  const named = hostsNamed(options.hosts ?? []);
  if (named.length > 0)
    return (await deliver(options, { deliverTo: named, withdrawFrom: [], concern: "everything" })).result;

  const workspace = openWorkspace(options);
  const configured = configuredHosts(workspace, options.global);
  const earlier = preparedHosts(targetOf(workspace, options.global));
  const deliverTo = configured.length > 0 ? configured : earlier;
  if (deliverTo.length === 0) {
    const example = `kitbag prepare${options.global ? " --global" : ""} claude codex`;
    throw new UserError("NO_HOSTS", "No host is chosen", {
      hint: `Name them, as in \`${example}\`${options.global ? "" : ", or run `kitbag init`"}.`,
    });
  }
  const withdrawFrom = earlier.filter((host) => !deliverTo.includes(host));
  return (await deliver(options, { deliverTo, withdrawFrom, concern: "everything" })).result;
}
