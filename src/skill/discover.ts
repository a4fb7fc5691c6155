import type { Dirent, Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Diagnostic, errorDiagnostic, info, warning } from "../base/diagnostics.js";
import { toDiagnostic, unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists } from "../base/files.js";
import { pathBelow } from "../base/paths.js";
import { lstatSync, realPath } from "../base/read.js";
import { compareText, count } from "../base/text.js";
import { isDeliveredCopy } from "../ownership/marker.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { type BundleListing, findSkillFile, listBundle, TOOL_FOLDERS } from "./bundle.js";
import { formOf, newEntry, type SkillEntry } from "./entry.js";
import { type Boundary, followLink } from "./links.js";
import type { Renaming } from "./renaming.js";

const MAX_DEPTH = 8;
const MAX_FOLDERS = 200_000;

export interface DiscoverOptions {
  /**
   * `folder` is a skills folder. `package` is any repository: its root may be a skill, hidden folders are searched,
   * and single files count only in a folder named `skills` or at the root.
   */
  layout: "folder" | "package";
  boundary?: Boundary;
  /** For a skill at a repository's own root, whose folder name is an accident: the id if it declares no name. */
  rootName?: string;
  renaming?: Renaming;
  mostFiles: number;
}

export interface Discovery {
  /** In order of precedence. */
  entries: SkillEntry[];
  /** Folders that were passed over as kitbag's own output. */
  deliveredCopies: string[];
  /** With each entry's file and folders, all the paths whose change could change the result. */
  watched: string[];
  diagnostics: Diagnostic[];
}

function inOrderOfPrecedence(entries: SkillEntry[]): SkillEntry[] {
  const rankOf = ({ relativePath, form }: SkillEntry): number =>
    Number(/(^|\/)\./.test(relativePath)) * 10_000 +
    Number(!relativePath.startsWith("skills/")) * 1000 +
    relativePath.split("/").length * 2 +
    Number(form !== "bundle");
  return entries
    .map((entry) => ({ entry, rank: rankOf(entry) }))
    .sort((a, b) => a.rank - b.rank || compareText(a.entry.relativePath, b.entry.relativePath))
    .map(({ entry }) => entry);
}

const hasMarker = (entries: Dirent[]): boolean => entries.some(({ name }) => name === MARKER_FILE);
const leadsToOthers = ({ nested, outsideLinks }: BundleListing): boolean => nested.length + outsideLinks.length > 0;

/** An entry as a new search would find it, given that nothing `watched` has changed. Undefined if only a search can tell. */
export function rediscover(entry: SkillEntry, mostFiles: number): SkillEntry | undefined {
  return unlessBroken(() => {
    const stats = lstatSync(entry.file);
    if (!stats.isFile()) return undefined;
    if (entry.form !== "bundle") return { ...entry, stats };
    const entries = listFolder(dirname(entry.file));
    if (findSkillFile(entries)?.name !== basename(entry.file) || hasMarker(entries)) return undefined;
    const listing = listBundle(dirname(entry.file), entries, mostFiles);
    const { files, folders, diagnostics } = listing;
    return leadsToOthers(listing) ? undefined : { ...entry, stats, files, folders, diagnostics };
  });
}

/** Finds every skill under `root`. Links are followed last and once, so a skill is known by its real place. */
export function discoverSkills(root: string, options: DiscoverOptions): Discovery {
  const { layout, boundary } = options;
  const found: Discovery = { entries: [], deliveredCopies: [], watched: [], diagnostics: [] };
  const seen = new Set<string>();
  const afterRealPaths: (() => void)[] = [];
  const tooDeep: string[] = [];
  let folders = 0;

  const list = (folder: string): Dirent[] => (++folders > MAX_FOLDERS ? [] : listFolder(folder));
  const below = (parent: string, name: string): string => (parent ? `${parent}/${name}` : name);
  const isFirstVisit = (real: string): boolean => !seen.has(real) && Boolean(seen.add(real));
  const mayBeNoSkill = (relativePath: string): boolean =>
    layout === "package" && basename(dirname(join(root, relativePath))) !== "skills";

  function attempt(relativePath: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      found.diagnostics.push(toDiagnostic(error, join(root, relativePath)));
    }
  }

  function follow(relativePath: string, then: (real: string, stats: Stats) => void, quietly = false): void {
    found.watched.push(join(root, relativePath));
    afterRealPaths.push(() =>
      attempt(relativePath, () => {
        const link = followLink(join(root, relativePath), boundary);
        if (!("problem" in link)) then(link.real, link.stats);
        else if (!quietly) found.diagnostics.push(link.problem);
      }),
    );
  }

  function addEntry(form: SkillEntry["form"], relativePath: string, file: string): SkillEntry {
    const path = join(root, relativePath);
    const entry = newEntry(form, { path, relativePath, file });
    if (relativePath === "" && options.rootName) Object.assign(entry, { name: options.rootName, namesItself: true });
    entry.mustDeclareItself = form !== "bundle" && mayBeNoSkill(relativePath);
    found.entries.push(entry);
    return entry;
  }

  function addBundle(relativePath: string, file: string, entries: Dirent[]): void {
    const folder = dirname(file);
    if (!isFirstVisit(file)) {
      found.watched.push(folder);
      return;
    }
    if (hasMarker(entries)) {
      found.watched.push(folder, pathBelow(folder, MARKER_FILE));
      if (isDeliveredCopy(folder)) {
        found.deliveredCopies.push(join(root, relativePath));
        return;
      }
    }
    const listing = listBundle(folder, entries, options.mostFiles, list);
    const { files, folders, diagnostics, nested, outsideLinks } = listing;
    Object.assign(addEntry("bundle", relativePath, file), { files, folders, diagnostics });
    for (const path of leadsToOthers(listing) ? folders : []) found.watched.push(path);
    for (const path of nested) visitFolder(below(relativePath, path), realPath(join(folder, path)));
    for (const path of outsideLinks) {
      const link = below(relativePath, path);
      follow(link, (real, stats) => stats.isDirectory() && findSkillFile(list(real)) && visitFolder(link, real), true);
    }
  }

  /** A linked SKILL.md stands for the bundle that it belongs to, unless it leads to a file beside it. */
  function addLinkedBundle(relativePath: string, folder: string, name: string): void {
    const link = below(relativePath, name);
    found.watched.push(folder);
    follow(link, (file) => {
      const isBeside = dirname(file) === folder && /\.md$/i.test(file);
      if (isBeside || basename(file).toLowerCase() === "skill.md") addBundle(relativePath, file, list(dirname(file)));
      else if (isOfForm(link, file, "file") && isFirstVisit(file)) {
        const entry = addEntry("file", relativePath, file);
        Object.assign(entry, { name: entry.namesItself ? entry.name : basename(entry.path), mustDeclareItself: false });
      }
    });
  }

  /** A link's target must be of the same kind, or it could put any file of the repository in front of the model. */
  function isOfForm(link: string, file: string, form: "file" | "flat"): boolean {
    if (formOf(basename(file)) === form) return true;
    const details = { path: join(root, link), hint: "Replace the link with the skill's own file." };
    found.diagnostics.push(
      warning("LINK_NOT_A_SKILL", `The link leads to ${basename(file)}, which is no skill`, details),
    );
    return false;
  }

  function addSingleFile(relativePath: string, file: string, form: "file" | "flat" | undefined): void {
    // At a repository's root, such a link is ordinary.
    if (!form || (mayBeNoSkill(relativePath) && formOf(basename(file)) !== form)) return;
    if (isOfForm(relativePath, file, form) && isFirstVisit(file)) addEntry(form, relativePath, file);
  }

  function visitFolder(relativePath: string, real: string): void {
    if (relativePath.split("/").length > MAX_DEPTH) {
      tooDeep.push(relativePath);
      return;
    }
    if (!isFirstVisit(real)) return;
    const entries = list(real);
    const skillFile = findSkillFile(entries);
    if (skillFile && (relativePath !== "" || layout === "package")) {
      if (skillFile.isSymbolicLink()) addLinkedBundle(relativePath, real, skillFile.name);
      else addBundle(relativePath, pathBelow(real, skillFile.name), entries);
      return;
    }
    found.watched.push(real);
    if (skillFile) {
      const details = { path: join(root, skillFile.name), hint: "Move it into a folder named for the skill." };
      found.diagnostics.push(warning("SKILL_MISPLACED", "A skills folder is not itself a skill", details));
    }

    const holdsSingleFiles = relativePath === "" || (layout === "package" && basename(relativePath) === "skills");
    for (const entry of entries) {
      if (entry === skillFile || TOOL_FOLDERS.has(entry.name)) continue;
      if (entry.name.startsWith(".") && (layout === "folder" || entry.isFile())) continue;
      const child = below(relativePath, entry.name);
      const form = holdsSingleFiles ? formOf(entry.name) : undefined;
      if (entry.isDirectory()) attempt(child, () => visitFolder(child, pathBelow(real, entry.name)));
      else if (!entry.isSymbolicLink()) attempt(child, () => addSingleFile(child, join(real, entry.name), form));
      else
        follow(child, (to, stats) => (stats.isDirectory() ? visitFolder(child, to) : addSingleFile(child, to, form)));
    }
  }

  attempt("", () => {
    if (lstatIfExists(root)) follow("", (real) => visitFolder("", real));
  });
  // Following one link can queue more.
  for (const next of afterRealPaths) next();

  if (tooDeep[0]) {
    const message = `${count(tooDeep.length, "folder")} deeper than ${MAX_DEPTH} levels went unsearched`;
    found.diagnostics.push(info("SEARCH_TOO_DEEP", message, { path: join(root, tooDeep[0]) }));
  }
  if (folders > MAX_FOLDERS) {
    const details = { path: root, hint: "Keep skills in a smaller tree." };
    const message = `No skill was read: the tree has more than ${count(MAX_FOLDERS, "folder")}`;
    return {
      ...found,
      entries: [],
      deliveredCopies: [],
      diagnostics: [errorDiagnostic("TREE_TOO_LARGE", message, details)],
    };
  }
  if (options.renaming) for (const entry of found.entries) entry.renaming = options.renaming;
  return { ...found, entries: inOrderOfPrecedence(found.entries) };
}
