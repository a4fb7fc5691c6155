import { join } from "node:path";
import type { Environment } from "../base/environment.js";

/** Where a host's settings are looked for. */
export interface HostPlaces {
  home: string;
  env: Environment;
  projectRoot: string;
  repositoryRoot: string;
  /** The main working tree when the repository is a linked worktree; else the same as `repositoryRoot`. */
  mainRepositoryRoot: string;
}

/** Gives the content of a JSON or TOML settings file, or undefined when there is none to read. */
export type SettingsReader = (path: string) => unknown;

/** Whether a run writes in a project or in the hosts' user folders. */
export type Scope = "project" | "global";

/** One of a host's files or folders, in each scope. */
export interface HostPath {
  /** From the project's root. */
  project: string;
  user(places: HostPlaces): string;
  /** Other names under which the host reads the same file. One that exists is used, rather than start a second. */
  alternatives?: string[];
}

/** Makes the paths below a host's own folder, which is `inProject` in a project and `configFolder` for the user. */
export function pathsBelow(inProject: string, configFolder: HostPath["user"]): (path: string) => HostPath {
  return (path) => ({ project: `${inProject}/${path}`, user: (places) => join(configFolder(places), path) });
}
