import { join } from "node:path";
import { type HostPlaces, pathsBelow } from "../places.js";

/** GEMINI_CLI_HOME stands for the whole home folder, so it moves ~/.agents too. */
export function homeFolder({ env, home }: HostPlaces): string {
  return env.GEMINI_CLI_HOME || home;
}

export function configFolder(places: HostPlaces): string {
  return join(homeFolder(places), ".gemini");
}

export const ownPath = pathsBelow(".gemini", configFolder);
