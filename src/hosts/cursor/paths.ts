import { join } from "node:path";
import type { HostPath, HostPlaces } from "../places.js";

export function configFolder({ home }: HostPlaces): string {
  return join(home, ".cursor");
}

/** A path below the host's own folder, in a project or among the user's files. */
export function ownPath(path: string): HostPath {
  return { project: `.cursor/${path}`, user: (places) => join(configFolder(places), path) };
}
