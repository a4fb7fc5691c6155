// Working out the settings, trust, packages and sources takes parsers, host data and git. So the result is stored, with
// all that it depends on.
import { dirname, resolve } from "node:path";
import { findOnPath } from "../base/environment.js";
import { type Stamp, stampAt, statsAt } from "../base/stamp.js";
import type { Workspace, WorkspaceOptions } from "../config/workspace.js";
import type { Groundwork } from "../library/groundwork.js";
import { indexPath, unlessOutdated, unsealBlocks, wholeFileReader } from "../library/index-file.js";
import { locate, type Place } from "./place.js";
import type { MovedFolder } from "./view.js";

export type OpeningOptions = WorkspaceOptions & { builtInOnly?: boolean };

export interface Opening {
  workspace: Workspace;
  groundwork: Groundwork;
  /** The `consentStamp` from before its files were read. */
  consent: Stamp;
  moved: MovedFolder[];
  /** Why the repository is left out, if it is. Such an opening is never stored. */
  fault?: Error;
}

export interface StoredOpening extends Omit<Opening, "workspace"> {
  workspace: Omit<Workspace, "env" | "interactive" | "onProgress">;
  paths: [path: string, stamp: Stamp][];
  /** Those that place the hosts' folders. */
  variables: [name: string, value: string | null][];
  /** Absent when there is no global package to ask it about. */
  hadGit?: boolean;
}

function stillHolds({ paths, variables, hadGit }: StoredOpening, { cwd, env }: Place): boolean {
  return (
    statsAt(cwd)?.isDirectory() === true &&
    variables.every(([name, value]) => (env[name] ?? null) === value) &&
    paths.every(([path, stamp]) => stampAt(path) === stamp) &&
    (hadGit === undefined || hadGit === Boolean(findOnPath("git", env)))
  );
}

export async function openingFor(options: OpeningOptions): Promise<Opening> {
  const { cwd = ".", env = process.env, interactive = false, onProgress } = options;
  const place = locate(cwd, env);
  const flags = [options.trust, options.config, options.gitProtocol, options.builtInOnly];
  const key = JSON.stringify([
    [resolve(cwd), place.cwd, place.folders, place.project],
    [...flags, env.KITBAG_TRUST, env.AIR_CONFIG],
    // The built-in skills lie beside the code.
    dirname(import.meta.url),
  ]);
  // `target` names another place.
  const path = options.target === undefined ? indexPath(place.folders.cache, "openings", key) : undefined;
  const stored = path && unlessOutdated(() => unsealBlocks<StoredOpening>(key, wholeFileReader(path)).head);
  if (stored && stillHolds(stored, place))
    return { ...stored, workspace: { ...stored.workspace, env, interactive, onProgress } };
  const { openingDespite, readOpening, storeOpening } = await import("./read-opening.js");
  const readAt = Date.now();
  const opening = await readOpening(options, place).catch((fault) => openingDespite(fault, options));
  if (path && !opening.fault) storeOpening({ path, key }, opening, readAt);
  return opening;
}
