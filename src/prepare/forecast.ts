import type { Host } from "../hosts/host.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { listingCost } from "./listing-cost.js";
import { onDemandFor, planBudget } from "./plan-budget.js";
import { select } from "./select.js";
import { chooseNative } from "./select-native.js";
import { placeSkills } from "./skill-placement.js";
import type { Target } from "./target.js";
import type { HostForecast } from "./types.js";

/** What each host would list once a package has these skills, and the settings these further pins. Writes nothing. */
export async function forecastListings(
  library: ResolvedLibrary,
  target: Target,
  hosts: Host[],
  added: { skills: LibrarySkill[]; pins: string[] },
): Promise<HostForecast[]> {
  const { workspace } = library;
  const options = { global: target.scope === "global" };
  const now = (await select(library, "packages", options)).selection;
  const ids = new Set(added.skills.map(({ id }) => id));
  const skills = [...now.skills.filter(({ id }) => !ids.has(id)), ...added.skills];
  const selection = { ...now, skills, native: chooseNative(library, skills, options, added.pins).native };
  const { served, folders } = placeSkills({ target, selection, deliverTo: hosts, withdrawFrom: [], staying: [] });
  const budget = await planBudget({ workspace, target, selection }, folders);

  const forecasts: HostForecast[] = [];
  for (const placement of served) {
    const { host } = placement;
    const listing = await listingCost(workspace, host, target.scope, { plannedBytes: budget.bytes.get(host) });
    forecasts.push({ host: host.id, onDemand: onDemandFor(placement, added.skills, budget), listing });
  }
  return forecasts;
}
