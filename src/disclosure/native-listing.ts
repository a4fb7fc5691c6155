import { basename, dirname, join } from "node:path";
import { readCache, writeCache } from "../base/cache-file.js";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors, pathBelow } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { hasSettled } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import { entryBytes } from "../hosts/listing.js";
import type { Scope } from "../hosts/places.js";
import { trustJudge } from "../library/trust.js";
import { SKILL_FILE, TOOL_FOLDERS } from "../skill/bundle.js";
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
  /** The same, as a host with a limit in characters counts. */
  characters: number;
}

export interface NativeListing {
  entries: NativeEntry[];
  bytes: number;
  characters: number;
}

/** Delivered copies by real path, with what a host shows of each, if anything. */
export type KnownCopies = Map<string, Shown | undefined>;

export interface NativeListingOptions {
  /** Default: both. */
  scope?: Scope;
  /** Gives the listing as it would be without these entries, so a skill that lost a clash to one takes its place. */
  without?: (entry: NativeEntry) => boolean;
  /** These are not looked into. */
  known?: KnownCopies;
}

/** The name by which the host tells a skill from others, and the text that it shows for it. */
export function listedName({ skills }: Host, id: string, declared: string): { name: string; label: string } {
  const name = skills.reach.namesByFolder ? id : declared;
  return { name, label: name === declared ? name : `${name} (${declared})` };
}

/** By a bundle's path. */
type Cache = Map<string, { stamp: string; shown: Shown | undefined }>;

async function entriesIn(
  { folders, settings }: Workspace,
  host: Host,
  { folder, scope, boundary }: { folder: string; scope: Scope; boundary?: string },
  known: KnownCopies,
): Promise<NativeEntry[]> {
  const now = Date.now();
  const bundles = bundlesIn(folder, host, boundary, TOOL_FOLDERS, (real) => known.has(real));
  if (bundles.length === 0) return [];
  const { hiddenBy, listing } = host.skills;
  const cacheFile = join(folders.cache, "native", sha256(`${host.id}\0${folder}`).slice(0, 32));
  const inputs = `${settings["limits.skillFileBytes"]} ${boundary ?? ""}`;
  const previous: Cache = readCache<Cache>(cacheFile, inputs) ?? new Map();
  const next: Cache = new Map();
  const entries: NativeEntry[] = [];

  async function shownOf(bundle: FoundBundle): Promise<Shown | undefined> {
    const { path, file } = bundle;
    let reading = previous.get(path);
    if (known.has(dirname(file))) {
      if (reading) next.set(path, reading);
      return known.get(dirname(file));
    }
    const stats = [file, ...(hiddenBy ? [join(path, hiddenBy.file)] : [])].flatMap(
      (read) => unlessBroken(() => statIfExists(read)) ?? [],
    );
    const stamp = stats.map(({ size, ctimeMs, ino }) => `${size}:${ctimeMs}:${ino}`).join();
    if (reading?.stamp !== stamp) {
      reading = {
        stamp,
        shown: (await import("./native-listing-read.js")).readShown(bundle, host, settings, boundary),
      };
    }
    if (stats.every((one) => hasSettled(one, now))) next.set(path, reading);
    return reading.shown;
  }

  for (const bundle of bundles) {
    const shown = await shownOf(bundle);
    if (!shown) continue;
    const { path, file, delivered } = bundle;
    const [id, { name: declared, description }] = [basename(path), shown];
    const { name, label } = listedName(host, id, declared);
    const bytes = entryBytes(listing, { name: label, description, file: pathBelow(path, SKILL_FILE) });
    const text = label + description.slice(0, listing.longestDescription);
    const characters = bytes - Buffer.byteLength(text) + text.length;
    entries.push({ path, file, delivered, id, name, scope, bytes, characters });
  }

  const isChanged = next.size !== previous.size || [...next].some(([path, reading]) => previous.get(path) !== reading);
  if (isChanged) await writeCache(cacheFile, inputs, next);
  return entries;
}

export function listingOf(entries: NativeEntry[]): NativeListing {
  const total = (unit: "bytes" | "characters"): number => entries.reduce((sum, entry) => sum + entry[unit], 0);
  return { entries, bytes: total("bytes"), characters: total("characters") };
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
  { scope, without, known = new Map() }: NativeListingOptions = {},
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
  const found = await Promise.all(searched.map((place) => entriesIn(workspace, host, place, known)));
  const kept = found.flat().filter((entry) => !without?.(entry));
  const distinct = firstOfEach(kept, ({ file }) => file);
  return listingOf(onClash === "lists-both" ? distinct : firstOfEach(distinct, ({ name }) => name));
}
