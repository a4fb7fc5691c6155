import { join } from "node:path";
import { valueAt } from "../../base/records.js";
import type { Arrivals, SkillSetting, Step } from "../host.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { nameArrivals, settingIn } from "../steps.js";
import { hookSteps } from "./hook-trust.js";
import { CONFIG } from "./paths.js";

export const SHOW_DESCRIPTIONS: SkillSetting = {
  file: CONFIG,
  at: ["features", "omit_skill_descriptions"],
  value: false,
  without: "Codex lists skills without their descriptions",
};

export function trustsProject(places: HostPlaces, config: unknown): boolean {
  const levels = [places.projectRoot, places.repositoryRoot, places.mainRepositoryRoot].map((root) =>
    valueAt(config, ["projects", root, "trust_level"]),
  );
  return levels.find(Boolean) === "trusted";
}

function projectTrustSteps(arrivals: Arrivals, places: HostPlaces, config: unknown): Step[] {
  if (arrivals.scope === "global" || trustsProject(places, config)) return [];
  const ignored = nameArrivals({ ...arrivals, skills: false });
  const lacksDescriptions = arrivals.skills && valueAt(config, SHOW_DESCRIPTIONS.at) !== SHOW_DESCRIPTIONS.value;
  const effects = [
    ...(ignored ? [`ignores this project's ${ignored}`] : []),
    ...(lacksDescriptions ? ["shows its model the skills' names, but no descriptions"] : []),
  ];
  if (effects.length === 0) return [];
  return [
    {
      message: `Codex ${effects.join(", and ")} until you trust this project in Codex`,
      hint: "Start `codex` here and choose to trust the folder, or run `codex exec --trust` once.",
    },
  ];
}

export function stepsLeft(arrivals: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  const steps = projectTrustSteps(arrivals, places, read(CONFIG.user(places)));
  if (!arrivals.hooks) return steps;
  const projectFiles = arrivals.scope === "project" ? [join(places.projectRoot, CONFIG.project)] : [];
  const files = [...projectFiles, CONFIG.user(places)];
  if (settingIn(files.map(read), ["features", "hooks"]) === false) {
    steps.push({
      message: "Codex runs no hooks, because its settings turn them off",
      hint: `Remove hooks = false from [features] in ${files.join(" or ")}.`,
    });
  }
  return [...steps, ...hookSteps(arrivals.scope, places, read)];
}
