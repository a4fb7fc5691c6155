import { type Diagnostic, hasErrors } from "../base/diagnostics.js";
import type { Catalog, CatalogInput } from "../catalog/catalog.js";
import type { CatalogPlace } from "../catalog/locate.js";
import { resolveCatalog } from "../catalog/resolve-catalog.js";
import type { Workspace } from "../config/workspace.js";
import { type GithubSource, githubSource } from "../packages/github.js";
import { readLock } from "../packages/lockfile.js";
import { type CatalogRemote, type Opening, type OpenOptions, openRemote } from "./catalogs-remote.js";
import type { TrustJudge } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";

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

async function dropUnusedPins(workspace: Workspace, used: Map<string, CatalogRemote>): Promise<void> {
  const unused = [...readLock(workspace, "project").catalogs.keys()].filter((name) => !used.has(name));
  if (unused.length === 0) return;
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
  const catalog = await readCatalog(opening, (source) => openRemote(opening, source), byName);
  const remotes = [...byName.values()];
  const complete = remotes.every(({ folder }) => folder !== undefined);

  const writesLock = options.fetch && options.lock === "project" && !options.frozen && !options.dryRun;
  // A part that was not read could need a pin, and so could the repository's catalog while another stands in for it.
  const seesAll = place.owner === "repository" && trust.trusted && complete && !hasErrors(catalog.diagnostics);
  if (writesLock && seesAll) await dropUnusedPins(workspace, byName);
  return {
    place,
    catalog,
    requests: remotes.flatMap(({ request }) => request ?? []),
    remotes,
    complete,
    diagnostics: remotes.flatMap(({ diagnostics }) => diagnostics),
  };
}
