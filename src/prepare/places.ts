import { unlessBroken } from "../base/errors.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { Target } from "./target.js";

/** Undefined where kitbag refuses to write through the path. */
export function skillsFolderOf(target: Target, host: Host): string | undefined {
  return unlessBroken(() => target.skillsFolder(host));
}

/** The hosts that read this skills folder. A link can make two hosts' folders one. */
export function readersOf(target: Target, folder: string): Host[] {
  return HOSTS.filter((host) => skillsFolderOf(target, host) === folder);
}

export function settingFilesOf(target: Target, hosts: readonly Host[]): string[] {
  const settings = hosts.flatMap((host) => host.skills.settings);
  return settings.flatMap((setting) => unlessBroken(() => target.settingFile(setting)) ?? []);
}

/** Every skills folder and settings file that kitbag may write in. */
export function placesOf(target: Target): string[] {
  return [...HOSTS.flatMap((host) => skillsFolderOf(target, host) ?? []), ...settingFilesOf(target, HOSTS)];
}
