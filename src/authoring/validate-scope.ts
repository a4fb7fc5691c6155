import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.js";
import { listFolder, lstatIfExists, refuseLinkOutside, statIfExists } from "../base/files.js";
import { isInside, realLocation } from "../base/paths.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { type Scan, scanEntries, scanSource } from "../library/scan.js";
import { type Source, untrustedBoundary } from "../library/sources.js";
import { findSkillFile } from "../skill/bundle.js";
import { singleFileEntry } from "../skill/discover.js";

function sourceAt({ workspace, repositoryTrusted }: ResolvedLibrary, folder: string): Source {
  const { repositoryRoot } = workspace.project;
  const isUntrusted =
    !repositoryTrusted && isInside(repositoryRoot, folder) && !isInside(repositoryRoot, workspace.folders.home);
  return {
    layer: "repository",
    scope: "repo",
    folder,
    label: "",
    layout: "package",
    boundary: isUntrusted ? untrustedBoundary(repositoryRoot) : undefined,
    rootName: lstatIfExists(join(folder, ".git")) ? basename(realLocation(folder)) : undefined,
  };
}

async function scanPath(library: ResolvedLibrary, path: string): Promise<Scan> {
  const { workspace } = library;
  const stats = statIfExists(path);
  if (!stats)
    throw new UserError("PATH_NOT_FOUND", "There is no such file or folder", {
      path,
      hint: "Give a skill, a folder of skills or an id.",
    });
  const isFolder = stats.isDirectory();
  const source = sourceAt(library, isFolder ? path : dirname(path));
  if (isFolder || basename(path).toLowerCase() === "skill.md") return scanSource(workspace, source, { cache: false });
  if (source.boundary) refuseLinkOutside(source.boundary.folder, path);
  const entry = singleFileEntry(path);
  return scanEntries(workspace, source, { entries: entry ? [entry] : [], deliveredCopies: [], diagnostics: [] });
}

/** What `validate` looks at: a path or an id; else the skill that one stands in; else the project; else one's own skills. */
export async function scansToValidate(library: ResolvedLibrary, subject: string | undefined): Promise<Scan[]> {
  const { cwd, project, folders } = library.workspace;
  if (subject !== undefined) {
    const skill = library.all.find(({ id, qualifiedId }) => id === subject || qualifiedId === subject);
    if (!skill || statIfExists(resolve(cwd, subject))) return [await scanPath(library, resolve(cwd, subject))];
    return [{ source: skill.source, skills: [skill], refused: [], diagnostics: [] }];
  }
  if (project.root !== folders.home) {
    const scan = await scanPath(library, findSkillFile(listFolder(cwd)) ? cwd : project.root);
    if (scan.skills.length + scan.refused.length > 0) return [scan];
  }
  return library.scans.filter(({ source }) => source.layer === "operator");
}
