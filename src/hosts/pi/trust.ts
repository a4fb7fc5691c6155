import { join } from "node:path";
import { ancestors } from "../../base/paths.js";
import { valueAt } from "../../base/records.js";
import type { Arrivals, Step } from "../host.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { nameArrivals } from "../steps.js";
import { configFolder } from "./paths.js";

/** The answer saved for the nearest folder holds. Only without one does the default count. */
export function trustsProject(places: HostPlaces, read: SettingsReader): boolean {
  const answers = read(join(configFolder(places), "trust.json"));
  const nearest = ancestors(places.projectRoot)
    .map((folder) => valueAt(answers, [folder]))
    .find((answer) => typeof answer === "boolean");
  return nearest ?? valueAt(read(join(configFolder(places), "settings.json")), ["defaultProjectTrust"]) === "always";
}

export function stepsLeft(arrivals: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  const arrived = nameArrivals(arrivals);
  if (arrivals.scope === "global" || !arrived || trustsProject(places, read)) return [];
  return [
    {
      message: `Pi ignores this project's ${arrived} until you trust the project in Pi`,
      hint: "Start `pi` here and choose Trust, or type /trust if it does not ask. `pi --approve` trusts it for one run.",
    },
  ];
}
