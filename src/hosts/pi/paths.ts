import { join } from "node:path";
import type { HostPath, HostPlaces } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  // Pi expands a leading ~ itself.
  return join((env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=$|[/\\])/, () => home));
}

/** A path below the host's own folder, in a project or among the user's files. */
export function ownPath(path: string): HostPath {
  return { project: `.pi/${path}`, user: (places) => join(configFolder(places), path) };
}
