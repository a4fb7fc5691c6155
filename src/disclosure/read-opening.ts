import { basename, join } from "node:path";
import { writeCacheFile } from "../base/cache-write.js";
import { holdsCredentials } from "../base/credentials.js";
import { warning } from "../base/diagnostics.js";
import { type Environment, findOnPath } from "../base/environment.js";
import { UserError } from "../base/errors.js";
import { hasSettled, stampOf, statsAt } from "../base/stamp.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { readGroundwork } from "../library/groundwork.js";
import { sealBlocks } from "../library/index-file.js";
import { operatorSources, repositoryFolders } from "../library/sources.js";
import { trustJudge } from "../library/trust.js";
import { cloneFiles } from "../packages/global-packages.js";
import { snapshotFolder } from "../packages/store.js";
import type { Opening, OpeningOptions, StoredOpening } from "./opening.js";
import { consentFiles, consentStamp, type Place } from "./place.js";
import type { MovedFolder } from "./view.js";

export async function readOpening(options: OpeningOptions, place: Place): Promise<Opening> {
  const consent = consentStamp(place);
  const workspace = openWorkspace(options);
  return {
    workspace,
    consent,
    moved: movedFolders(workspace),
    groundwork: await readGroundwork(workspace, options.builtInOnly ? "built-in" : "everything"),
  };
}

/**
 * Where `fault` lies in an untrusted repository's settings or lock: the library without that repository. As nobody can
 * tell which policies it narrows, it is taken to deny them all. Any other fault is thrown again.
 */
export async function openingDespite(fault: unknown, options: OpeningOptions): Promise<Opening> {
  if (!(fault instanceof UserError)) throw fault;
  const workspace = openWorkspace({ ...options, global: true });
  const { project, settings, diagnostics } = workspace;
  const file = [project.settingsFile, project.lockFile].find((path) => path === fault.path);
  if (!file || trustJudge(workspace).trusted) throw fault;
  // Not in the fault's own words, which quote the file.
  const message = `This untrusted repository's ${basename(file)} cannot be read, so its skills and packages are left out, and every policy is "deny"`;
  const ignored = warning("SETTING_IGNORED", message, { hint: "`kitbag list` names the fault." });
  const denials = { "policy.shell": "deny", "policy.repoWrite": "deny", "policy.network": "deny" } as const;
  return {
    workspace: { ...workspace, settings: { ...settings, ...denials }, diagnostics: [...diagnostics, ignored] },
    consent: 0,
    moved: [],
    groundwork: await readGroundwork(workspace, options.builtInOnly ? "built-in" : "personal"),
    fault,
  };
}

/** Found by watching, so that no list has to be kept in step with the hosts. */
function variablesOfHosts(workspace: Workspace): StoredOpening["variables"] {
  const read = new Map<string, string | null>();
  const get = (_: unknown, name: string): string | undefined => {
    read.set(name, workspace.env[name] ?? null);
    return workspace.env[name];
  };
  operatorSources({ ...workspace, env: new Proxy<Environment>({}, { get }) });
  return [...read];
}

function movedFolders(workspace: Workspace): MovedFolder[] {
  const foldersWith = (env: Environment): string[] =>
    operatorSources({ ...workspace, env }).map(({ folder }) => folder);
  return variablesOfHosts(workspace).flatMap(([variable, value]) => {
    if (value === null) return [];
    const without = foldersWith({ ...workspace.env, [variable]: undefined });
    return foldersWith(workspace.env).flatMap((folder) =>
      without.includes(folder) ? [] : { folder, variable, value },
    );
  });
}

/** Folders count too: one that becomes a link may turn from the repository's into the operator's. */
function pathsOf({ workspace, groundwork }: Opening): string[] {
  const { folders, project } = workspace;
  return [
    ...consentFiles(workspace),
    // Its remote tells a restored repository from another at the same path.
    join(project.commonFolder, "config"),
    ...repositoryFolders(workspace),
    ...operatorSources(workspace).map(({ folder }) => folder),
    folders.packages,
    ...groundwork.projectPackages.flatMap(({ pin }) => (pin ? snapshotFolder(folders, pin.commit) : [])),
    ...groundwork.globalPackages.flatMap(({ folder }) => [folder, ...cloneFiles(folder)]),
  ];
}

/** Stores nothing if a file is too young to tell whether it has changed since `readAt`. */
export function storeOpening({ path, key }: { path: string; key: string }, opening: Opening, readAt: number): void {
  const found = pathsOf(opening).map((path) => ({ path, stats: statsAt(path) }));
  if (!found.every(({ stats }) => hasSettled(stats, readAt))) return;
  // A file that was deleted after it was read has no age to show it.
  if (consentStamp(opening.workspace) !== opening.consent) return;
  const { env, interactive: _interactive, onProgress: _onProgress, ...workspace } = opening.workspace;
  const stored: StoredOpening = {
    ...opening,
    workspace,
    paths: found.map(({ path, stats }) => [path, stampOf(stats)]),
    variables: variablesOfHosts(opening.workspace),
    hadGit: opening.groundwork.globalPackages.length > 0 ? Boolean(findOnPath("git", env)) : undefined,
  };
  if (!holdsCredentials(workspace.declared)) writeCacheFile(path, sealBlocks(key, stored));
}
