import { join } from "node:path";
import { realLocation } from "../../base/paths.js";
import type { HostPath, HostPlaces } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  return env.CODEX_HOME || join(home, ".codex");
}

/** A path below the host's own folder, in a project or among the user's files. */
export function ownPath(path: string): HostPath {
  return { project: `.codex/${path}`, user: (places) => join(configFolder(places), path) };
}

/** Its folder as it records it: Codex resolves the links in CODEX_HOME, but not those in HOME. */
export function knownFolder(places: HostPlaces): string {
  return places.env.CODEX_HOME ? realLocation(configFolder(places)) : configFolder(places);
}

export const CONFIG = ownPath("config.toml");

export const profileFile = (places: HostPlaces, name: string): string =>
  join(configFolder(places), `${name}.config.toml`);
