import { join, posix } from "node:path";
import { listFolder } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import { markerText, readMarker } from "../ownership/marker.js";
import { type OwnershipRecord, readRecord } from "../ownership/record.js";
import { readersOf, settingFilesOf, skillsFolderOf, unlessBroken } from "./places.js";
import { currentClaim } from "./plan-setting.js";
import type { Target } from "./target.js";

function markedFolders(target: Target, skillsFolder: string): [string, string][] {
  const entries = unlessBroken(() => listFolder(skillsFolder)) ?? [];
  return entries.flatMap((entry) => {
    const folder = join(skillsFolder, entry.name);
    const marker = entry.isDirectory() ? unlessBroken(() => readMarker(folder)) : undefined;
    return marker?.scope === target.scope ? [[target.relative(folder), sha256(markerText(marker))]] : [];
  });
}

/** For every host, or a run for one would write a record that disowns the others' copies. */
function recordFromMarks(target: Target): OwnershipRecord {
  const folders = new Set(HOSTS.flatMap((host) => skillsFolderOf(target, host) ?? []));
  const settings = HOSTS.flatMap((host) => host.skills.settings);
  return {
    skills: Object.fromEntries([...folders].flatMap((folder) => markedFolders(target, folder))),
    settings: settings.flatMap((setting) => unlessBroken(() => currentClaim(target, setting)) ?? []),
    wereEmpty: [],
  };
}

/** What earlier runs delivered: by the record, or where there is none, by the marks on the files themselves. */
export function readOwned(target: Target): OwnershipRecord {
  return readRecord(target.recordFile) ?? recordFromMarks(target);
}

/** The hosts that an earlier run delivered to. */
export function preparedHosts(target: Target): Host[] {
  const { skills, settings } = readOwned(target);
  const folders = new Set(Object.keys(skills).map((path) => posix.dirname(path)));
  const files = new Set(settings.map(({ file }) => file));
  return HOSTS.filter((host) => {
    if (settingFilesOf(target, [host]).some((file) => files.has(target.relative(file)))) return true;
    const folder = skillsFolderOf(target, host);
    if (!folder || !folders.has(target.relative(folder))) return false;
    // Copies in a shared folder may be for its other reader, and are no reason to start on this host's settings.
    return host.skills.settings.length === 0 || readersOf(target, folder).length === 1;
  });
}
