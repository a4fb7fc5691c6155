import { asWarning, type Diagnostic, warning } from "../base/diagnostics.js";
import { UsageError } from "../base/errors.js";
import { withLock } from "../base/lock.js";
import { realLocation } from "../base/paths.js";
import { slugify } from "../base/text.js";
import type { ArtifactKind, Catalog, CatalogItem } from "../catalog/catalog.js";
import { itemsNamed } from "../catalog/choose.js";
import { LOCAL_SCOPE, qualify } from "../catalog/ids.js";
import { NOUNS } from "../catalog/kinds.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { openCatalog } from "../library/catalogs.js";
import { resolveLibrary } from "../library/resolve.js";
import { trustJudge } from "../library/trust.js";
import { acceptNew, namesakeWarnings } from "./accept-new.js";
import { allOrNothing } from "./all-or-nothing.js";
import { type CatalogHome, catalogHome } from "./catalog-home.js";
import { runProblems } from "./check-catalog.js";
import { kindNamed, refuseStrayOptions } from "./new-options.js";
import type { NewArtifactKind, NewArtifactOptions, NewArtifactResult } from "./new-types.js";
import { type NewEntry, register, startManifestIfMissing } from "./register.js";
import { SCAFFOLDERS } from "./scaffolds.js";

function refuseBadId(kind: ArtifactKind, id: string): void {
  const fits = (text: string) => /^[a-z\d][\w-]{0,63}$/i.test(text);
  if (fits(id)) return;
  throw new UsageError("ID_INVALID", `"${id}" cannot be a new ${NOUNS[kind]}'s id`, {
    hint: `Use 1 to 64 ASCII letters, digits, hyphens and underscores.${fits(slugify(id)) ? ` Try ${slugify(id)}.` : ""}`,
  });
}

function refuseUnknownIds(catalog: Catalog, options: NewArtifactOptions): void {
  const { roots, references, skills, mcpServers: mcp, hooks, plugins } = options;
  const lists = { roots: roots?.filter((root) => root !== "*"), references, skills, mcp, hooks, plugins };
  for (const [kind, ids = []] of Object.entries(lists) as [ArtifactKind, string[] | undefined][]) {
    const elsewhere = ids.filter((id) => !catalog.items[kind].has(qualify(LOCAL_SCOPE, id)));
    itemsNamed(catalog, kind, elsewhere);
  }
}

function newDiagnostics(before: Catalog, after: Catalog): Diagnostic[] {
  const known = new Set(before.diagnostics.map(({ message }) => message));
  return after.diagnostics.filter(({ message }) => !known.has(message));
}

/** What is wrong with the new item. A definition that could never run is thrown, which undoes the writing. */
function problemsOf(workspace: Workspace, catalog: Catalog, kind: ArtifactKind, item?: CatalogItem): Diagnostic[] {
  const hint = 'Take out the pattern under "exclude" that fits it.';
  if (!item) return [warning("EXCLUDED_ID", `The catalog excludes the new ${NOUNS[kind]}`, { hint })];
  const problems = runProblems(catalog, kind, item, workspace.settings);
  const fatal = problems.find(({ severity }) => severity === "error");
  if (fatal) throw new UsageError(fatal.code, fatal.message, { hint: fatal.hint });
  return problems;
}

type Written = Pick<NewArtifactResult, "path" | "index" | "written" | "diagnostics">;

function writeArtifact(
  workspace: Workspace,
  home: CatalogHome,
  entry: NewEntry,
  options: NewArtifactOptions,
): Promise<Written> {
  const trust = trustJudge(workspace);
  const isFenced = home.place.owner === "repository" && !trust.trusted;
  const boundary = isFenced ? workspace.project.repositoryRoot : undefined;
  return allOrNothing(async (write, written) => {
    const registration = { workspace, home, boundary, write };
    startManifestIfMissing(registration);
    const before = await openCatalog(workspace, home.place, trust);
    if (before.complete) refuseUnknownIds(before.catalog, options);
    const paths = await register(registration, before.catalog, entry, options);
    const { catalog } = await openCatalog(workspace, home.place, trust);
    const item = catalog.items[entry.kind].get(qualify(LOCAL_SCOPE, entry.id));
    const problems = [...newDiagnostics(before.catalog, catalog), ...problemsOf(workspace, catalog, entry.kind, item)];
    return { ...paths, written: [...written], diagnostics: problems.map(asWarning) };
  });
}

/**
 * Writes a working artifact and registers it in the catalog in use, making the index or `air.json` if there is none.
 * It overwrites nothing, and leaves every file as it was when it fails.
 */
export async function newArtifact(
  name: NewArtifactKind,
  id: string,
  options: NewArtifactOptions = {},
): Promise<NewArtifactResult> {
  refuseStrayOptions(name, options);
  const { kind, make } = SCAFFOLDERS[kindNamed(name)];
  const scaffold = make(id, options);
  refuseBadId(kind, id);
  const workspace = openWorkspace(options);
  const home = catalogHome(workspace, options.global === true);
  const inRepository = home.place.owner === "repository";
  // The catalog that --config names may not be there yet.
  const before = await resolveLibrary({ ...workspace, namedCatalog: {} }, options.global ? "personal" : "everything");
  if (inRepository) await trustIfEmpty(before);

  const write = () => writeArtifact(workspace, home, { kind, id, scaffold }, options);
  const result = await withLock(workspace.folders.state, realLocation(home.source), write, workspace.onProgress);
  const diagnostics = [
    ...workspace.diagnostics,
    ...home.diagnostics,
    ...result.diagnostics,
    ...(kind === "skills" ? namesakeWarnings(before, id) : []),
    ...(inRepository ? await acceptNew(before, await resolveLibrary(workspace), kind, id) : []),
  ];
  return { kind: name, id, ...result, diagnostics };
}
