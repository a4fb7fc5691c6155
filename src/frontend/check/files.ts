import { join, resolve } from "node:path";
import type { Diagnostic } from "../../base/diagnostics.js";
import { toDiagnostic, UsageError } from "../../base/errors.js";
import { listFolder, refuseLinkOutside, statIfExists } from "../../base/files.js";
import { isInside, portableRelative, realLocation } from "../../base/paths.js";
import { compareText, count } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { decodePath } from "../../evidence/raw-path.js";
import { isInGit } from "../../evidence/repository.js";
import { scanTree } from "../../evidence/scan.js";
import { canBeChecked, FRONTEND_ENDINGS, hasFrontendEnding, isPlainScript } from "./kinds.js";
import { LIMITS, limitReached } from "./limits.js";
import { folderSkipReason, skipReason } from "./skip.js";
import type { SkippedFile } from "./types.js";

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
  /** The absolute folders of which every file was considered. */
  folders: string[];
  /** Whether files may be missing. The diagnostics say why. */
  truncated: boolean;
  diagnostics: Diagnostic[];
}

interface Search {
  /** Files and folders, from the working directory. What is named is kept even if git ignores it or a scan skips it. */
  paths?: string[];
  /** Narrows the result to these paths from the root, before any limit applies. */
  only?: ReadonlySet<string>;
  /** Also plain JavaScript and TypeScript, of which only the content tells whether it is frontend code. */
  withScripts?: boolean;
}

/** A file below a folder, by its path from there. */
type Entry = { path: string; isLink: boolean };

/** Whether the path alone, from the repository's root, shows a file to be part of the interface. */
export function isFrontendPath(path: string): boolean {
  return hasFrontendEnding(path) && !skipReason(path);
}

function pathFrom(root: string, location: string): string {
  return isInside(root, location) ? portableRelative(root, location) : location;
}

function walk(top: string, diagnostics: Diagnostic[]): Entry[] {
  const entries: Entry[] = [];
  const folders = [""];
  for (const folder of folders) {
    if (entries.length + folders.length > LIMITS.walkedEntries) {
      diagnostics.push(limitReached(`${count(LIMITS.walkedEntries, "file")} and folders`, top));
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

async function listedByGit(workspace: Workspace): Promise<Entry[]> {
  const { files } = await scanTree(workspace);
  return [...files.values()].map(({ path, kind }) => ({ path: decodePath(path), isLink: kind === "link" }));
}

function locateNamed({ cwd, project }: Workspace, typed: string): { location: string; isFolder: boolean } {
  const path = resolve(cwd, typed);
  const stats = typed === "" ? undefined : statIfExists(path);
  if (!stats) {
    throw new UsageError("PATH_NOT_FOUND", `There is no file or folder "${typed}"`, {
      hint: "Check the spelling. Paths start from the working directory.",
    });
  }
  const root = project.repositoryRoot;
  const location = isInside(root, path) ? refuseLinkOutside(root, path) : realLocation(path);
  if (stats.isDirectory() || canBeChecked(location)) return { location, isFolder: stats.isDirectory() };
  throw new UsageError("NOT_A_FRONTEND_FILE", `"${typed}" is of no type that kitbag can check`, {
    hint: `Name a folder, or a file that ends in ${[...FRONTEND_ENDINGS, "js", "ts"].map((name) => `.${name}`).join(", ")}.`,
  });
}

/** The repository's frontend files, or those at `paths`. It reads none of them. */
export async function findFrontendFiles(
  workspace: Workspace,
  { paths, only, withScripts }: Search = {},
): Promise<FrontendFiles> {
  const root = workspace.project.repositoryRoot;
  const places = (paths ?? [root]).map((typed) => locateNamed(workspace, typed));
  const folders = places.filter(({ isFolder }) => isFolder).map(({ location }) => location);
  const needsGit = folders.some((folder) => isInside(root, folder));
  const listed = needsGit && isInGit(workspace) ? await listedByGit(workspace) : undefined;
  const isWanted = withScripts ? canBeChecked : hasFrontendEnding;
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

  for (const folder of folders) {
    const scanned = isInside(root, folder) ? `${portableRelative(root, folder)}/` : "";
    for (const entry of entriesBelow(folder).filter(({ path }) => isWanted(path))) {
      const location = join(folder, entry.path);
      const path = pathFrom(root, location);
      if (only && !only.has(path)) continue;
      const reason = skipReason(entry.path, scanned) ?? (entry.isLink ? "link" : undefined);
      if (!reason) kept.set(path, { path, location, named: false });
      // Most scripts are no frontend code, so only one that a change could hide a page in is named.
      else if (!isPlainScript(path) || (only && reason !== "test")) left.set(path, { path, reason });
    }
  }
  for (const { location } of places.filter(({ isFolder }) => !isFolder)) {
    const path = pathFrom(root, location);
    kept.set(path, { path, location, named: true });
  }

  const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);
  if (kept.size > LIMITS.files) diagnostics.push(limitReached(count(LIMITS.files, "file"), root));
  return {
    root,
    files: [...kept.values()].sort(byPath).slice(0, LIMITS.files),
    skipped: [...left.values()].filter(({ path }) => !kept.has(path)).sort(byPath),
    folders: only ? [] : folders,
    truncated: diagnostics.length > 0,
    diagnostics,
  };
}
