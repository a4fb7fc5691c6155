import { basename, dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { leadsOutside, lstatIfExists, statIfExists } from "../base/files.js";
import { ancestors, isInside, realLocation } from "../base/paths.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { ScannedSkill } from "../library/scan.js";
import { scanEntries, scanSource } from "../library/scan-once.js";
import type { Source } from "../library/sources.js";
import { singleFileEntry } from "../skill/entry.js";
import { declarationTargets, skillTargets } from "./audit-targets.js";
import { type Gathered, walkFiles } from "./audit-walk.js";
import { isInClone } from "./project-places.js";

/** The git repository that a folder lies in. One that holds the home folder is the operator's, and no clone. */
function repositoryOf(folder: string, home: string): string | undefined {
  return ancestors(folder).find((above) => !isInside(above, home) && lstatIfExists(join(above, ".git")));
}

/** A repository chooses where its links lead, even one that the typed path goes through. */
function refuseWayOut({ workspace, repositoryTrusted }: ResolvedLibrary, path: string): void {
  const { project, folders } = workspace;
  for (const step of ancestors(path).reverse()) {
    if (!lstatIfExists(step)?.isSymbolicLink()) continue;
    const repository =
      repositoryOf(realLocation(dirname(step)), folders.home) ??
      (isInClone(workspace, step) ? project.repositoryRoot : undefined);
    const isTrusted = repositoryTrusted && repository === project.repositoryRoot;
    if (repository === undefined || isTrusted || !leadsOutside(repository, step)) continue;
    throw new UserError("LINK_OUTSIDE", "The link leads outside its repository, so it was not followed", {
      path: step,
      hint: "To audit what it leads to, give that path.",
    });
  }
}

/** All that lies at a path, which need not be in the library. `root` is its repository, or else its folder. */
export async function gatherPath(
  library: ResolvedLibrary,
  typed: string,
): Promise<Gathered & { root: string; skills: ScannedSkill[] }> {
  const { workspace } = library;
  refuseWayOut(library, typed);
  const real = realLocation(typed);
  const top = basename(real).toLowerCase() === "skill.md" ? dirname(real) : real;
  const isFolder = statIfExists(top)?.isDirectory();
  const folder = isFolder ? top : dirname(top);
  const root = repositoryOf(folder, workspace.folders.home) ?? folder;
  const walked = walkFiles(top, root);

  const source: Source = {
    layer: "repository",
    scope: basename(root),
    folder,
    label: "",
    layout: "package",
    boundary: { folder: root, name: "what is audited", hint: "Audit it by its own path." },
    rootName: lstatIfExists(join(folder, ".git")) ? basename(folder) : undefined,
  };
  const entry = !isFolder && statIfExists(top)?.isFile() ? singleFileEntry(top) : undefined;
  const entries = entry ? [{ ...entry, mustDeclareItself: true }] : [];
  const scan = isFolder
    ? await scanSource(workspace, source)
    : await scanEntries(workspace, source, { entries, deliveredCopies: [], diagnostics: [] });

  // One that the library holds keeps its place there, and so its siblings.
  const sources = new Map(library.all.map((skill) => [skill.entry.file, skill.source]));
  const skills = scan.skills.map((skill) => ({ ...skill, source: sources.get(skill.entry.file) ?? source }));
  const declarations = isFolder ? declarationTargets(source.scope, folder, root) : [];
  const targets = [...skills.flatMap((skill) => skillTargets(skill, root)), ...declarations, ...walked.targets];
  return { root, skills, targets, diagnostics: walked.diagnostics };
}
