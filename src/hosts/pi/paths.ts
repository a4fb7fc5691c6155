import { join } from "node:path";
import { type HostPlaces, pathsBelow } from "../places.js";

export function configFolder({ env, home }: HostPlaces): string {
  // Pi expands a leading ~ itself.
  return join((env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=$|[/\\])/, () => home));
}

export const ownPath = pathsBelow(".pi", configFolder);
