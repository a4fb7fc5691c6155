import { join } from "node:path";
import { isInside } from "../../base/paths.js";
import { stringsAt } from "../../base/records.js";
import type { Arrivals, Step } from "../host.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { configFolder } from "./paths.js";

export function stepsLeft({ scope, servers }: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  if (scope === "global" || !servers) return [];
  const trusted = stringsAt(read(join(configFolder(places), "config.json")), ["trustedFolders"]);
  if (trusted.some((folder) => isInside(folder, places.projectRoot))) return [];
  return [
    {
      message: "Copilot CLI ignores this project's MCP servers until you trust the folder in Copilot CLI",
      hint: "Start `copilot` here, trust the folder, and have it remember that for future sessions.",
    },
  ];
}
