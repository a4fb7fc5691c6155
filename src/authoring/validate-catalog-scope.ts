import { dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { listFolder, lstatIfExists, refuseLinkOutside, statIfExists } from "../base/files.js";
import { ancestors, isInside } from "../base/paths.js";
import { type ArtifactKind, type CatalogItem, KINDS } from "../catalog/catalog.js";
import { isManifest } from "../catalog/find-indexes.js";
import { LOCAL_SCOPE } from "../catalog/ids.js";
import { readJsonFile } from "../catalog/json-file.js";
import { MANIFEST_FILE } from "../catalog/kinds.js";
import type { CatalogPlace } from "../catalog/locate.js";
import { indexKindOf } from "../catalog/scan.js";
import { type LibraryCatalog, readLibraryCatalog } from "../library/library-catalog.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { withChecks } from "../library/source-index.js";
import { findSkillFile } from "../skill/bundle.js";
import { isInClone } from "./project-places.js";

/** The part of a catalog that `validate` looks at. */
export interface CatalogScope {
  opened: LibraryCatalog;
  boundary?: string;
  /** A remote's own entries are its authors' to check. */
  items: { kind: ArtifactKind; item: CatalogItem }[];
  /** Whether a fault in that file is to be reported. */
  covers(path: string | undefined): boolean;
  /** False when what was named is the catalog and nothing else, so that no other skill is looked for. */
  withOtherSkills: boolean;
}

type Part = Pick<CatalogScope, "withOtherSkills"> & { path?: string; id?: string };

function scopeOf(library: ResolvedLibrary, opened: LibraryCatalog, { path, id, withOtherSkills }: Part): CatalogScope {
  const covers = (file: string | undefined): boolean =>
    id === undefined && (path === undefined || (file !== undefined && isInside(path, file)));
  const isNamed = ({ id: short, qualifiedId, index, body }: CatalogItem): boolean =>
    id === short ||
    id === qualifiedId ||
    covers(index) ||
    covers(body) ||
    Boolean(path && body && isInside(body, path));
  const items = KINDS.flatMap((kind) =>
    [...opened.catalog.items[kind].values()]
      .filter((item) => item.scope === LOCAL_SCOPE && isNamed(item))
      .map((item) => ({ kind, item })),
  );
  const isFenced = opened.place.owner === "repository" && !library.repositoryTrusted;
  const boundary = isFenced ? library.workspace.project.repositoryRoot : undefined;
  return { opened, boundary, items, covers, withOtherSkills: withOtherSkills && !opened.broken };
}

async function catalogAt(library: ResolvedLibrary, source: string): Promise<LibraryCatalog> {
  const { project, personal } = library.catalogs;
  const known = [project, personal].find((opened) => opened?.place.sources.includes(source));
  // Checking a file is not trusting it, so a path in the repository counts as the repository's.
  const owner = isInClone(library.workspace, source) ? "repository" : "named";
  const place = { owner, sources: [source] } satisfies CatalogPlace;
  return known ?? withChecks((check) => readLibraryCatalog(library.workspace, place, library.trust, {}, check));
}

/** The part at `path` of the catalog in use, or else of the nearest one above it. */
async function enclosingScope(library: ResolvedLibrary, path: string): Promise<CatalogScope | undefined> {
  const part = { path, withOtherSkills: !path.endsWith(".json") };
  const { project } = library.catalogs;
  const inUse = project && scopeOf(library, project, part);
  if (inUse?.items.length) return inUse;
  const top = isInClone(library.workspace, path) ? library.workspace.project.repositoryRoot : undefined;
  const manifest = ancestors(dirname(path), top)
    .map((folder) => join(folder, MANIFEST_FILE))
    .find(lstatIfExists);
  const nearest = manifest === undefined ? undefined : scopeOf(library, await catalogAt(library, manifest), part);
  return nearest?.items.length ? nearest : undefined;
}

/** An index by itself cannot show that an id is nowhere. */
function withoutNeighbours(opened: LibraryCatalog): LibraryCatalog {
  const hint = "Validate the catalog's air.json to have this checked.";
  for (const fault of opened.catalog.diagnostics) {
    if (fault.code === "DANGLING_ID") Object.assign(fault, { severity: "warning", hint });
  }
  return opened;
}

async function jsonScope(library: ResolvedLibrary, path: string): Promise<CatalogScope> {
  if (isInClone(library.workspace, path) && !library.repositoryTrusted) {
    refuseLinkOutside(library.workspace.project.repositoryRoot, path);
  }
  const whole = { withOtherSkills: false };
  const file = readJsonFile(path);
  if (!file || isManifest(file)) return scopeOf(library, await catalogAt(library, path), whole);
  if (indexKindOf(path, file.data.$schema)) {
    return scopeOf(library, withoutNeighbours(await catalogAt(library, path)), whole);
  }
  throw new UserError("CATALOG_MISSING", "This is neither a catalog's manifest nor a file that a catalog lists", {
    path,
    hint: "Name an index for its kind, as in skills.json, or pass its catalog with --config.",
  });
}

/** The catalog that `subject` is, or is part of; with no subject, the one in use. */
export async function catalogToValidate(
  library: ResolvedLibrary,
  subject: string | undefined,
): Promise<CatalogScope | undefined> {
  const { cwd, namedCatalog } = library.workspace;
  const { project } = library.catalogs;
  if (subject === undefined) {
    if (namedCatalog.flag === undefined && findSkillFile(listFolder(cwd))) return enclosingScope(library, cwd);
    const here = join(cwd, MANIFEST_FILE);
    const opened = project?.place.owner !== "named" && lstatIfExists(here) ? await catalogAt(library, here) : project;
    return (
      opened && scopeOf(library, opened, { withOtherSkills: opened === project && project.place.owner !== "named" })
    );
  }

  const path = resolve(cwd, subject);
  const stats = statIfExists(path);
  const manifest = join(path, MANIFEST_FILE);
  if (lstatIfExists(manifest)) return scopeOf(library, await catalogAt(library, manifest), { withOtherSkills: true });
  const enclosing = stats && (await enclosingScope(library, path));
  if (enclosing) return enclosing;
  if (stats?.isFile() && path.endsWith(".json")) return jsonScope(library, path);
  const byId = !stats && project && scopeOf(library, project, { id: subject, withOtherSkills: false });
  // A catalog that cannot be read may well hold an id that nothing else has.
  const mayHoldIt = project?.broken && !library.byName.has(subject);
  return byId && (byId.items.length > 0 || mayHoldIt) ? byId : undefined;
}
