import type { CatalogPlace } from "../catalog/locate.js";
import { hostsNamed } from "../hosts/hosts.js";
import { type Delivery, deliver } from "./deliver.js";
import type { PrepareOptions } from "./options.js";

/**
 * Delivers what is chosen from one catalog, in AIR's layout, and leaves all else alone. If the catalog cannot be
 * delivered as asked, nothing is written and the result's errors say why.
 */
export async function prepareCatalog(
  options: PrepareOptions & { hosts: string[] },
  place: CatalogPlace,
): Promise<Delivery> {
  return deliver(options, { deliverTo: hostsNamed(options.hosts), withdrawFrom: [], concern: "catalog", place });
}
