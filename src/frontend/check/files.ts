import { join, resolve } from "node:path";
import { type Diagnostic, errorDiagnostic } from "../../base/diagnostics.js";
import { toDiagnostic, UsageError } from "../../base/errors.js";
import { listFolder, lstatIfExists, refuseLinkOutside, statIfExists } from "../../base/files.js";
import { isInside, portableRelative, realLocation } from "../../base/paths.js";
import { compareText, count } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { decodePath } from "../../evidence/raw-path.js";
import { scanTree } from "../../evidence/scan.js";
import { LIMITS } from "./limits.js";
import { folderSkipReason, skipReason } from "./skip.js";
import type { SkippedFile } from "./types.js";

const EXTENSIONS = ["html", "htm", "jsx", "tsx", "vue", "svelte", "astro", "css", "scss", "less"];
const FRONTEND_FILE = new RegExp(`\\.(${EXTENSIONS.join("|")})$`, "i");

export interface FrontendFile {
  /** From the root, with forward slashes; absolute outside it. */
  path: string;
  location: string;
  /** The caller named this very file, so nothing skips it. */
  named: boolean;
}

export interface FrontendFiles {
  root: string;
  /** In the order of their paths. */
  files: FrontendFile[];
  skipped: SkippedFile[];
  /** Whether files may be missing. The diagnostics say why. */
  truncated: boolean;
  diagnostics: Diagnostic[];
}

/** A file below a folder, by its path from there. */
type Entry = { path: string; isLink: boolean };

/** Whether a scan of the whole repository reads the file at this path from its root. */
export function isFrontendPath(path: string): boolean {
  return FRONTEND_FILE.test(path) && !skipReason(path);
}

export function pathFrom(root: string, location: string): string {
  return isInside(root, location) ? portableRelative(root, location) : location;
}

function tooMany(what: string, path: string): Diagnostic {
  const hint = "Check a part at a time with --path, or have git ignore what is generated.";
  return errorDiagnostic("LIMIT_EXCEEDED", `The scan stopped at its limit of ${what}`, { path, hint });
}

function walk(top: string, diagnostics: Diagnostic[]): Entry[] {
  const entries: Entry[] = [];
  const folders = [""];
  for (const folder of folders) {
    if (entries.length + folders.length > LIMITS.walkedEntries) {
      diagnostics.push(tooMany(`${count(LIMITS.walkedEntries, "file")} and folders`, top));
      break;
    }
    try {
      for (const entry of listFolder(join(top, folder))) {
        if (!entry.isDirectory()) entries.push({ path: folder + entry.name, isLink: entry.isSymbolicLink() });
        else if (!folderSkipReason(entry.name)) folders.push(`${folder}${entry.name}/`);
      }
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
    }
  }
  return entries;
}

/** Undefined outside git. */
async function listedByGit(workspace: Workspace): Promise<Entry[] | undefined> {
  if (!lstatIfExists(join(workspace.project.repositoryRoot, ".git"))) return undefined;
  const { files } = await scanTree(workspace);
  return [...files.values()].map(({ path, kind }) => ({ path: decodePath(path), isLink: kind === "link" }));
}

function locateNamed({ cwd, project }: Workspace, typed: string): { location: string; isFolder: boolean } {
  const path = resolve(cwd, typed);
  const stats = typed === "" ? undefined : statIfExists(path);
  if (!stats) {
    throw new UsageError("PATH_MISSING", `There is no file or folder "${typed}"`, {
      hint: "Check the spelling. Paths start from the working directory.",
    });
  }
  const root = project.repositoryRoot;
  const location = isInside(root, path) ? refuseLinkOutside(root, path) : realLocation(path);
  if (stats.isDirectory() || FRONTEND_FILE.test(location)) return { location, isFolder: stats.isDirectory() };
  throw new UsageError("NOT_A_FRONTEND_FILE", `"${typed}" is of no type that kitbag can check`, {
    hint: `Name a folder, or a file that ends in ${EXTENSIONS.map((name) => `.${name}`).join(", ")}.`,
  });
}

/**
 * The repository's frontend files, or those at `paths`, which start from the working directory. What is named is read
 * even if git ignores it or a scan would skip it. `only` narrows the result by path, before any limit applies.
 */
export async function findFrontendFiles(
  workspace: Workspace,
  { paths, only }: { paths?: string[]; only?: (path: string) => boolean } = {},
): Promise<FrontendFiles> {
  const root = workspace.project.repositoryRoot;
  const places = (paths ?? [root]).map((typed) => locateNamed(workspace, typed));
  const needsGit = places.some(({ location, isFolder }) => isFolder && isInside(root, location));
  const listed = needsGit ? await listedByGit(workspace) : undefined;
  const diagnostics: Diagnostic[] = [];
  const kept = new Map<string, FrontendFile>();
  const left = new Map<string, SkippedFile>();

  function entriesBelow(folder: string): Entry[] {
    if (listed && folder === root) return listed;
    const prefix = `${pathFrom(root, folder)}/`;
    const below = listed?.filter(({ path }) => path.startsWith(prefix)) ?? [];
    if (below.length === 0) return walk(folder, diagnostics);
    return below.map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  }

  for (const { location: folder } of places.filter(({ isFolder }) => isFolder)) {
    for (const entry of entriesBelow(folder).filter(({ path }) => FRONTEND_FILE.test(path))) {
      const location = join(folder, entry.path);
      const path = pathFrom(root, location);
      if (only && !only(path)) continue;
      const reason = skipReason(entry.path) ?? (entry.isLink ? "link" : undefined);
      if (reason) left.set(path, { path, reason });
      else kept.set(path, { path, location, named: false });
    }
  }
  for (const { location } of places.filter(({ isFolder }) => !isFolder)) {
    const path = pathFrom(root, location);
    kept.set(path, { path, location, named: true });
  }

  const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);
  if (kept.size > LIMITS.files) diagnostics.push(tooMany(count(LIMITS.files, "frontend file"), root));
  return {
    root,
    files: [...kept.values()].sort(byPath).slice(0, LIMITS.files),
    skipped: [...left.values()].filter(({ path }) => !kept.has(path)).sort(byPath),
    truncated: diagnostics.length > 0,
    diagnostics,
  };
}
