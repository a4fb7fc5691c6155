import { type Diagnostic, warning } from "../base/diagnostics.js";
import { byteSize } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { getsIndex } from "../disclosure/gets-index.js";
import { type KnownCopies, listingOf, type NativeEntry, nativeListing } from "../disclosure/native-listing.js";
import type { Host } from "../hosts/host.js";
import { cutAtBytes } from "../hosts/listing.js";
import type { Scope } from "../hosts/places.js";
import type { ListingCost } from "./types.js";

const isPersonal = ({ scope, delivered }: NativeEntry): boolean => scope === "global" && !delivered;

/**
 * What a host's listing costs here, as its folders now are. With `plannedBytes`, those stand for the target's folders,
 * which have not been written.
 */
export async function listingCost(
  workspace: Workspace,
  host: Host,
  scope: Scope,
  { plannedBytes, known }: { plannedBytes?: number; known?: KnownCopies } = {},
): Promise<ListingCost> {
  const isProjectOnDisk = scope === "project" && plannedBytes === undefined;
  const found = await nativeListing(workspace, host, { scope: isProjectOnDisk ? undefined : "global", known });
  const staying = plannedBytes === undefined || scope === "project" ? found : listingOf([]);
  const size = { bytes: staying.bytes + (plannedBytes ?? 0), characters: staying.characters + (plannedBytes ?? 0) };
  return {
    bytes: size.bytes,
    cutAtBytes: cutAtBytes(host.skills.listing, workspace.env, size),
    personalBytes: listingOf(found.entries.filter(isPersonal)).bytes,
    budgetBytes: workspace.settings["listing.budgetBytes"],
    withIndex: getsIndex(workspace.settings, host),
  };
}

export function overBudgetWarnings(costs: { host: string; listing?: ListingCost }[]): Diagnostic[] {
  const over = costs.flatMap(({ host, listing }) =>
    listing && listing.bytes > listing.budgetBytes ? [{ host, ...listing }] : [],
  );
  if (!over[0]) return [];
  const each = over.map(({ host, bytes }) => `${host} ${byteSize(bytes)}`).join(", ");
  const message = `The skills that hosts list take more than the budget of ${byteSize(over[0].budgetBytes)}: ${each}`;
  const personal = Math.max(...over.map(({ personalBytes }) => personalBytes));
  const hint = over.some(({ bytes, personalBytes, budgetBytes }) => bytes - personalBytes <= budgetBytes)
    ? `Up to ${byteSize(personal)} of that is your own skills in the hosts' user folders. \`kitbag stow\` puts them on demand.`
    : "Skills that are named, pinned, read in place or delivered by --all are always listed: put some in listing.onDemand, " +
      "or raise listing.budgetBytes. For a project only kitbag.json's values count. Prepare hosts that share a folder in one run.";
  return [warning("LISTING_OVER_BUDGET", message, { hint })];
}
