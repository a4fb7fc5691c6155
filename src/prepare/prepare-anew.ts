import { UserError, unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { openWorkspace } from "../config/workspace.js";
import { hostsNamed } from "../hosts/hosts.js";
import { configuredHosts, deliver } from "./deliver.js";
import type { PrepareOptions } from "./options.js";
import { preparedHosts } from "./owned.js";
import type { ReceiptSlot } from "./receipt.js";
import { withReceipt } from "./save-receipt.js";
import { targetOf } from "./target.js";
import type { DeliveryResult } from "./types.js";

async function deliverAsAsked(options: PrepareOptions): Promise<DeliveryResult> {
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

export function prepareAnew(options: PrepareOptions, slot: ReceiptSlot | undefined): Promise<DeliveryResult> {
  // A first delivery changes something, so watching it would be wasted.
  const isRerun = slot && unlessBroken(() => statIfExists(targetOf(openWorkspace(options), options.global).recordFile));
  return isRerun ? withReceipt(slot, () => deliverAsAsked(options)) : deliverAsAsked(options);
}
