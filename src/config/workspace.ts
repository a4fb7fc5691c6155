import { resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import { UserError } from "../base/errors.js";
import { refuseLinkOutside, statIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { mergeSettings } from "./merge.js";
import { type OperatorFolders, operatorFolders } from "./operator-folders.js";
import { findProject, isTrustedByVariable, type Project } from "./project.js";
import type { Settings } from "./settings.js";
import { readSettingsFile } from "./settings-file.js";

export interface WorkspaceOptions {
  /** Default: the process's working directory. */
  cwd?: string;
  /** Default: `process.env`. The home folder, kitbag's folders and git's environment all come from it. */
  env?: Environment;
  /** Trusts the repository for this call only, as `KITBAG_TRUST=1` does. */
  trust?: boolean;
  /** Lets git ask for credentials on the terminal. */
  interactive?: boolean;
  onProgress?: (message: string) => void;
  /** The catalog's manifest, from `cwd`. It takes the place of `AIR_CONFIG` and of the repository's catalog. */
  config?: string;
  /** How `github://` sources are fetched. It beats `AIR_GIT_PROTOCOL` and the manifest's `gitProtocol`. */
  gitProtocol?: "ssh" | "https";
  /** The folder to treat as the project's root, from `cwd`. Default: the project that `cwd` is in. */
  target?: string;
}

/** Where kitbag is running, and with which settings. */
export interface Workspace {
  cwd: string;
  env: Environment;
  trustedForThisRun: boolean;
  interactive: boolean;
  /** The skills that it reads are indexed without their words, which the next run that may rank them adds. */
  ranksNothing?: boolean;
  onProgress?: (message: string) => void;
  /** The manifests that `--config` and `AIR_CONFIG` name, as absolute paths. Neither need exist. */
  namedCatalog: { flag?: string; variable?: string };
  gitProtocol?: "ssh" | "https";
  folders: OperatorFolders;
  project: Project;
  settings: Settings;
  /** What each file says by itself, for output that must not depend on the other. */
  declared: { operator: Partial<Settings>; project: Partial<Settings> };
  diagnostics: Diagnostic[];
}

/**
 * With `global`, the project's settings are not read: the operator's own affairs must not hang on a repository's file.
 */
export function openWorkspace(options: WorkspaceOptions & { global?: boolean } = {}): Workspace {
  const env = options.env ?? process.env;
  const typedIn = resolve(options.cwd ?? ".");
  const cwd = realLocation(resolve(typedIn, options.target ?? "."));
  if (!statIfExists(cwd)?.isDirectory()) {
    throw new UserError("FOLDER_MISSING", "There is no such folder", { path: cwd, hint: "Check the path." });
  }
  const folders = operatorFolders(realLocation(typedIn), env);
  const project = findProject(cwd, folders.home, options.target === undefined ? undefined : cwd);
  if (!options.global) refuseLinkOutside(project.repositoryRoot, project.settingsFile);
  const operatorFile = readSettingsFile(folders.settingsFile);
  const projectFile = options.global
    ? { path: project.settingsFile, values: {}, diagnostics: [] }
    : readSettingsFile(project.settingsFile);
  return {
    cwd,
    env,
    trustedForThisRun: options.trust === true || isTrustedByVariable(env, project),
    interactive: options.interactive === true,
    onProgress: options.onProgress,
    namedCatalog: {
      flag: options.config === undefined ? undefined : resolve(typedIn, options.config),
      variable: env.AIR_CONFIG ? resolve(typedIn, env.AIR_CONFIG) : undefined,
    },
    gitProtocol: options.gitProtocol,
    folders,
    project,
    declared: { operator: operatorFile.values, project: projectFile.values },
    ...mergeSettings(operatorFile, projectFile),
  };
}

/** In the home folder, a project's host files would be the hosts' own user files. */
export function refuseHomeAsProject({ project, folders }: Workspace): void {
  if (project.root !== folders.home) return;
  throw new UserError("HOME_IS_NO_PROJECT", "Your home folder is not a project", {
    hint: "Run this in a project's folder, or pass --global where the command takes it.",
  });
}
