import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { airMaps } from "../catalog/air-output.js";
import type { ArtifactKind } from "../catalog/catalog.js";
import { leniently } from "../catalog/lenient.js";
import { type CatalogPlace, catalogPlaces } from "../catalog/locate.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { openCatalog } from "../library/catalogs.js";
import { trustJudge } from "../library/trust.js";
import type { LockOwner } from "../packages/lockfile.js";

export interface ResolveOptions extends WorkspaceOptions {
  /** Short ids in place of `@scope/id`. Rejects if two scopes share one. */
  noScope?: boolean;
  /** Makes a dangling id or a missing body a warning. */
  lenient?: boolean;
}

/** AIR's six maps from id to entry. A diagnostic with severity `error` means that something is missing from them. */
export type ResolveResult = Record<ArtifactKind, Record<string, unknown>> & {
  diagnostics: Diagnostic[];
};

export function noCatalog({ namedCatalog: { variable } }: Workspace): UserError {
  const named = variable === undefined ? "" : `: AIR_CONFIG names ${variable}, which does not exist`;
  return new UserError("NO_CATALOG", `No air.json found${named}`, {
    hint: "Name one with --config or AIR_CONFIG, or put one at the repository's root or at ~/.air/air.json.",
  });
}

export async function resolvePlace(
  workspace: Workspace,
  place: CatalogPlace,
  { noScope, lenient }: ResolveOptions,
  lock?: LockOwner,
): Promise<ResolveResult> {
  const { catalog, diagnostics } = await openCatalog(workspace, place, trustJudge(workspace), { fetch: true, lock });
  const faults = lenient ? catalog.diagnostics.map(leniently) : catalog.diagnostics;
  return { ...airMaps(catalog, { noScope }), diagnostics: [...workspace.diagnostics, ...diagnostics, ...faults] };
}

/** The first catalog in line, resolved as AIR resolves it. Fetches what is missing, and writes nothing in the project. */
export async function resolve(options: ResolveOptions = {}): Promise<ResolveResult> {
  const workspace = openWorkspace(options);
  const { project, personal, diagnostics } = catalogPlaces(workspace);
  const place = project ?? personal;
  if (!place) throw noCatalog(workspace);
  const result = await resolvePlace(workspace, place, options);
  return { ...result, diagnostics: [...diagnostics, ...result.diagnostics] };
}
