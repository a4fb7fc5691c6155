import type { Stats } from "node:fs";
import { isExecutable, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors, pathBelow } from "../base/paths.js";
import { sortedRecord } from "../base/records.js";
import { HOOK_SPEC_FILE } from "../hosts/hook-support.js";
import { type Marker, markerText } from "../ownership/marker.js";
import type { WantedFile, WantedFiles } from "../portable/files.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { type FolderContents, readContents } from "./folder-contents.js";
import type { DeliveredKind } from "./selection.js";

/** The file that makes a folder count for a host. It arrives last and leaves first. */
export const ENTRY_FILES: Partial<Record<DeliveredKind, string>> = { skill: SKILL_FILE, hook: HOOK_SPEC_FILE };

/** What to do to the folder of one skill, hook or server. */
export interface FolderChange {
  action: "add" | "update" | "remove";
  kind: DeliveredKind;
  folder: string;
  /** Of the contents that the plan was made for. */
  stamp: string;
  /** Whether the folder is swapped whole. Otherwise it stays, and single files change. */
  whole: boolean;
  write: WantedFiles;
  remove: string[];
  /** Those of kitbag's that a killed run has left. */
  emptyFolders: string[];
  /** The files that end up different, where `write` may hold all. */
  changed: string[];
  backUp: string[];
  /** Absent when the folder stops being kitbag's. */
  marker?: string;
  /** Stands while single files change, and owns both their old and their new content. */
  interimMarker?: string;
  /** Whether values from a secrets file are in it, before or afterwards. */
  secrets: boolean;
}

export interface FolderComparison {
  change?: FolderChange;
  /** The marker's text once the change is made. */
  marker?: string;
  /** Delivered files that the user edited, where the source has not changed. */
  edited: string[];
  /** Files of the user's that stand where the source now wants something else. */
  conflicts: string[];
  /** Files and empty folders that the user added. */
  added: string[];
}

export interface WantedFolder extends Omit<Marker, "files"> {
  files: WantedFiles;
}

function foldersAbove(path: string): string[] {
  return ancestors(path, ".").slice(1, -1);
}

/** Gives the test of whether a path cannot exist beside one of `paths`, on a file system that ignores letter case. */
export function collidesWith(paths: string[]): (path: string) => boolean {
  if (paths.length === 0) return () => false;
  const files = new Set(paths.map((path) => path.toLowerCase()));
  const folders = new Set([...files].flatMap(foldersAbove));
  return (path) => {
    const lower = path.toLowerCase();
    return files.has(lower) || folders.has(lower) || foldersAbove(lower).some((folder) => files.has(folder));
  };
}

/**
 * git's `core.autocrlf` gives a committed copy CRLF line endings. That is no edit, so then the known hash counts.
 * But no shell runs such a script, so it is `broken`, and is written again.
 */
function inspect(path: string, stats: Stats, known: (string | undefined)[]): { hash: string; broken?: boolean } {
  if (!stats.isFile()) return { hash: "not a file" };
  const bytes = readBytes(path);
  const hash = sha256(bytes);
  if (known.includes(hash) || bytes.includes(0)) return { hash };
  const text = bytes.toString("latin1");
  const withLf = sha256(Buffer.from(text.replaceAll("\r\n", "\n"), "latin1"));
  return known.includes(withLf) ? { hash: withLf, broken: text.startsWith("#!") || path.endsWith(".sh") } : { hash };
}

/** Compares what is in `folder` with what kitbag wrote there (`marker`) and with what it wants there now. */
export function compareFolder(
  kind: DeliveredKind,
  folder: string,
  marker: Marker | undefined,
  wanted: WantedFolder | undefined,
  force: boolean,
  { files, emptyFolders, stamp }: FolderContents = readContents(folder),
): FolderComparison {
  const written = new Map(Object.entries(marker?.files ?? {}));
  const incoming = new Map(Object.entries(marker?.incoming ?? {}));
  const wantedFiles = wanted?.files ?? new Map<string, WantedFile>();
  const plan: FolderComparison = { edited: [], conflicts: [], added: [] };
  const missing = new Map(wantedFiles);
  const remove: string[] = [];
  const backUp: string[] = [];
  const strangers: string[] = [];

  for (const [path, stats] of files) {
    const want = wantedFiles.get(path);
    if (!written.has(path) && !incoming.has(path) && !want) {
      strangers.push(path);
      continue;
    }
    const { hash, broken } = inspect(pathBelow(folder, path), stats, [
      written.get(path),
      incoming.get(path),
      want?.hash,
    ]);
    if (hash === incoming.get(path)) written.set(path, hash);
    const was = written.get(path);
    const isEdited = hash !== was && hash !== want?.hash;
    if (isEdited && !force) (was === want?.hash ? plan.edited : plan.conflicts).push(path);
    else if (hash === want?.hash && isExecutable(stats) === want.executable && !broken) missing.delete(path);
    else if (!want) remove.push(path);
    if (isEdited && force) backUp.push(path);
  }

  const isInTheWay = collidesWith(strangers.length > 0 ? [...missing.keys()] : []);
  for (const path of strangers) {
    if (!isInTheWay(path)) plan.added.push(path);
    else if (!force) plan.conflicts.push(path);
    else for (const list of [backUp, remove]) list.push(path);
  }
  const isOurs = collidesWith(
    emptyFolders.length > 0 ? [...written.keys(), ...incoming.keys(), ...wantedFiles.keys()] : [],
  );
  plan.added.push(...emptyFolders.filter((path) => !isOurs(path)).map((path) => `${path}/`));

  // A kept file stays under the hash that kitbag wrote, so that undoing the edit hands it back.
  const kept = new Set([...plan.edited, ...plan.conflicts]);
  const isBlocked = collidesWith([...kept]);
  const write = new Map([...missing].filter(([path]) => !isBlocked(path)));
  const owned = new Map([...written].filter(([path]) => kept.has(path)));
  for (const [path, { hash }] of wantedFiles) if (write.has(path) || !missing.has(path)) owned.set(path, hash);

  // An edited SKILL.md keeps its mark, or a package's text would pass for the repository's own. An edited script
  // keeps it too, or the folder would pass for the user's own hook.
  const identity = wanted ?? ((kind === "skill" ? owned.has(SKILL_FILE) : owned.size > 0) ? marker : undefined);
  plan.marker = identity && markerText({ ...identity, files: sortedRecord(owned), incoming: undefined });
  if (write.size + remove.length === 0 && plan.marker === (marker && markerText(marker))) return plan;

  const action = !wanted ? "remove" : marker ? "update" : "add";
  // Between the two renames of a swap there is no folder, which a hook or a server that is registered must never see.
  const whole = kept.size + plan.added.length === 0 && (kind === "skill" || action !== "update");
  const arriving = sortedRecord([...write].map(([path, { hash }]) => [path, hash]));
  const interimMarker =
    wanted && !whole && write.size > 0
      ? markerText({
          ...wanted,
          secrets: wanted.secrets ?? marker?.secrets,
          files: sortedRecord(written),
          incoming: arriving,
        })
      : undefined;
  const secrets = Boolean(marker?.secrets ?? wanted?.secrets);
  const fileChanges = {
    write: whole ? wantedFiles : write,
    remove,
    emptyFolders: emptyFolders.filter(isOurs),
    changed: [...write.keys(), ...remove],
    backUp,
  };
  return {
    ...plan,
    change: { action, kind, folder, stamp, whole, ...fileChanges, marker: plan.marker, interimMarker, secrets },
  };
}
