import { type Diagnostic, hasErrors, warning } from "../../base/diagnostics.js";
import { toDiagnostic } from "../../base/errors.js";
import { openWorkspace } from "../../config/workspace.js";
import { deliver } from "../../prepare/deliver.js";
import type { DeliveryResult } from "../../prepare/types.js";
import { hostsInUse, redeliver } from "../redeliver.js";
import type { PackageJobOptions } from "../types.js";

/** As a plain `prepare` does, for the hosts that are in use. */
async function prepareAgain(options: PackageJobOptions, dryRun = false): Promise<DeliveryResult | undefined> {
  const deliverTo = hostsInUse(openWorkspace(options), options.global);
  if (deliverTo.length === 0) return undefined;
  const scope = { deliverTo, withdrawFrom: [], concern: "everything" as const };
  return (await deliver({ ...options, dryRun, diff: false }, scope)).result;
}

/** What was chosen with flags is on no record, and a plain `prepare` would take it away. */
export async function isPlainlyPrepared(options: PackageJobOptions): Promise<boolean> {
  const planned = await prepareAgain(options, true);
  if (!planned) return true;
  const { changes, diagnostics } = planned;
  return (
    changes.length === 0 && !hasErrors(diagnostics) && !diagnostics.some(({ code }) => code === "SELECTION_MISSING")
  );
}

export function notDelivered(global: boolean): Diagnostic {
  const command = `kitbag prepare${global ? " --global" : ""}`;
  const message = `The hosts' files were not refreshed, as they are not what a plain \`${command}\` writes`;
  return warning("NOT_DELIVERED", message, { hint: "Run it with the flags that you used before." });
}

/** `failures` say why the hosts did not get what is pinned now. */
export async function deliverUpdates(
  options: PackageJobOptions,
  { withCatalog }: { withCatalog: boolean },
): Promise<{ delivery?: DeliveryResult; failures?: Diagnostic[] }> {
  try {
    const delivery = await (withCatalog ? prepareAgain : redeliver)(options);
    const wasBlocked = delivery?.hosts.length === 0 && hasErrors(delivery.diagnostics);
    return wasBlocked ? { failures: delivery.diagnostics } : { delivery };
  } catch (error) {
    return { failures: [toDiagnostic(error)] };
  }
}
