import type { Settings } from "../config/settings.js";
import type { Host } from "../hosts/host.js";

/** Whether kitbag's hook gives this host the standing index, once it is delivered. */
export function getsIndex(settings: Settings, host: Host): boolean {
  return host.hooks !== undefined && settings["hooks.enabled"] && settings["index.enabled"];
}
