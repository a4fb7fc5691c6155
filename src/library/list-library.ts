import { type CatalogPlace, catalogPlaces } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import type { OpenOptions } from "./catalogs-remote.js";
import type { Layer } from "./digest.js";
import type { Groundwork, LibraryView } from "./groundwork.js";
import type { LibraryCatalog } from "./library-catalog.js";
import { type Listing, listSource } from "./listing.js";
import type { LibraryReading } from "./settle.js";
import type { Check } from "./source-index.js";
import { judgeBy, type TrustJudge } from "./trust-rules.js";

const LAYERS: Layer[] = ["repository", "operator", "package", "builtin"];

export async function readCatalog(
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
export function inOrder(listings: Listing[]): Listing[] {
  const place = ({ source }: Listing): number =>
    LAYERS.indexOf(source.layer) * 2 + Number(source.package?.global === true);
  return listings.toSorted((a, b) => place(a) - place(b));
}

/** All that `settle` needs, but with the skills still unopened. */
export async function listLibrary(
  workspace: Workspace,
  { view, answers, sources, projectPackages, globalPackages }: Groundwork,
  check: Check,
  fetching: OpenOptions = {},
): Promise<Omit<LibraryReading, "scans"> & { listings: Listing[] }> {
  const trust = judgeBy(answers);
  const catalogs = await readCatalogs(workspace, view, trust, check, fetching);
  const listings: Listing[] = [];
  for (const source of sources) listings.push(await listSource(workspace, source, check));
  listings.push(...(catalogs.project?.listings ?? []), ...(catalogs.personal?.listings ?? []));
  return { workspace, trust, listings: inOrder(listings), catalogs, projectPackages, globalPackages };
}
