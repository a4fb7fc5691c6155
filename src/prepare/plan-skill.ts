import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { isExecutable } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors } from "../base/paths.js";
import { sortedRecord } from "../base/records.js";
import { type Marker, markerText } from "../ownership/marker.js";
import type { WantedFile } from "../portable/files.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { readContents } from "./folder-contents.js";

/** What to do to one skill's folder. */
export interface FolderChange {
  action: "add" | "update" | "remove";
  folder: string;
  /** Of the contents that the plan was made for. */
  stamp: string;
  /** With nothing of the user's in it, the folder is swapped whole. Otherwise it stays, and single files change. */
  whole: boolean;
  write: Map<string, WantedFile>;
  remove: string[];
  backUp: string[];
  /** Absent when the folder stops being kitbag's. */
  marker?: string;
}

export interface SkillPlan {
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

export interface WantedSkill extends Omit<Marker, "files"> {
  files: Map<string, WantedFile>;
}

function foldersAbove(path: string): string[] {
  return ancestors(path, ".").slice(1, -1);
}

/** Gives the test of whether a path cannot exist beside one of `paths`, on a file system that ignores letter case. */
function collidesWith(paths: string[]): (path: string) => boolean {
  const files = new Set(paths.map((path) => path.toLowerCase()));
  const folders = new Set([...files].flatMap(foldersAbove));
  return (path) => {
    const lower = path.toLowerCase();
    return files.has(lower) || folders.has(lower) || foldersAbove(lower).some((folder) => files.has(folder));
  };
}

/** git's `core.autocrlf` gives a committed copy CRLF line endings. That is no edit, so then the known hash counts. */
function hashOf(path: string, stats: Stats, known: (string | undefined)[]): string {
  if (!stats.isFile()) return "not a file";
  const bytes = readFileSync(path);
  const hash = sha256(bytes);
  if (known.includes(hash) || bytes.includes(0)) return hash;
  const withLf = sha256(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
  return known.includes(withLf) ? withLf : hash;
}

/** Compares what is in `folder` with what kitbag wrote there (`marker`) and with what it wants there now. */
export function planSkill(
  folder: string,
  marker: Marker | undefined,
  wanted: WantedSkill | undefined,
  force: boolean,
): SkillPlan {
  const { files, emptyFolders, stamp } = readContents(folder);
  const written = new Map(Object.entries(marker?.files ?? {}));
  const wantedFiles = wanted?.files ?? new Map<string, WantedFile>();
  const plan: SkillPlan = { edited: [], conflicts: [], added: [] };
  const missing = new Map(wantedFiles);
  const remove: string[] = [];
  const backUp: string[] = [];
  const strangers: string[] = [];

  for (const [path, stats] of files) {
    const [was, want] = [written.get(path), wantedFiles.get(path)];
    if (!was && !want) {
      strangers.push(path);
      continue;
    }
    const hash = hashOf(join(folder, path), stats, [was, want?.hash]);
    const isEdited = hash !== was && hash !== want?.hash;
    if (isEdited && !force) (was === want?.hash ? plan.edited : plan.conflicts).push(path);
    else if (hash === want?.hash && isExecutable(stats) === want.executable) missing.delete(path);
    else if (!want) remove.push(path);
    if (isEdited && force) backUp.push(path);
  }

  const isInTheWay = collidesWith(strangers.length > 0 ? [...missing.keys()] : []);
  for (const path of strangers) {
    if (!isInTheWay(path)) plan.added.push(path);
    else if (!force) plan.conflicts.push(path);
    else for (const list of [backUp, remove]) list.push(path);
  }
  if (emptyFolders.length > 0) {
    const isOurs = collidesWith([...written.keys(), ...wantedFiles.keys()]);
    plan.added.push(...emptyFolders.filter((path) => !isOurs(path)).map((path) => `${path}/`));
  }

  // A kept file stays under the hash that kitbag wrote, so that undoing the edit hands it back.
  const kept = new Set([...plan.edited, ...plan.conflicts]);
  const isBlocked = collidesWith([...kept]);
  const write = new Map([...missing].filter(([path]) => !isBlocked(path)));
  const owned = new Map([...written].filter(([path]) => kept.has(path)));
  for (const [path, { hash }] of wantedFiles) if (write.has(path) || !missing.has(path)) owned.set(path, hash);

  // An edited SKILL.md keeps its mark, or a package's text would pass for the repository's own.
  const identity = wanted ?? (owned.has(SKILL_FILE) ? marker : undefined);
  plan.marker =
    identity &&
    markerText({ id: identity.id, source: identity.source, scope: identity.scope, files: sortedRecord(owned) });
  if (write.size + remove.length === 0 && plan.marker === (marker && markerText(marker))) return plan;

  const whole = kept.size + plan.added.length === 0;
  const action = !wanted ? "remove" : marker ? "update" : "add";
  return {
    ...plan,
    change: { action, folder, stamp, whole, write: whole ? wantedFiles : write, remove, backUp, marker: plan.marker },
  };
}
