import { join } from "node:path";
import type { HostPath, HostPlaces } from "../places.js";

/** GEMINI_CLI_HOME stands for the whole home folder, so it moves ~/.agents too. */
export function homeFolder({ env, home }: HostPlaces): string {
  return env.GEMINI_CLI_HOME || home;
}

export function configFolder(places: HostPlaces): string {
  return join(homeFolder(places), ".gemini");
}

/** A path below the host's own folder, in a project or among the user's files. */
export function ownPath(path: string): HostPath {
  return { project: `.gemini/${path}`, user: (places) => join(configFolder(places), path) };
}
