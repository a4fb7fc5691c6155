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

async function readCatalogs(
  workspace: Workspace,
  view: LibraryView,
  trust: TrustJudge,
  check: Check,
  fetching: OpenOptions,
): Promise<LibraryReading["catalogs"]> {
  if (view === "built-in") return { diagnostics: [] };
  const { project, personal, diagnostics } = catalogPlaces(workspace);
  const read = async (place: CatalogPlace | undefined, how: OpenOptions): Promise<LibraryCatalog | undefined> =>
    place && (await import("./library-catalog.js")).readLibraryCatalog(workspace, place, trust, how, check);
  if (view === "everything") {
    const forProject: OpenOptions = fetching.fetch ? { ...fetching, lock: "project" } : {};
    return { project: await read(project, forProject), personal: await read(personal, {}), diagnostics };
  }
  const named = project?.owner === "named" ? project : undefined;
  const forOperator: OpenOptions = { ...fetching, lock: "operator" };
  return {
    project: await read(named, forOperator),
    personal: await read(personal, named ? {} : forOperator),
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
