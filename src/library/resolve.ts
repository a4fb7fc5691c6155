import { type Diagnostic, warning } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import { nameSome } from "../base/text.js";
import { type CatalogPlace, catalogPlaces } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import { type GlobalPackage, readGlobalPackages } from "../packages/global-packages.js";
import { type ProjectPackage, readProjectPackages } from "../packages/project-packages.js";
import type { OpenOptions } from "./catalogs-remote.js";
import type { Layer } from "./digest.js";
import { judgeSkills } from "./judge-skills.js";
import type { LibraryCatalog } from "./library-catalog.js";
import { type Listing, listSource, scanListing } from "./listing.js";
import { type Ranking, rank } from "./precedence.js";
import { allDiagnostics, type Scan } from "./scan.js";
import { type Check, withChecks } from "./source-index.js";
import { builtInSource, operatorSources, packageSource, repositorySources, type Source } from "./sources.js";
import { linkRequests, packageRequest, type TrustJudge, trustJudge } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";

/** `personal` leaves out the repository and its packages. */
export type LibraryView = "everything" | "personal" | "built-in";

interface LibraryReading {
  workspace: Workspace;
  trust: TrustJudge;
  /** In order of precedence. */
  scans: Scan[];
  /** `project` is the catalog that was named, or else the repository's. `diagnostics` are about finding them. */
  catalogs: { project?: LibraryCatalog; personal?: LibraryCatalog; diagnostics: Diagnostic[] };
  /** The project's packages, whether or not their skills are in the library. */
  projectPackages: (ProjectPackage & { accepted: boolean })[];
  globalPackages: GlobalPackage[];
}

export interface ResolvedLibrary extends LibraryReading, Ranking {
  repositoryTrusted: boolean;
  requests: TrustRequest[];
}

const LAYERS: Layer[] = ["repository", "operator", "package", "builtin"];

const NO_REPOSITORY: TrustJudge = { trusted: false, judge: (request) => ({ ...request, accepted: false }) };

function sourcesOf(
  workspace: Workspace,
  view: LibraryView,
  trust: TrustJudge,
  { projectPackages, globalPackages }: Pick<ResolvedLibrary, "projectPackages" | "globalPackages">,
): Source[] {
  if (view === "built-in") return [builtInSource()];
  return [
    ...(view === "everything" ? repositorySources(workspace, trust.trusted) : []),
    ...operatorSources(workspace),
    ...projectPackages.flatMap(({ name, spec, pin, folder, accepted }) =>
      accepted && folder
        ? [packageSource({ name, url: spec.url, commit: pin?.commit, global: false }, folder, spec)]
        : [],
    ),
    ...globalPackages.map(({ name, url, commit, folder, ...part }) =>
      packageSource({ name, url, commit, global: true }, folder, part),
    ),
    builtInSource(),
  ];
}

function describePending(requests: TrustRequest[]): string {
  const pending = requests.filter(({ accepted }) => !accepted);
  const label = ({ kind, name }: TrustRequest): string =>
    kind === "scripts" ? `scripts of ${name}` : kind === "override" ? `override of ${name}` : `${kind} ${name}`;
  return nameSome([...new Set(pending.map(label))]);
}

function waitingDiagnostics({ repositoryTrusted, requests, projectPackages }: ResolvedLibrary): Diagnostic[] {
  const diagnostics = projectPackages
    .filter(({ accepted, folder }) => accepted && !folder)
    .map(({ name }) =>
      warning("PACKAGE_NOT_FETCHED", `Package ${name} is not fetched yet, so its skills are missing`, {
        hint: "Run `kitbag prepare`.",
      }),
    );
  const pending = describePending(requests);
  if (pending) {
    const state = repositoryTrusted
      ? "New or changed since you trusted this repository"
      : "This repository is not trusted";
    diagnostics.push(
      warning("REPOSITORY_UNTRUSTED", `${state}: ${pending}`, { hint: "Review it with `kitbag trust`." }),
    );
  }
  return diagnostics;
}

/** Applies trust and precedence to what was read. */
export function settle(read: LibraryReading): ResolvedLibrary {
  const { workspace, scans, trust, catalogs } = read;
  const judged = judgeSkills(scans, trust);
  const ranking = rank(judged);
  const opened = [catalogs.project, catalogs.personal].flatMap((catalog) => catalog ?? []);
  const asked = [
    ...opened.flatMap(({ requests }) => requests),
    ...read.projectPackages.map((projectPackage) => trust.judge(packageRequest(projectPackage))),
    ...scans.flatMap((scan) => linkRequests(workspace, scan).map(trust.judge)),
    ...judged.flatMap((candidate) => candidate.requests),
  ];
  const library: ResolvedLibrary = {
    ...read,
    ...ranking,
    repositoryTrusted: trust.trusted,
    requests: [...groupBy(asked, (request) => JSON.stringify(request)).values()].map(([request]) => request),
  };
  library.diagnostics = [
    ...workspace.diagnostics,
    ...catalogs.diagnostics,
    ...opened.flatMap(({ diagnostics, catalog }) => [...diagnostics, ...catalog.diagnostics]),
    ...waitingDiagnostics(library),
    ...scans.flatMap(allDiagnostics),
    ...ranking.diagnostics,
  ];
  return library;
}

async function readCatalog(
  workspace: Workspace,
  place: CatalogPlace | undefined,
  trust: TrustJudge,
  check: Check,
  options: OpenOptions = {},
): Promise<LibraryCatalog | undefined> {
  return place && (await import("./library-catalog.js")).readLibraryCatalog(workspace, place, trust, options, check);
}

async function readCatalogs(
  workspace: Workspace,
  view: LibraryView,
  trust: TrustJudge,
  check: Check,
  fetching: OpenOptions,
): Promise<LibraryReading["catalogs"]> {
  if (view === "built-in") return { diagnostics: [] };
  const { project, personal, diagnostics } = catalogPlaces(workspace);
  if (view === "everything") {
    return {
      project: await readCatalog(
        workspace,
        project,
        trust,
        check,
        fetching.fetch ? { ...fetching, lock: "project" } : {},
      ),
      personal: await readCatalog(workspace, personal, trust, check),
      diagnostics,
    };
  }
  const named = project?.owner === "named" ? project : undefined;
  return {
    project: await readCatalog(workspace, named, trust, check, { ...fetching, lock: "operator" }),
    personal: await readCatalog(workspace, personal, trust, check, named ? {} : { ...fetching, lock: "operator" }),
    diagnostics,
  };
}

/** Within a layer, folders come before catalogs, and what is the project's before what is the operator's. */
function inOrder(listings: Listing[]): Listing[] {
  const place = ({ source }: Listing): number =>
    LAYERS.indexOf(source.layer) * 2 + Number(source.package?.global === true);
  return listings.toSorted((a, b) => place(a) - place(b));
}

/** All that `settle` needs, but with the skills still unopened. */
export async function listLibrary(
  workspace: Workspace,
  view: LibraryView,
  check: Check,
  fetching: OpenOptions = {},
): Promise<Omit<LibraryReading, "scans"> & { listings: Listing[] }> {
  const hasRepository = view === "everything";
  const trust = hasRepository ? trustJudge(workspace) : NO_REPOSITORY;
  const projectPackages = (hasRepository ? readProjectPackages(workspace) : []).map((projectPackage) => ({
    ...projectPackage,
    accepted: trust.judge(packageRequest(projectPackage)).accepted,
  }));
  const globalPackages = view === "built-in" ? [] : await readGlobalPackages(workspace);
  const catalogs = await readCatalogs(workspace, view, trust, check, fetching);

  const listings: Listing[] = [];
  for (const source of sourcesOf(workspace, view, trust, { projectPackages, globalPackages }))
    listings.push(await listSource(workspace, source, check));
  listings.push(...(catalogs.project?.listings ?? []), ...(catalogs.personal?.listings ?? []));
  return { workspace, trust, listings: inOrder(listings), catalogs, projectPackages, globalPackages };
}

/**
 * Everything visible from the working directory, resolved by layer and trust. `fetching` applies to the one catalog
 * that `prepare` would deliver from in this view; without it nothing is fetched.
 */
export function resolveLibrary(
  workspace: Workspace,
  view: LibraryView = "everything",
  fetching: OpenOptions = {},
): Promise<ResolvedLibrary> {
  return withChecks(async (check) => {
    const { listings, ...reading } = await listLibrary(workspace, view, check, fetching);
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
    const trust = place.owner === "repository" ? trustJudge(workspace) : NO_REPOSITORY;
    const project = await readCatalog(workspace, place, trust, check, { ...fetching, lock: "operator" });
    const scans = inOrder(project?.listings ?? []).map((listing) => scanListing(listing));
    const catalogs = { project, diagnostics: [] };
    return settle({ workspace, trust, scans, catalogs, projectPackages: [], globalPackages: [] });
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
