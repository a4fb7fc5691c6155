import { warning } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { parseJsonc } from "../base/jsonc.js";
import { realLocation } from "../base/paths.js";
import { parseToml } from "../base/toml.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import type { HostPlaces, SettingsReader } from "../hosts/places.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { PlanContext, PlanDraft } from "./plan-context.js";
import type { HostDelivery } from "./types.js";

/** Gives settings as the run will leave them. Each file is read once, so that a broken one is named once. */
function plannedSettings(places: HostPlaces, { settings, diagnostics }: PlanDraft): SettingsReader {
  const readFromDisk = settingsReader(places, diagnostics);
  function read(path: string): unknown {
    const planned = settings.get(unlessBroken(() => realLocation(path)) ?? path);
    if (!planned || planned.text === planned.was) return readFromDisk(path);
    if (planned.text.trim() === "") return undefined;
    return path.endsWith(".toml") ? parseToml(planned.text, path) : parseJsonc(planned.text, path);
  }
  const known = new Map<string, unknown>();
  return (path) => (known.has(path) ? known : known.set(path, read(path))).get(path);
}

/** Warns of what the user must still do in the host. Call it once the host's settings are planned. */
export function noteStepsLeft({ workspace, target, draft }: PlanContext, host: Host, delivery: HostDelivery): void {
  const has = (kind: "skills" | "hooks" | "servers" | "allowRules"): boolean => delivery[kind].length > 0;
  const arrivals = {
    scope: target.scope,
    skills: has("skills") || delivery.gateway,
    hooks: has("hooks"),
    servers: has("servers"),
    allowRules: has("allowRules"),
  };
  const places = hostPlaces(workspace);
  for (const { message, hint } of host.stepsLeft(arrivals, places, plannedSettings(places, draft))) {
    draft.diagnostics.push(warning("HOST_NEEDS_TRUST", message, { hint }));
  }
}
