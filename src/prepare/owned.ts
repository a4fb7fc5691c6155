import { join, posix } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { type Marker, markerText, readMarker } from "../ownership/marker.js";
import { type OwnershipRecord, readRecord } from "../ownership/record.js";
import { readersOf, settingFilesOf, skillsFolderOf } from "./places.js";
import { currentClaim } from "./plan-setting.js";
import type { Target } from "./target.js";

type MarkerTest = (marker: Marker) => boolean;

/** Whether a copy's source is one of this library's. If not, someone may have pasted it in from another project. */
export function cameFrom({ scans, projectPackages }: ResolvedLibrary, removedPackage?: string): MarkerTest {
  const packages = [
    removedPackage,
    ...projectPackages.map(({ name }) => name),
    ...scans.map(({ source }) => source.package?.name),
  ];
  const known = new Set(
    scans.flatMap(({ source, skills, refused }) => [...skills, ...refused].map(({ id }) => `@${source.scope}/${id}`)),
  );
  return (marker) => known.has(marker.source) || packages.some((name) => name && marker.source.startsWith(`@${name}/`));
}

function markedFolders(target: Target, skillsFolder: string, isOwn: MarkerTest): [string, string][] {
  const entries = unlessBroken(() => listFolder(skillsFolder)) ?? [];
  return entries.flatMap((entry) => {
    const folder = join(skillsFolder, entry.name);
    const marker = entry.isDirectory() ? unlessBroken(() => readMarker(folder)) : undefined;
    return marker?.scope === target.scope && isOwn(marker)
      ? [[target.relative(folder), sha256(markerText(marker))]]
      : [];
  });
}

/** For every host, or a run for one would write a record that disowns the others' copies. */
function recordFromMarks(target: Target, isOwn: MarkerTest): OwnershipRecord {
  const folders = new Set(HOSTS.flatMap((host) => skillsFolderOf(target, host) ?? []));
  const settings = HOSTS.flatMap((host) => host.skills.settings);
  return {
    skills: Object.fromEntries([...folders].flatMap((folder) => markedFolders(target, folder, isOwn))),
    settings: settings.flatMap((setting) => unlessBroken(() => currentClaim(target, setting)) ?? []),
    wereEmpty: [],
  };
}

/** What earlier runs delivered: by the record, or where there is none, by the marks on the files themselves. */
export function readOwned(target: Target, isOwn: MarkerTest = () => true): OwnershipRecord {
  return readRecord(target.recordFile) ?? recordFromMarks(target, isOwn);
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
