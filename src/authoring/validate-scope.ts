import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { listFolder, lstatIfExists, refuseLinkOutside, statIfExists } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { realLocation } from "../base/paths.js";
import { LOCAL_SCOPE } from "../catalog/ids.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Scan } from "../library/scan.js";
import { scanEntries, scanSource } from "../library/scan-once.js";
import { type Source, untrustedBoundary } from "../library/sources.js";
import { findSkillFile } from "../skill/bundle.js";
import { singleFileEntry } from "../skill/entry.js";
import { isInClone } from "./project-places.js";
import type { CatalogScope } from "./validate-catalog-scope.js";

function sourceAt({ workspace, repositoryTrusted }: ResolvedLibrary, folder: string): Source {
  const isUntrusted = !repositoryTrusted && isInClone(workspace, folder);
  return {
    layer: "repository",
    scope: "repo",
    folder,
    label: "",
    layout: "package",
    boundary: isUntrusted ? untrustedBoundary(workspace.project.repositoryRoot) : undefined,
    rootName: lstatIfExists(join(folder, ".git")) ? basename(realLocation(folder)) : undefined,
  };
}

async function scanPath(library: ResolvedLibrary, path: string): Promise<Scan> {
  const { workspace } = library;
  const isFolder = statIfExists(path)?.isDirectory();
  const source = sourceAt(library, isFolder ? path : dirname(path));
  if (isFolder || basename(path).toLowerCase() === "skill.md") return scanSource(workspace, source);
  if (source.boundary) refuseLinkOutside(source.boundary.folder, path);
  const entry = singleFileEntry(path);
  return scanEntries(workspace, source, { entries: entry ? [entry] : [], deliveredCopies: [], diagnostics: [] });
}

function holdsSkills({ skills, refused }: Scan): boolean {
  return skills.length + refused.length > 0;
}

/** A skill that was refused has an id too, and is the one most in need of checking. */
function scansOfId(library: ResolvedLibrary, subject: string): Scan[] {
  const skill = library.all.find(({ id, qualifiedId }) => id === subject || qualifiedId === subject);
  const scans = library.scans.map((scan) => ({
    source: scan.source,
    skills: skill?.source === scan.source ? [skill] : [],
    refused: scan.refused.filter(({ id }) => id === subject),
    diagnostics: [],
  }));
  if (skill || scans.some(({ refused }) => refused.length > 0)) return scans;
  const ids = library.skills.map(({ id }) => id);
  throw new UserError("PATH_NOT_FOUND", `There is no file, folder or skill "${subject}"`, {
    hint: didYouMean(subject, ids) ?? "Give a skill, a folder of skills or an id.",
  });
}

/**
 * What `validate` looks at: a path or an id; else the skill that one stands in; else the project; else one's own
 * skills.
 */
export async function scansToValidate(library: ResolvedLibrary, subject: string | undefined): Promise<Scan[]> {
  const { cwd, project, folders } = library.workspace;
  if (subject !== undefined) {
    const path = resolve(cwd, subject);
    // A project often has a folder named like one of its skills, such as `docs` or `test`.
    const scan = statIfExists(path) && (await scanPath(library, path));
    const isId = library.all.some(({ id }) => id === subject);
    return scan && (holdsSkills(scan) || !isId) ? [scan] : scansOfId(library, subject);
  }
  if (project.root !== folders.home) {
    const scan = await scanPath(library, findSkillFile(listFolder(cwd)) ? cwd : project.root);
    if (holdsSkills(scan)) return [scan];
  }
  return library.scans.filter(({ source }) => source.layer === "operator");
}

/** The catalog's skills, with their references, and then the others that lie in the same place. */
export async function scansWithCatalog(
  library: ResolvedLibrary,
  subject: string | undefined,
  { opened, items, withOtherSkills }: CatalogScope,
): Promise<Scan[]> {
  const ids = new Set(items.flatMap(({ kind, item }) => (kind === "skills" ? item.id : [])));
  const listed = opened.scans
    .filter(({ source }) => source.scope === LOCAL_SCOPE)
    .map((scan) => ({
      ...scan,
      skills: scan.skills.filter(({ id }) => ids.has(id)),
      refused: scan.refused.filter(({ id }) => ids.has(id)),
    }));
  const { cwd, project, folders } = library.workspace;
  const standsIn = findSkillFile(listFolder(cwd)) ? cwd : project.root;
  const path = subject === undefined ? standsIn : resolve(cwd, subject);
  if (!withOtherSkills || path === folders.home || !statIfExists(path)?.isDirectory()) return listed;

  const bodies = new Set(items.flatMap(({ item }) => (item.body === undefined ? [] : realLocation(item.body))));
  const isOther = (skillPath: string): boolean => !bodies.has(realLocation(skillPath));
  const around = await scanPath(library, path);
  const skills = around.skills.filter(({ entry }) => isOther(entry.path));
  return [...listed, { ...around, skills, refused: around.refused.filter((skill) => isOther(skill.path)) }];
}
