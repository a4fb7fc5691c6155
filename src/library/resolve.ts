import type { CatalogPlace } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import type { OpenOptions } from "./catalogs-remote.js";
import { type LibraryView, NO_ANSWERS, readGroundwork } from "./groundwork.js";
import { inOrder, listLibrary } from "./list-library.js";
import { scanListing } from "./listing.js";
import type { Scan } from "./scan.js";
import { type ResolvedLibrary, settle } from "./settle.js";
import { withChecks } from "./source-index.js";
import { readAnswers } from "./trust.js";
import { judgeBy } from "./trust-rules.js";

export type { LibraryView, ResolvedLibrary };

/**
 * Everything visible from the working directory, resolved by layer and trust. `fetching` applies to the one catalog
 * that `prepare` would deliver from in this view; without it nothing is fetched.
 */
export async function resolveLibrary(
  workspace: Workspace,
  view: LibraryView = "everything",
  fetching: OpenOptions = {},
): Promise<ResolvedLibrary> {
  const groundwork = await readGroundwork(workspace, view);
  return withChecks(async (check) => {
    const { listings, ...reading } = await listLibrary(workspace, groundwork, check, fetching);
    return settle({ ...reading, scans: listings.map((listing) => scanListing(listing)) });
  });
}

/** A library of one catalog and nothing else. Its remotes are pinned in the operator's lock. */
export function resolveCatalogAlone(
  workspace: Workspace,
  place: CatalogPlace,
  fetching: OpenOptions,
): Promise<ResolvedLibrary> {
  return withChecks(async (check) => {
    const trust = judgeBy(place.owner === "repository" ? readAnswers(workspace) : NO_ANSWERS);
    const { readLibraryCatalog } = await import("./library-catalog.js");
    const project = await readLibraryCatalog(workspace, place, trust, { ...fetching, lock: "operator" }, check);
    const scans = inOrder(project.listings).map((listing) => scanListing(listing));
    const catalogs = { project, diagnostics: [] };
    return settle({ workspace, trust, scans, catalogs, projectPackages: [], globalPackages: [] });
  });
}

/** For work whose outcome must not depend on what the operator has disabled. */
export function withAllEnabled(library: ResolvedLibrary): ResolvedLibrary {
  const { workspace, all } = library;
  if (!all.some(({ disabled }) => disabled)) return library;
  return settle({
    ...library,
    workspace: { ...workspace, settings: { ...workspace.settings, "skills.disabled": [] } },
  });
}

/** The library as it would be without the skills at these paths, but for those that a catalog lists. */
export function withoutSkillsAt(library: ResolvedLibrary, paths: Set<string>): ResolvedLibrary {
  if (paths.size === 0) return library;
  const thin = (scan: Scan): Scan => ({
    ...scan,
    skills: scan.skills.filter(({ entry }) => !paths.has(entry.path)),
    refused: scan.refused.filter(({ path }) => !paths.has(path)),
  });
  return settle({ ...library, scans: library.scans.map((scan) => (scan.source.catalog ? scan : thin(scan))) });
}
