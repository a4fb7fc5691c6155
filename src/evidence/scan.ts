import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { isExecutable, unlessMissing } from "../base/files.js";
import { hasSettled, type Stamp, stampOf } from "../base/stamp.js";
import type { Place } from "./folders.js";
import { SUBMODULE_MODE } from "./objects.js";
import { decodePath, locate, type RawPath, splitRecords } from "./raw-path.js";
import { askIndex, openRepository, openWorktree, type Repository } from "./repository.js";

export interface ScannedFile {
  path: RawPath;
  kind: "file" | "executable" | "link";
  size: number;
  ctimeMs: number;
  stamp: Stamp;
  /** Whether any later edit is sure to change the stamp. */
  settled: boolean;
}

export interface FileScan {
  root: string;
  files: Map<RawPath, ScannedFile>;
}

export interface DiskFile extends ScannedFile {
  /** The innermost that holds it. */
  repository: Repository;
}

/** The files on disk that git tracks or does not ignore. git gives only their names, so no flag in its index hides one. */
export interface Scan extends FileScan {
  own: Repository;
  /** `own`, and those within it. */
  repositories: Repository[];
  files: Map<RawPath, DiskFile>;
}

export function scannedFile(path: RawPath, stats: Stats, scannedAt: number): ScannedFile {
  const kind = stats.isSymbolicLink() ? "link" : isExecutable(stats) ? "executable" : "file";
  const { size, ctimeMs } = stats;
  return { path, kind, size, ctimeMs, stamp: stampOf(stats), settled: hasSettled(stats, scannedAt) };
}

export async function scanTree(place: Place): Promise<Scan> {
  const own = await openWorktree(place);
  const root = own.options.cwd;
  const scan: Scan = { root, own, repositories: [], files: new Map() };
  const startedAt = Date.now();
  const statsOf = (path: RawPath): Stats | undefined =>
    unlessMissing(() => lstatSync(locate(root, path), { throwIfNoEntry: false }));

  // The index may still list files below what is now a link, and lstat would follow it to them.
  const realFolders = new Map([["", true]]);
  function liesInRealFolder(path: RawPath): boolean {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    const isReal = realFolders.get(folder) ?? (liesInRealFolder(folder) && statsOf(folder)?.isDirectory() === true);
    realFolders.set(folder, isReal);
    return isReal;
  }

  /** Gives the paths that turn out to be folders. A socket or a device has no content, and counts as absent. */
  function addFiles(repository: Repository, paths: RawPath[]): RawPath[] {
    return paths.filter((path) => {
      const stats = liesInRealFolder(path) ? statsOf(path) : undefined;
      if (!stats?.isFile() && !stats?.isSymbolicLink()) return stats?.isDirectory();
      scan.files.set(path, Object.assign(scannedFile(path, stats, startedAt), { repository }));
      return false;
    });
  }

  async function addFolder(outer: Repository, folder: RawPath, listedByGit: boolean): Promise<void> {
    const inner = statsOf(`${folder}/.git`) && (await openInner(folder));
    if (inner) return addRepository(inner);
    if (listedByGit) return;
    const names = readdirSync(locate(root, folder), "latin1").filter((name) => name !== ".git");
    const paths = names.map((name) => `${folder}/${name}`);
    for (const below of addFiles(outer, paths)) await addFolder(outer, below, false);
  }

  /** Where git refuses, every file in the folder counts, which errs towards stale. */
  async function openInner(folder: RawPath): Promise<Repository | undefined> {
    // No process can be started in a folder whose name is not UTF-8.
    if (Buffer.from(decodePath(folder)).toString("latin1") !== folder) return undefined;
    return openRepository(join(root, decodePath(folder)), `${folder}/`, place.env).catch((error) => {
      if (error instanceof UserError) return undefined;
      throw error;
    });
  }

  async function addRepository(repository: Repository): Promise<void> {
    scan.repositories.push(repository);
    const list = async (...args: string[]): Promise<string[]> =>
      splitRecords(await askIndex(repository, ["ls-files", "-z", ...args]));
    // Each folder, with whether git lists its files: it does where a tracked file became one, and never for a submodule.
    const folders = new Map<RawPath, boolean>();
    const pathOf = (entry: string): RawPath => repository.prefix + entry.slice(entry.indexOf("\t") + 1);
    await Promise.all([
      list("--others", "--exclude-standard").then((names) => {
        const paths = names.map((name) => repository.prefix + name.replace(/\/$/, ""));
        for (const folder of addFiles(repository, paths)) folders.set(folder, false);
      }),
      list("--stage").then((entries) => {
        const submodules = new Set(entries.filter((entry) => entry.startsWith(SUBMODULE_MODE)).map(pathOf));
        for (const folder of addFiles(repository, entries.map(pathOf))) folders.set(folder, !submodules.has(folder));
      }),
    ]);
    for (const [folder, listedByGit] of folders) await addFolder(repository, folder, listedByGit);
  }

  await addRepository(own);
  return scan;
}
