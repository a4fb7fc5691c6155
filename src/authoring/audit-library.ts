import { dirname } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { type ArtifactKind, type CatalogItem, KINDS } from "../catalog/catalog.js";
import { type PackageParts, packageParts } from "../library/package-parts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Scan } from "../library/scan.js";
import { scanSource } from "../library/scan-once.js";
import { packageSource } from "../library/sources.js";
import { declarationTargets, linkTarget, partTargets, skillTargets } from "./audit-targets.js";
import { type Gathered, joinGathered, walkFiles } from "./audit-walk.js";

/** A part of the library, which `gather` reads only if it is asked for. */
export interface Holding {
  /** What picks it: its id, its qualified id, and its package's name. */
  names: string[];
  gather(): Partial<Gathered>;
}

const namesOf = (scope: string, id?: string): string[] => [
  ...(id === undefined ? [] : [id, `@${scope}/${id}`]),
  scope,
  `@${scope}`,
];

function walkAs(artifact: string, path: string, boundary: string | undefined): Gathered {
  const real = boundary === undefined ? realLocation(path) : path;
  const walked = walkFiles(real, boundary ?? dirname(real));
  return { ...walked, targets: walked.targets.map((target) => ({ ...target, artifact })) };
}

/** A link that the search did not follow is a finding, and not only a note. */
function unsearched(diagnostics: Diagnostic[]): Gathered {
  const isLink = ({ code, path }: Diagnostic): boolean =>
    code === "LINK_OUTSIDE" && unlessBroken(() => lstatIfExists(path ?? "")?.isSymbolicLink()) === true;
  return {
    targets: diagnostics.filter(isLink).map(({ path = "" }) => linkTarget(path)),
    diagnostics: diagnostics.filter((diagnostic) => !isLink(diagnostic)),
  };
}

function scanHoldings({ source, skills, refused, diagnostics }: Scan): Holding[] {
  const { scope, boundary } = source;
  return [
    { names: namesOf(scope), gather: () => unsearched(diagnostics) },
    ...skills.map((skill) => ({
      names: namesOf(scope, skill.id),
      gather: () => ({
        targets: skillTargets(skill),
        diagnostics: skill.entry.diagnostics.filter(({ code }) => code !== "LINK_OUTSIDE"),
      }),
    })),
    // What kitbag refuses, a host may still read in place. A catalog's may be refused for where it lies.
    ...refused.map(({ id, path, diagnostics }) => ({
      names: namesOf(scope, id),
      gather: () =>
        joinGathered([{ diagnostics }, source.catalog ? {} : walkAs(`@${scope}/${id}`, path, boundary?.folder)]),
    })),
  ];
}

function packageHoldings({ source, hooks, servers, diagnostics }: PackageParts): Holding[] {
  const { scope, folder, boundary } = source;
  const parts = [...hooks, ...servers];
  const declarations = () => ({ targets: declarationTargets(scope, folder, boundary?.folder ?? folder) });
  return [
    {
      names: namesOf(scope),
      gather: () => ({ diagnostics: diagnostics.filter(({ severity }) => severity !== "info") }),
    },
    ...(parts.length > 0 ? [{ names: parts.flatMap(({ id }) => namesOf(scope, id)), gather: declarations }] : []),
    ...parts.map((part) => ({ names: namesOf(scope, part.id), gather: () => ({ targets: partTargets(part) }) })),
  ];
}

export function itemHolding(
  kind: ArtifactKind,
  { id, scope, qualifiedId, index, body, boundary }: CatalogItem,
): Holding {
  const hasFiles = body !== undefined && (kind === "hooks" || kind === "references");
  return {
    names: namesOf(scope, id),
    gather: () =>
      joinGathered([
        { targets: [{ path: index, role: "settings" }] },
        hasFiles ? walkAs(qualifiedId, body, boundary) : {},
      ]),
  };
}

function catalogHoldings({ catalogs }: ResolvedLibrary): Holding[] {
  return [catalogs.project, catalogs.personal]
    .flatMap((opened) => opened ?? [])
    .flatMap(({ catalog, diagnostics }) => [
      { names: [], gather: () => ({ diagnostics: [...diagnostics, ...catalog.diagnostics] }) },
      ...KINDS.flatMap((kind) => [...catalog.items[kind].values()].map((item) => itemHolding(kind, item))),
    ]);
}

/** With the packages that wait for trust, as far as their files are here: that is when an audit helps most. */
export async function scansToAudit({ workspace, scans, projectPackages }: ResolvedLibrary): Promise<Scan[]> {
  const waiting = projectPackages.flatMap(({ name, spec, folder, accepted }) =>
    folder && !accepted ? [packageSource({ name, url: spec.url, global: false }, folder, spec)] : [],
  );
  return [...scans, ...(await Promise.all(waiting.map((source) => scanSource(workspace, source))))];
}

export function holdingsOf(library: ResolvedLibrary, scans: Scan[]): Holding[] {
  const unfetched = library.projectPackages
    .filter(({ folder }) => !folder)
    .map(({ name }) => {
      const hint = "Clone it, and give the clone as the path; or run `kitbag prepare` first.";
      const note = warning("PACKAGE_NOT_FETCHED", `Package ${name} is not fetched, so it was not audited`, { hint });
      return { names: namesOf(name), gather: () => ({ diagnostics: [note] }) };
    });
  return [
    ...scans.flatMap(scanHoldings),
    ...packageParts(library.workspace, scans).flatMap(packageHoldings),
    ...catalogHoldings(library),
    ...unfetched,
  ];
}
