import { join } from "node:path";
import { type HostPlaces, pathsBelow } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

export const ownPath = pathsBelow(".claude", configFolder);
