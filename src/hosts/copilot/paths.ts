import { join } from "node:path";
import type { HostPath, HostPlaces } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  return env.COPILOT_HOME || join(home, ".copilot");
}

/** A path below the host's own folder, in a project or among the user's files. */
export function ownPath(path: string): HostPath {
  return { project: `.github/${path}`, user: (places) => join(configFolder(places), path) };
}
