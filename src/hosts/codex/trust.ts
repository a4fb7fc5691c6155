import { valueAt } from "../../base/records.js";
import type { Arrivals, SkillSetting, Step } from "../host.js";
import type { HostPlaces, SettingsReader } from "../places.js";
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

export function stepsLeft({ scope, skills }: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  if (scope === "global" || !skills) return [];
  const config = read(CONFIG.user(places));
  if (valueAt(config, SHOW_DESCRIPTIONS.at) === SHOW_DESCRIPTIONS.value || trustsProject(places, config)) return [];
  return [
    {
      message: "Codex shows its model the skills' names, but no descriptions until you trust this project in Codex",
      hint: "Start `codex` here and choose to trust the folder, or run `codex exec --trust` once.",
    },
  ];
}
