import type { Workspace } from "../config/workspace.js";
import { getsIndex } from "../disclosure/gets-index.js";
import { listingOf, nativeListing } from "../disclosure/native-listing.js";
import type { Host } from "../hosts/host.js";
import { listingRoom } from "../hosts/listing.js";
import type { HostListing } from "./types.js";

export interface MeasuredListing {
  cost: HostListing;
  /** Of the bytes, the user's own skills in the user's folders, which `stow` can put on demand. */
  personalBytes: number;
}

/** All that the host lists when it starts in the working directory, whoever put it there. */
export async function measureListing(workspace: Workspace, host: Host): Promise<MeasuredListing> {
  const listing = await nativeListing(workspace, host);
  const { entries, bytes } = listing;
  const { limit } = host.skills.listing;
  const againstLimit = limit && {
    used: listing[limit.unit],
    limit: listingRoom(limit, workspace.env),
    unit: limit.unit,
  };
  const personal = entries.filter(({ scope, delivered }) => scope === "global" && !delivered);
  return {
    cost: {
      skills: entries.length,
      bytes,
      budgetBytes: workspace.settings["listing.budgetBytes"],
      withIndex: getsIndex(workspace.settings, host),
      againstLimit,
    },
    personalBytes: listingOf(personal).bytes,
  };
}
