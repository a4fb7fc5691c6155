import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isExecutable, listFilesBelow, lstatIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { sortedRecord } from "../base/records.js";
import { LITTER } from "../ownership/litter.js";
import { MARKER_FILE, type Marker, markerText } from "../ownership/marker.js";
import { SKILL_FILE } from "../skill/bundle.js";
import type { WantedFile } from "./host-copy.js";

/** What to do to one skill's folder. */
export interface FolderChange {
  action: "add" | "update" | "remove";
  folder: string;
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
  /** Files that the user added. */
  added: string[];
}

export interface WantedSkill extends Omit<Marker, "files"> {
  files: Map<string, WantedFile>;
}

function presentFiles(folder: string): string[] {
  return listFilesBelow(folder)
    .map(({ path }) => path)
    .filter((path) => path !== MARKER_FILE && !path.split("/").some((name) => LITTER.has(name)));
}

/** Whether an unmarked path is somebody's skill, or not even a folder. Leftover notes are neither. */
export function isForeign(folder: string): boolean {
  const stats = lstatIfExists(folder);
  if (!stats) return false;
  return !stats.isDirectory() || presentFiles(folder).some((path) => /(^|\/)skill\.md$/i.test(path));
}

/** Compares as a file system that ignores letter case would. */
function collides(a: string, b: string): boolean {
  const [first, second] = [`${a.toLowerCase()}/`, `${b.toLowerCase()}/`];
  return first.startsWith(second) || second.startsWith(first);
}

/** Compares what is in `folder` with what kitbag wrote there (`marker`) and with what it wants there now. */
export function planSkill(
  folder: string,
  marker: Marker | undefined,
  wanted: WantedSkill | undefined,
  force: boolean,
): SkillPlan {
  const written = new Map(Object.entries(marker?.files ?? {}));
  const wantedFiles = wanted?.files ?? new Map<string, WantedFile>();
  const plan: SkillPlan = { edited: [], conflicts: [], added: [] };
  const current = new Set<string>();
  const remove: string[] = [];
  const backUp: string[] = [];

  for (const path of presentFiles(folder)) {
    const [was, want] = [written.get(path), wantedFiles.get(path)];
    if (!was && !want) {
      plan.added.push(path);
      continue;
    }
    const stats = lstatSync(join(folder, path));
    const hash = stats.isFile() ? sha256(readFileSync(join(folder, path))) : "not a file";
    const isEdited = hash !== was && hash !== want?.hash;
    if (isEdited && !force) (was === want?.hash ? plan.edited : plan.conflicts).push(path);
    else if (hash === want?.hash && isExecutable(stats) === want.executable) current.add(path);
    else if (!want) remove.push(path);
    if (isEdited && force) backUp.push(path);
  }

  const kept = [...plan.edited, ...plan.conflicts, ...plan.added];
  const owned = new Map([...written].filter(([path]) => kept.includes(path)));
  const write = new Map<string, WantedFile>();
  for (const [path, file] of wantedFiles) {
    const obstacle = kept.find((keptPath) => collides(keptPath, path) && !current.has(path));
    if (obstacle === undefined) owned.set(path, file.hash);
    else if (obstacle !== path && !plan.conflicts.includes(obstacle)) plan.conflicts.push(obstacle);
    if (obstacle === undefined && !current.has(path)) write.set(path, file);
  }

  // An edited SKILL.md keeps its mark, or a package's text would pass for the repository's own.
  const identity = wanted ?? (owned.has(SKILL_FILE) ? marker : undefined);
  plan.marker =
    identity &&
    markerText({ id: identity.id, source: identity.source, scope: identity.scope, files: sortedRecord(owned) });
  if (write.size + remove.length === 0 && plan.marker === (marker && markerText(marker))) return plan;

  const whole = kept.length === 0;
  const action = !wanted ? "remove" : marker ? "update" : "add";
  return {
    ...plan,
    change: { action, folder, whole, write: whole ? wantedFiles : write, remove, backUp, marker: plan.marker },
  };
}
