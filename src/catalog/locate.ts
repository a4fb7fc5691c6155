import { dirname, join, resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { lstatIfExists, statIfExists } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";

/** One catalog, and who chose it. */
export interface CatalogPlace {
  owner: "named" | "repository" | "personal";
  /** Absolute paths of manifests and folders, and `github://` URIs. */
  sources: string[];
}

export interface CatalogPlaces {
  /** The one that a project's output may depend on. */
  project?: CatalogPlace;
  /** The operator's standing one, unless that is the named one too. */
  personal?: CatalogPlace;
  diagnostics: Diagnostic[];
}

/** No URI with credentials is a valid source, and it stays invalid without them. Its refusal then repeats no secret. */
function masked(uri: string): string {
  const userinfo = /^github:/i.test(uri) ? /\/\/[^/]*@/ : /\/\/.*@/s;
  return uri.replace(userinfo, "//***@").replace(/[?#].*/s, "?***");
}

function listedIn(settingsFile: string, sources: string[] = []): string[] {
  return sources.map((source) => (source.includes("://") ? masked(source) : resolve(dirname(settingsFile), source)));
}

function repositoryPlace({ project, declared }: Workspace): CatalogPlace | undefined {
  // A link is not followed here: whoever opens the catalog knows whether it may leave the repository.
  const manifest = [project.root, project.repositoryRoot].map((root) => join(root, "air.json")).find(lstatIfExists);
  const listed = listedIn(project.settingsFile, declared.project.catalogs);
  const sources = manifest ? [manifest, ...listed.filter((source) => source !== dirname(manifest))] : listed;
  return sources.length > 0 ? { owner: "repository", sources: [...new Set(sources)] } : undefined;
}

function personalPlace({ folders, declared }: Workspace): CatalogPlace | undefined {
  const listed = listedIn(folders.settingsFile, declared.operator.catalogs);
  const sources = listed.length > 0 ? listed : [join(folders.home, ".air/air.json")].filter(statIfExists);
  return sources.length > 0 ? { owner: "personal", sources: [...new Set(sources)] } : undefined;
}

function namedPlace({ namedCatalog: { flag, variable } }: Workspace): CatalogPlace | undefined {
  if (flag !== undefined && !statIfExists(flag)) {
    throw new UserError("CATALOG_MISSING", "--config names a file that does not exist", {
      path: flag,
      hint: "Give the path of a catalog's air.json.",
    });
  }
  const named = flag ?? variable;
  return named !== undefined && statIfExists(named) ? { owner: "named", sources: [named] } : undefined;
}

function fallbackWarnings({ namedCatalog: { variable } }: Workspace, next: CatalogPlace | undefined): Diagnostic[] {
  if (variable === undefined) return [];
  const outcome = next ? `using ${next.sources.join(", ")} instead` : "there is no other catalog";
  return [
    warning("CATALOG_FALLBACK", `AIR_CONFIG names ${variable}, which does not exist; ${outcome}`, {
      hint: "Put the catalog there, or unset AIR_CONFIG.",
    }),
  ];
}

/** The line is `--config`, `AIR_CONFIG`, the repository's catalog, the personal one. Throws for a missing `--config`. */
export function catalogPlaces(workspace: Workspace): CatalogPlaces {
  const [named, personal] = [namedPlace(workspace), personalPlace(workspace)];
  const standsIn = personal && workspace.namedCatalog.variable !== undefined;
  const project = named ?? repositoryPlace(workspace) ?? (standsIn ? { ...personal, owner: "named" } : undefined);
  // One catalog read twice would shadow itself.
  const isSame = project?.owner === "named" && personal?.sources.every((source) => project.sources.includes(source));
  return {
    project,
    personal: isSame ? undefined : personal,
    diagnostics: named ? [] : fallbackWarnings(workspace, project),
  };
}

/** AIR never looks in the project, so for its callers each of the operator's catalogs comes before the repository's. */
export function operatorFirstPlace(workspace: Workspace): { place?: CatalogPlace; diagnostics: Diagnostic[] } {
  const named = namedPlace(workspace);
  if (named) return { place: named, diagnostics: [] };
  const place = personalPlace(workspace) ?? repositoryPlace(workspace);
  return { place, diagnostics: fallbackWarnings(workspace, place) };
}
