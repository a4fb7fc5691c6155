import { devNull } from "node:os";
import { delimiter, isAbsolute, resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import { toDiagnostic, unlessBroken } from "../base/errors.js";
import { realLocation } from "../base/paths.js";
import { type OperatorFolders, operatorFolders } from "../config/operator-folders.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { hostPlaces } from "../hosts/hosts.js";
import type { Scope } from "../hosts/places.js";
import { isRepositoryFile } from "../hosts/read-settings.js";
import { readTrustRecord } from "../library/trust-store.js";

export interface Opened {
  /** Its cache is not the real one, so reading through it changes nothing. Its PATH leads into no untrusted repository. */
  workspace: Workspace;
  trusted: boolean;
  /** Whether all that each scope's delivery depends on could be read. Defaults stand in for what could not. */
  isSound: Record<Scope, boolean>;
}

/** Gives undefined for a failure that the user can mend, and notes it in `broken`. */
export function noting<T>(broken: Diagnostic[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    broken.push(toDiagnostic(error));
    return undefined;
  }
}

/** Whether the path is the repository's, as written or through a link. */
export function leadsIntoRepository(workspace: Workspace, path: string): boolean {
  const real = unlessBroken(() => realLocation(path)) ?? path;
  return [path, real].some((spelling) => isRepositoryFile(hostPlaces(workspace), spelling));
}

function withoutRepositoryOnPath(workspace: Workspace): Environment {
  const { env } = workspace;
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter);
  const kept = folders.filter((folder) => isAbsolute(folder) && !leadsIntoRepository(workspace, folder));
  // To a shell, an empty PATH is the working directory.
  return { ...env, PATH: kept.join(delimiter) || devNull };
}

export function realFolders({ cwd = ".", env = process.env }: WorkspaceOptions): OperatorFolders {
  return operatorFolders(realLocation(resolve(cwd)), env);
}

/** Opens as much as can be read. Throws only for a folder that is not there. */
export function openSafely(options: WorkspaceOptions, broken: Diagnostic[], cache = devNull): Opened {
  const env = options.env ?? process.env;
  const withoutOperator = { ...options, env: { ...env, KITBAG_HOME: devNull } };
  const bare = openWorkspace({ ...withoutOperator, global: true });
  const ofOperator = noting(broken, () => openWorkspace({ ...options, global: true }));
  const ofProject = noting(broken, () => openWorkspace(ofOperator ? options : withoutOperator));
  const folders = { ...realFolders(options), cache };
  const workspace = { ...(ofProject ?? ofOperator ?? bare), env, folders };

  const answers = noting(broken, () => readTrustRecord(workspace));
  const trusted = workspace.trustedForThisRun || answers?.trusted === true;
  return {
    workspace: {
      ...workspace,
      env: trusted ? env : withoutRepositoryOnPath(workspace),
      folders: answers ? folders : { ...folders, state: devNull },
    },
    trusted,
    isSound: { project: Boolean(ofProject && answers), global: Boolean(ofOperator && answers) },
  };
}
