import { basename, join } from "node:path";
import { readCache, writeCache } from "../base/cache-file.js";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import { entryBytes } from "../hosts/listing.js";
import type { Scope } from "../hosts/places.js";
import { trustJudge } from "../library/trust.js";
import { SKILL_FILE } from "../skill/bundle.js";
import type { Shown } from "./native-listing-read.js";
import { bundlesIn, type FoundBundle } from "./native-listing-walk.js";

export interface NativeEntry extends FoundBundle {
  /** Its folder's name. */
  id: string;
  /** What the host calls it. */
  name: string;
  /** `global` for one in the user's folders. */
  scope: Scope;
  /** What it costs on every turn. */
  bytes: number;
}

export interface NativeListing {
  entries: NativeEntry[];
  bytes: number;
}

export interface NativeListingOptions {
  /** Default: both. */
  scope?: Scope;
  /** Gives the listing as it would be without these entries, so a skill that lost a clash to one takes its place. */
  without?: (entry: NativeEntry) => boolean;
}

/** By a bundle's path. */
type Cache = Map<string, { stamp: string; shown: Shown | undefined }>;

// A second edit within one tick of the file system's clock would leave the same stamp.
const isSettled = (changedAt: number, now: number): boolean => now - changedAt > (changedAt % 1000 === 0 ? 2000 : 50);

async function entriesIn(
  { folders, settings }: Workspace,
  host: Host,
  { folder, scope, boundary }: { folder: string; scope: Scope; boundary?: string },
): Promise<NativeEntry[]> {
  const now = Date.now();
  const bundles = bundlesIn(folder, host, boundary);
  if (bundles.length === 0) return [];
  const { hiddenBy, listing } = host.skills;
  const { namesByFolder } = host.skills.reach;
  const cacheFile = join(folders.cache, "native", sha256(`${host.id}\0${folder}`).slice(0, 32));
  const inputs = `${settings["limits.skillFileBytes"]} ${boundary ?? ""}`;
  const previous: Cache = readCache<Cache>(cacheFile, inputs) ?? new Map();
  const next: Cache = new Map();
  const entries: NativeEntry[] = [];

  for (const bundle of bundles) {
    const { path, file } = bundle;
    const stats = [file, ...(hiddenBy ? [join(path, hiddenBy.file)] : [])].flatMap(
      (read) => unlessBroken(() => statIfExists(read)) ?? [],
    );
    const stamp = stats.map(({ size, ctimeMs, ino }) => `${size}:${ctimeMs}:${ino}`).join();
    let reading = previous.get(path);
    if (reading?.stamp !== stamp) {
      reading = {
        stamp,
        shown: (await import("./native-listing-read.js")).readShown(bundle, host, settings, boundary),
      };
    }
    if (stats.every(({ ctimeMs }) => isSettled(ctimeMs, now))) next.set(path, reading);
    if (!reading.shown) continue;
    const [id, { name: declared, description }] = [basename(path), reading.shown];
    const name = namesByFolder ? id : declared;
    const label = name === declared ? name : `${name} (${declared})`;
    const bytes = entryBytes(listing, { name: label, description, file: join(path, SKILL_FILE) });
    entries.push({ ...bundle, id, name, scope, bytes });
  }

  const isChanged = next.size !== previous.size || [...next].some(([path, reading]) => previous.get(path) !== reading);
  if (isChanged) await writeCache(cacheFile, inputs, next);
  return entries;
}

function firstOfEach(entries: NativeEntry[], keyOf: (entry: NativeEntry) => string): NativeEntry[] {
  return [...groupBy(entries, keyOf).values()].map(([first]) => first);
}

/**
 * The skills that a host lists by itself when it starts in the working directory: the user's own and kitbag's copies.
 * Those that ship with the host are not counted, and its own trust is taken as granted.
 */
export async function nativeListing(
  workspace: Workspace,
  host: Host,
  { scope, without }: NativeListingOptions = {},
): Promise<NativeListing> {
  const { cwd, env, project } = workspace;
  const { onlyWhereStarted, skips } = host.skills.reach;
  const { onClash } = host.skills;
  const userFolders = userFoldersOf(host, hostPlaces(workspace));
  const boundary = scope === "global" || trustJudge(workspace).trusted ? undefined : project.repositoryRoot;
  const ofUser = userFolders.map((folder) => ({ folder, scope: "global" as const }));
  const inherited = projectFoldersOf(host).filter((name) => !onlyWhereStarted.includes(name));
  const ofProject = ancestors(cwd, project.repositoryRoot)
    .flatMap((directory) =>
      (directory === cwd ? projectFoldersOf(host) : inherited).map((name) => join(directory, name)),
    )
    .filter((folder) => !userFolders.includes(folder))
    .map((folder) => ({ folder, scope: "project" as const, boundary }));
  const places = onClash === "user-wins" ? [...ofUser, ...ofProject] : [...ofProject, ...ofUser];

  const searched = places.filter((place) => (!scope || place.scope === scope) && !skips(place.folder, env));
  const found = await Promise.all(searched.map((place) => entriesIn(workspace, host, place)));
  const kept = found.flat().filter((entry) => !without?.(entry));
  const distinct = firstOfEach(kept, ({ file }) => file);
  const entries = onClash === "lists-both" ? distinct : firstOfEach(distinct, ({ name }) => name);
  return { entries, bytes: entries.reduce((sum, { bytes }) => sum + bytes, 0) };
}
