import type { PrepareOptions } from "./options.js";
import { receiptSlot, resultByReceipt } from "./receipt.js";
import type { DeliveryResult } from "./types.js";

/**
 * Delivers the trusted repository's own skills, the project's packages, and what is chosen from its catalog.
 * Named hosts are the only ones touched. With none named, a host that has left the settings loses its copies.
 * Rejects, having written nothing, if a host's settings file is broken. A catalog that cannot be delivered as asked
 * also leaves the hosts' files alone, and each of its faults is an error diagnostic.
 */
export async function prepare(options: PrepareOptions = {}): Promise<DeliveryResult> {
  const slot = receiptSlot(options);
  return (slot && resultByReceipt(slot)) ?? (await import("./prepare-anew.js")).prepareAnew(options, slot);
}
