import { type Diagnostic, hasErrors } from "../base/diagnostics.js";
import { nameSome } from "../base/text.js";
import type { Catalog, CatalogInput } from "../catalog/catalog.js";
import type { CatalogPlace } from "../catalog/locate.js";
import { resolveCatalog } from "../catalog/resolve-catalog.js";
import type { Workspace } from "../config/workspace.js";
import { type GithubSource, githubSource } from "../packages/github.js";
import { lockOutdated, readLock } from "../packages/lockfile.js";
import {
  type CatalogRemote,
  fetchRemote,
  findRemote,
  leftOut,
  type Opening,
  type OpenOptions,
  openRemote,
} from "./catalogs-remote.js";
import type { TrustRequest } from "./trust-request.js";
import type { TrustJudge } from "./trust-rules.js";

export interface OpenCatalog {
  place: CatalogPlace;
  catalog: Catalog;
  /** One for each remote of a repository's catalog. */
  requests: TrustRequest[];
  remotes: CatalogRemote[];
  /** False when a remote was left out. */
  complete: boolean;
  /** Why a remote was left out or repaired. The catalog's own faults are in `catalog.diagnostics`, and not here. */
  diagnostics: Diagnostic[];
}

/** Reads a catalog, asking `open` once for each remote that it names. `remotes` fills even if the reading throws. */
export function readCatalog(
  { workspace, place, trust }: Opening,
  open: (source: GithubSource) => Promise<CatalogRemote>,
  remotes = new Map<string, CatalogRemote>(),
): Promise<Catalog> {
  const locate: CatalogInput["locate"] = async (remote, protocol) => {
    const source = githubSource(workspace, remote, protocol);
    if (!remotes.has(source.name)) remotes.set(source.name, await open(source));
    return remotes.get(source.name)?.folder;
  };
  const isFenced = place.owner === "repository" && !trust.trusted;
  const boundary = isFenced ? workspace.project.repositoryRoot : undefined;
  return resolveCatalog({ sources: place.sources, boundary, locate });
}

/**
 * Reads a catalog, fetching its remotes together if the options ask for a fetch. One remote can name others, so it
 * reads again until it meets no new one.
 */
export async function readWithRemotes(opening: Opening, remotes: Map<string, CatalogRemote>): Promise<Catalog> {
  if (!opening.options.fetch) return readCatalog(opening, (source) => openRemote(opening, source), remotes);
  const fetched = new Map<string, CatalogRemote>();
  while (true) {
    const wanted: CatalogRemote[] = [];
    const open = async (source: GithubSource): Promise<CatalogRemote> => {
      const remote = fetched.get(source.name) ?? findRemote(opening, source);
      if (!fetched.has(source.name) && remote.diagnostics.length === 0) wanted.push(remote);
      return remote;
    };
    remotes.clear();
    const reading = readCatalog(opening, open, remotes);
    await Promise.allSettled([reading]);
    if (wanted.length === 0) return reading;
    const { fetchEach } = await import("../packages/fetch-each.js");
    const fetch = (workspace: Workspace, found: CatalogRemote) => fetchRemote({ ...opening, workspace }, found);
    for (const outcome of await fetchEach(opening.workspace, wanted, fetch)) {
      const { item } = outcome;
      fetched.set(item.name, outcome.status === "fulfilled" ? outcome.value : leftOut(opening, item, outcome.reason));
    }
  }
}

async function dropUnusedPins({ workspace, options }: Opening, used: Map<string, CatalogRemote>): Promise<void> {
  const unused = [...readLock(workspace, "project").catalogs.keys()].filter((name) => !used.has(name));
  if (unused.length === 0) return;
  if (options.frozen) throw lockOutdated(`kitbag.lock pins ${nameSome(unused)}, which no catalog here names`);
  if (options.dryRun) return;
  const { editCatalogPins } = await import("../packages/write-pins.js");
  await editCatalogPins(workspace, "project", (pins) => {
    for (const name of unused) pins.delete(name);
  });
}

/**
 * Resolves a catalog against the store and a lock. Without `fetch`, it starts no git and writes nothing.
 * Throws for a catalog that cannot be read at all and, with `frozen`, for a remote that does not match the lock.
 */
export async function openCatalog(
  workspace: Workspace,
  place: CatalogPlace,
  trust: TrustJudge,
  options: OpenOptions = {},
): Promise<OpenCatalog> {
  const opening = { workspace, place, trust, options };
  const byName = new Map<string, CatalogRemote>();
  const catalog = await readWithRemotes(opening, byName);
  const remotes = [...byName.values()];
  const complete = remotes.every(({ folder }) => folder !== undefined);

  const answersForLock = options.fetch && options.lock === "project";
  // A part that was not read could need a pin, and so could the repository's catalog while another stands in for it.
  const seesAll = place.owner === "repository" && trust.trusted && complete && !hasErrors(catalog.diagnostics);
  if (answersForLock && seesAll) await dropUnusedPins(opening, byName);
  return {
    place,
    catalog,
    requests: remotes.flatMap(({ request }) => request ?? []),
    remotes,
    complete,
    diagnostics: remotes.flatMap(({ diagnostics }) => diagnostics),
  };
}
