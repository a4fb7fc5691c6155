import { join } from "node:path";
import { realLocation } from "../../base/paths.js";
import { type HostPlaces, pathsBelow } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  return env.CODEX_HOME || join(home, ".codex");
}

export const ownPath = pathsBelow(".codex", configFolder);

/** Its folder as it records it: Codex resolves the links in CODEX_HOME, but not those in HOME. */
export function knownFolder(places: HostPlaces): string {
  return places.env.CODEX_HOME ? realLocation(configFolder(places)) : configFolder(places);
}

export const CONFIG = ownPath("config.toml");

export const profileFile = (places: HostPlaces, name: string): string =>
  join(configFolder(places), `${name}.config.toml`);
