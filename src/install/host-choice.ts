import type { SettingEdit } from "../config/edit-settings.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { installedHosts } from "../hosts/hosts.js";
import { configuredHosts } from "../prepare/deliver.js";

/** For a project that names none: the operator's own choice, else those that are installed. */
export function defaultHosts(workspace: Workspace): Host[] {
  const preferred = configuredHosts(workspace, true);
  return preferred.length > 0 ? preferred : installedHosts(workspace);
}

/** The edit, if one is needed, that adds these hosts to the project's or the operator's settings. */
export function hostsEdit({ declared }: Workspace, global: boolean, hosts: Host[]): SettingEdit[] {
  const present = (global ? declared.operator : declared.project).hosts ?? [];
  const missing = hosts.map(({ id }) => id).filter((id) => !present.includes(id));
  return missing.length > 0 ? [{ at: ["hosts"], value: [...present, ...missing] }] : [];
}
