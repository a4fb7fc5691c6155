import { type Dirent, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { type Diagnostic, errorDiagnostic, info, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { listFolder, lstatIfExists } from "../base/files.js";
import { compareText, count } from "../base/text.js";
import { isDeliveredCopy, MARKER_FILE } from "../ownership/marker.js";
import { type BundleFile, findSkillFile, listBundle, TOOL_FOLDERS } from "./bundle.js";
import { type Boundary, followLink } from "./links.js";

const MAX_DEPTH = 8;
const MAX_FOLDERS = 200_000;

const README = /^readme(\..+)?\.md$/i;
// Only in capitals: `changelog.md` and `security.md` are plausible skills.
const PROJECT_DOCUMENT =
  /^(README.*|AGENTS|CLAUDE|GEMINI|CHANGELOG|CONTRIBUTING|LICENSE|NOTICE|SECURITY|INDEX|TODO)\.md$/;

/** A file or folder that may hold a skill. Nothing of it has been read yet. */
export interface SkillEntry {
  form: "bundle" | "file" | "flat";
  /** The folder or file name, which is the id of any skill but a flat manifest. */
  name: string;
  /** At a package's root, where the front matter's `name` is the id. */
  namesItself: boolean;
  /** A single file at a package's root, where most files are no skills. */
  mustDeclareItself: boolean;
  /** Where it was found, before any link is followed. */
  path: string;
  relativePath: string;
  /** The real path of the SKILL.md or single file. A bundle's resources lie beside it. */
  file: string;
  stats: Stats;
  files: BundleFile[];
  diagnostics: Diagnostic[];
}

export interface DiscoverOptions {
  /**
   * `folder` is a skills folder. `package` is any repository: its root may be a skill, hidden folders are searched,
   * and single files count only in a folder named `skills` or at the root.
   */
  layout: "folder" | "package";
  boundary?: Boundary;
  /** For a skill at a repository's own root, whose folder name is an accident: the id if it declares no name. */
  rootName?: string;
  mostFiles: number;
}

export interface Discovery {
  /** In order of precedence. */
  entries: SkillEntry[];
  /** Folders that were passed over as kitbag's own output. */
  deliveredCopies: string[];
  diagnostics: Diagnostic[];
}

function byPrecedence(a: SkillEntry, b: SkillEntry): number {
  const rank = ({ relativePath, form }: SkillEntry): number =>
    Number(/(^|\/)\./.test(relativePath)) * 10_000 +
    Number(!relativePath.startsWith("skills/")) * 1000 +
    relativePath.split("/").length * 2 +
    Number(form !== "bundle");
  return rank(a) - rank(b) || compareText(a.relativePath, b.relativePath);
}

/** Finds every skill under `root`. Links are followed last and once, so a skill is known by its real place. */
export function discoverSkills(root: string, options: DiscoverOptions): Discovery {
  const { layout, boundary } = options;
  const found: Discovery = { entries: [], deliveredCopies: [], diagnostics: [] };
  const seen = new Set<string>();
  const afterRealPaths: (() => void)[] = [];
  const tooDeep: string[] = [];
  let folders = 0;

  const list = (folder: string): Dirent[] => (++folders > MAX_FOLDERS ? [] : listFolder(folder));
  const below = (parent: string, name: string): string => (parent ? `${parent}/${name}` : name);
  const isFirstVisit = (real: string): boolean => !seen.has(real) && Boolean(seen.add(real));

  function attempt(relativePath: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      found.diagnostics.push(toDiagnostic(error, join(root, relativePath)));
    }
  }

  function follow(relativePath: string, then: (real: string, stats: Stats) => void, quietly = false): void {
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
    entry.mustDeclareItself = form !== "bundle" && layout === "package" && basename(dirname(path)) !== "skills";
    found.entries.push(entry);
    return entry;
  }

  function addBundle(relativePath: string, file: string, entries: Dirent[]): void {
    if (!isFirstVisit(file)) return;
    const folder = dirname(file);
    if (entries.some(({ name }) => name === MARKER_FILE) && isDeliveredCopy(folder)) {
      found.deliveredCopies.push(join(root, relativePath));
      return;
    }
    const { files, diagnostics, nested, outsideLinks } = listBundle(folder, entries, options.mostFiles, list);
    Object.assign(addEntry("bundle", relativePath, file), { files, diagnostics });
    for (const path of nested) visitFolder(below(relativePath, path), realpathSync.native(join(folder, path)));
    for (const path of outsideLinks) {
      const link = below(relativePath, path);
      follow(link, (real, stats) => stats.isDirectory() && findSkillFile(list(real)) && visitFolder(link, real), true);
    }
  }

  /** A linked SKILL.md stands for the bundle that it belongs to. */
  function addLinkedBundle(relativePath: string, name: string): void {
    follow(below(relativePath, name), (file) => {
      if (basename(file).toLowerCase() === "skill.md") addBundle(relativePath, file, list(dirname(file)));
      else addSingleFile(relativePath, file, "file");
    });
  }

  function addSingleFile(relativePath: string, file: string, form: "file" | "flat" | undefined): void {
    // The target must be of the same kind, or a link could put any file of the repository in front of the model.
    if (form && formOf(basename(file)) === form && isFirstVisit(file)) addEntry(form, relativePath, file);
  }

  function visitFolder(relativePath: string, real: string): void {
    if (!isFirstVisit(real)) return;
    if (relativePath.split("/").length > MAX_DEPTH) {
      tooDeep.push(relativePath);
      return;
    }
    const entries = list(real);
    const skillFile = findSkillFile(entries);
    if (skillFile && (relativePath !== "" || layout === "package")) {
      if (skillFile.isSymbolicLink()) addLinkedBundle(relativePath, skillFile.name);
      else addBundle(relativePath, join(real, skillFile.name), entries);
      return;
    }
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
      if (entry.isDirectory()) attempt(child, () => visitFolder(child, join(real, entry.name)));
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
    return { entries: [], deliveredCopies: [], diagnostics: [errorDiagnostic("TREE_TOO_LARGE", message, details)] };
  }
  found.entries.sort(byPrecedence);
  return found;
}

/** The entry for one file that the user pointed at; undefined if its name rules it out. */
export function singleFileEntry(path: string): SkillEntry | undefined {
  const form = formOf(basename(path));
  return form && newEntry(form, { path, relativePath: basename(path), file: realpathSync.native(path) });
}

function newEntry(form: SkillEntry["form"], place: Pick<SkillEntry, "path" | "relativePath" | "file">): SkillEntry {
  const name = basename(place.path, form === "bundle" ? "" : extname(place.path));
  const stats = statSync(place.file);
  return { ...place, form, name, namesItself: false, mustDeclareItself: false, stats, files: [], diagnostics: [] };
}

function formOf(fileName: string): "file" | "flat" | undefined {
  if (/\.(ya?ml|toml)$/i.test(fileName)) return "flat";
  const isDocument = README.test(fileName) || PROJECT_DOCUMENT.test(fileName);
  return /\.md$/i.test(fileName) && !isDocument ? "file" : undefined;
}
