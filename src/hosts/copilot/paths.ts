import { join } from "node:path";
import { type HostPlaces, pathsBelow } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  return env.COPILOT_HOME || join(home, ".copilot");
}

export const ownPath = pathsBelow(".github", configFolder);
