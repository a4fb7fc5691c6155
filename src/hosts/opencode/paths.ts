import { join } from "node:path";
import { type HostPlaces, pathsBelow } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  return join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
}

/** All the user's folders that it loads. OPENCODE_CONFIG_DIR adds one, and replaces none. */
export function ownFolders(places: HostPlaces): string[] {
  const added = places.env.OPENCODE_CONFIG_DIR;
  return [configFolder(places), join(places.home, ".opencode"), ...(added ? [added] : [])];
}

export const ownPath = pathsBelow(".opencode", configFolder);
