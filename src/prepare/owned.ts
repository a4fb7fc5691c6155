import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { groupBy } from "../base/records.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import { ownHook } from "../hosts/own-hook.js";
import type { HostPath } from "../hosts/places.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { HOOKS_KEY } from "../ownership/hook-entries.js";
import { type Marker, markerText, readMarker } from "../ownership/marker.js";
import {
  type Claims,
  claimedPaths,
  mergeClaims,
  type OwnedSetting,
  type OwnershipRecord,
  readRecord,
} from "../ownership/record.js";
import { sealState } from "../ownership/sealed-file.js";
import { OWN_ID, OWN_SOURCE } from "./own-parts.js";
import { foldersOf, reachable, type Section, sectionsOf, skillsFoldersOf, spellingsOf } from "./places.js";
import { UNPROVEN } from "./plan-entry.js";
import { claimOnSetting } from "./plan-setting.js";
import { readHostFile, type Target } from "./target.js";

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
  known.add(OWN_SOURCE);
  return (marker) => known.has(marker.source) || packages.some((name) => name && marker.source.startsWith(`@${name}/`));
}

function markedFolders(target: Target, parent: string, isOwn: MarkerTest): [string, string][] {
  const entries = unlessBroken(() => listFolder(parent)) ?? [];
  return entries.flatMap((entry) => {
    const folder = join(parent, entry.name);
    const marker = entry.isDirectory() ? unlessBroken(() => readMarker(folder)) : undefined;
    return marker?.scope === target.scope && isOwn(marker)
      ? [[target.relative(folder), sha256(markerText(marker))]]
      : [];
  });
}

/** Gives what `find` makes of the file under each of its names. One that is broken holds nothing. */
function inFile<T>(target: Target, path: HostPath, find: (file: string, text: string) => T[]): T[] {
  return spellingsOf(target, path).flatMap((file) => unlessBroken(() => find(file, readHostFile(target, file))) ?? []);
}

function markedEntries(target: Target, host: Host, { file, key, formatOf }: Section): OwnedSetting[] {
  return inFile(target, file, (path, text) => {
    const format = formatOf(path);
    const marked = format.mayHoldMarks(text) ? [...format.read(text)].filter(([, entry]) => entry.marked) : [];
    return marked.map(([name, { value }]) => {
      // kitbag's own registration is the same everywhere, so it needs no record to show that it holds no edit.
      const own = key === HOOKS_KEY && name === OWN_ID && host.hooks?.translate(ownHook(), target.scope).registrations;
      const hash = own && format.hash(own) === format.hash(value) ? format.hash(own) : UNPROVEN;
      return { file: target.relative(path), at: [key, name], hash };
    });
  });
}

/** In the places that are this host's alone. */
function marksOf(target: Target, host: Host, isOwn: MarkerTest): Claims {
  const folders = foldersOf(host).filter((folder) => folder !== host.skills.folder);
  const isOwnIn = (folder: HostPath): MarkerTest => (skillsFoldersOf(host).includes(folder) ? isOwn : () => true);
  const isSealed = (file: string, text: string): string[] =>
    sealState(text) === "foreign" ? [] : [target.relative(file)];
  return {
    folders: Object.fromEntries(
      folders.flatMap((folder) =>
        spellingsOf(target, folder).flatMap((path) => markedFolders(target, path, isOwnIn(folder))),
      ),
    ),
    files: host.hooks ? inFile(target, host.hooks.program.file, isSealed) : [],
    settings: [
      ...sectionsOf(host).flatMap((section) => markedEntries(target, host, section)),
      ...host.skills.settings.flatMap((setting) =>
        inFile(target, setting.file, (file, text) => claimOnSetting(target, setting, file, text)),
      ),
    ],
    holders: [],
  };
}

/** For every host, or a run for one would write a record that disowns the others' copies. */
function recordFromMarks(target: Target, isOwn: MarkerTest, named: Host[]): OwnershipRecord {
  const own = HOSTS.map((host) => marksOf(target, host, isOwn));
  const hosts = HOSTS.filter((_, index) => own[index] && claimedPaths(own[index]).length > 0);
  const copies: Partial<Claims>[] = [];
  for (const [folder, users] of groupBy(HOSTS, ({ skills }) => reachable(target, skills.folder) ?? "")) {
    const folders = folder ? markedFolders(target, folder, isOwn) : [];
    copies.push({ folders: Object.fromEntries(folders) });
    // Copies in a shared folder do not say whom they are for.
    const likely = users.filter((host) => [...hosts, ...named, ...target.hosts].includes(host));
    if (folders.length > 0) hosts.push(...(likely.length > 0 ? likely : [users[0]]));
  }
  return { ...mergeClaims([...own, ...copies]), hosts: hosts.map(({ id }) => id), wereEmpty: [] };
}

/** What earlier runs delivered: by the record, or where there is none, by the marks on the files themselves. */
export function readOwned(target: Target, isOwn: MarkerTest = () => true, named: Host[] = []): OwnershipRecord {
  return readRecord(target.recordFile) ?? recordFromMarks(target, isOwn, named);
}

/** The hosts that an earlier run delivered to. */
export function preparedHosts(target: Target, { hosts }: OwnershipRecord = readOwned(target)): Host[] {
  return HOSTS.filter(({ id }) => hosts.includes(id));
}

/** Whether all that was delivered is kitbag's own or this package's. */
export function holdsOnly(target: Target, packageName: string): boolean {
  const { folders, settings } = readOwned(target);
  const markers = Object.keys(folders).map((folder) => unlessBroken(() => readMarker(join(target.root, folder))));
  return [...markers, ...settings].every(
    (origin) => !origin?.source || origin.source === OWN_SOURCE || origin.source.startsWith(`@${packageName}/`),
  );
}
