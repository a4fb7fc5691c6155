import { join } from "node:path";
import { type HostPlaces, pathsBelow } from "../places.js";

export function configFolder({ home }: HostPlaces): string {
  return join(home, ".cursor");
}

export const ownPath = pathsBelow(".cursor", configFolder);
