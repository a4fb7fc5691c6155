import { toDiagnostic } from "../base/errors.js";
import { type Catalog, KINDS } from "../catalog/catalog.js";
import type { CatalogPlace } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import { type PartReader, partReader } from "./catalog-parts.js";
import { listCatalog } from "./catalog-skills.js";
import { type OpenCatalog, openCatalog } from "./catalogs.js";
import type { OpenOptions } from "./catalogs-remote.js";
import { type Listing, scanListing } from "./listing.js";
import type { Scan } from "./scan.js";
import type { Check } from "./source-index.js";
import { catalogRequests } from "./trust.js";
import type { TrustJudge } from "./trust-rules.js";

/** A catalog with its skills read. Its `requests` take in those for its hooks and servers. */
export interface LibraryCatalog extends OpenCatalog {
  listings: Listing[];
  scans: Scan[];
  parts: PartReader;
  /** None of it could be read, and its diagnostics say why. */
  broken: boolean;
}

/** Never throws for a bad catalog, so that it cannot cost another source's skills. */
export async function readLibraryCatalog(
  workspace: Workspace,
  place: CatalogPlace,
  trust: TrustJudge,
  options: OpenOptions,
  check: Check,
): Promise<LibraryCatalog> {
  let broken = false;
  const opened = await openCatalog(workspace, place, trust, options).catch((error): OpenCatalog => {
    broken = true;
    const items = Object.fromEntries(KINDS.map((kind) => [kind, new Map()])) as Catalog["items"];
    const diagnostics = [toDiagnostic(error, place.sources[0])];
    return { place, catalog: { items, diagnostics: [] }, requests: [], remotes: [], complete: false, diagnostics };
  });
  const parts = partReader(workspace, opened, trust);
  const { hooks, mcp } = opened.catalog.items;
  const asking =
    place.owner === "repository"
      ? [...[...hooks.values()].map(parts.hook), ...[...mcp.values()].map(parts.server)]
      : [];
  const listings = await listCatalog(workspace, opened, check);
  return {
    ...opened,
    requests: [
      ...catalogRequests(workspace, place).map(trust.judge),
      ...opened.requests,
      ...asking.flatMap(({ request }) => request ?? []),
    ],
    listings,
    scans: listings.map((listing) => scanListing(listing)),
    parts,
    broken,
  };
}
