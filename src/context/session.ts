import type { Environment } from "../base/environment.js";
import type { HostPlaces } from "../hosts/places.js";

/** Where a conversation is taking place. All paths are real and absolute. */
export interface ContextSession {
  /** A host's id. What it reads by itself is left out. */
  host?: string;
  cwd: string;
  repositoryRoot: string;
  home: string;
  env: Environment;
  /** Whether the operator trusts the repository. Asked only when a file is read. */
  isTrusted(): boolean;
}

export function placesOf({ home, env, repositoryRoot }: ContextSession): HostPlaces {
  return { home, env, repositoryRoot, projectRoot: repositoryRoot, mainRepositoryRoot: repositoryRoot };
}
