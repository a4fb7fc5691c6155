import { dirname, join } from "node:path";
import { unlessBroken } from "../../base/errors.js";
import { isInside, realLocation } from "../../base/paths.js";
import { entriesAt, valueAt } from "../../base/records.js";
import type { Arrivals, Step } from "../host.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { nameArrivals, settingIn } from "../steps.js";
import { configFolder, ownPath } from "./paths.js";

const SETTINGS = ownPath("settings.json");

/** Of the rules that cover the project, the one with the longest path holds. */
function savedRule(places: HostPlaces, read: SettingsReader): unknown {
  const file = places.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(configFolder(places), "trustedFolders.json");
  const covering = entriesAt(read(file), []).filter(([path, rule]) => {
    const folder = unlessBroken(() => realLocation(rule === "TRUST_PARENT" ? dirname(path) : path));
    return folder !== undefined && isInside(folder, places.projectRoot);
  });
  return covering.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

export function trustsProject(places: HostPlaces, read: SettingsReader): boolean {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: forced } = places.env;
  if (restricted === "true" || forced === "false") return false;
  if (forced === "true") return true;
  if (valueAt(read(SETTINGS.user(places)), ["security", "folderTrust", "enabled"]) === false) return true;
  const rule = savedRule(places, read);
  return rule === "TRUST_FOLDER" || rule === "TRUST_PARENT";
}

function folderTrustSteps(arrivals: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  const isGlobal = arrivals.scope === "global";
  // In an untrusted folder it lists the user's skills, but starts none of their servers or hooks.
  const held = nameArrivals({ ...arrivals, skills: arrivals.skills && !isGlobal });
  if (!held || trustsProject(places, read)) return [];
  return [
    {
      message: isGlobal
        ? `Gemini CLI uses your ${held} only in folders that you trust in Gemini CLI, and this is not one`
        : `Gemini CLI ignores this project's ${held} until you trust the folder in Gemini CLI`,
      hint:
        `Start \`gemini\` ${isGlobal ? "in each project" : "here"} and choose Trust folder, or type /permissions if it does not ask. ` +
        "In CI, set GEMINI_CLI_TRUST_WORKSPACE=true.",
    },
  ];
}

export function stepsLeft(arrivals: Arrivals, places: HostPlaces, read: SettingsReader): Step[] {
  const steps = folderTrustSteps(arrivals, places, read);
  if (!arrivals.hooks) return steps;
  const projectFiles = arrivals.scope === "project" ? [join(places.projectRoot, SETTINGS.project)] : [];
  const files = [...projectFiles, SETTINGS.user(places)];
  if (settingIn(files.map(read), ["hooksConfig", "enabled"]) !== false) return steps;
  return [
    ...steps,
    {
      message: "Gemini CLI runs no hooks, because its settings turn them off",
      hint: `Remove hooksConfig.enabled from ${files.join(" or ")}.`,
    },
  ];
}
