import { sortedRecord } from "../base/records.js";
import { HOOK_SPEC_FILE } from "../hosts/hook-support.js";
import { type Marker, markerText } from "../ownership/marker.js";
import type { WantedFiles } from "../portable/files.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { type FolderContents, readContents } from "./folder-contents.js";
import { collidesWith, type Differences, findDifferences, type UserChanges } from "./folder-differences.js";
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

export interface FolderComparison extends UserChanges {
  change?: FolderChange;
  /** The marker's text once the change is made. */
  marker?: string;
}

export interface WantedFolder extends Omit<Marker, "files"> {
  files: WantedFiles;
}

/** The files to write, and the hashes of all that are kitbag's afterwards. */
function settleFiles(
  { edited, conflicts, written, missing }: Differences,
  wanted: WantedFiles,
): { write: WantedFiles; owned: Map<string, string> } {
  const kept = [...edited, ...conflicts];
  const isBlocked = collidesWith(kept);
  const write = new Map([...missing].filter(([path]) => !isBlocked(path)));
  // A kept file stays under the hash that kitbag wrote, so that undoing the edit hands it back.
  const owned = new Map([...written].filter(([path]) => kept.includes(path)));
  for (const [path, { hash }] of wanted) if (write.has(path) || !missing.has(path)) owned.set(path, hash);
  return { write, owned };
}

/**
 * An edited SKILL.md keeps its mark, or a package's text would pass for the repository's own. An edited script keeps
 * it too, or the folder would pass for the user's own hook.
 */
function staysMarked(kind: DeliveredKind, owned: Map<string, string>): boolean {
  return kind === "skill" ? owned.has(SKILL_FILE) : owned.size > 0;
}

function interimMarkerText(
  marker: Marker | undefined,
  wanted: WantedFolder,
  written: Map<string, string>,
  write: WantedFiles,
): string {
  const incoming = sortedRecord([...write].map(([path, { hash }]) => [path, hash]));
  return markerText({ ...wanted, secrets: wanted.secrets ?? marker?.secrets, files: sortedRecord(written), incoming });
}

/** Compares what is in `folder` with what kitbag wrote there (`marker`) and with what it wants there now. */
export function compareFolder(
  kind: DeliveredKind,
  folder: string,
  marker: Marker | undefined,
  wanted: WantedFolder | undefined,
  force: boolean,
  contents: FolderContents = readContents(folder),
): FolderComparison {
  const wantedFiles: WantedFiles = wanted?.files ?? new Map();
  const differences = findDifferences(folder, contents, marker, wantedFiles, force);
  const { edited, conflicts, added, written, remove, backUp, leftEmpty } = differences;
  const { write, owned } = settleFiles(differences, wantedFiles);
  const identity = wanted ?? (staysMarked(kind, owned) ? marker : undefined);
  const newMarker = identity && markerText({ ...identity, files: sortedRecord(owned), incoming: undefined });
  if (write.size + remove.length === 0 && newMarker === (marker && markerText(marker)))
    return { edited, conflicts, added, marker: newMarker };

  const action = !wanted ? "remove" : marker ? "update" : "add";
  // Between the two renames of a swap there is no folder, which a hook or a server that is registered must never see.
  const whole = edited.length + conflicts.length + added.length === 0 && (kind === "skill" || action !== "update");
  const change: FolderChange = {
    action,
    kind,
    folder,
    stamp: contents.stamp,
    whole,
    write: whole ? wantedFiles : write,
    remove,
    emptyFolders: leftEmpty,
    changed: [...write.keys(), ...remove],
    backUp,
    marker: newMarker,
    interimMarker: wanted && !whole && write.size > 0 ? interimMarkerText(marker, wanted, written, write) : undefined,
    secrets: Boolean(marker?.secrets ?? wanted?.secrets),
  };
  return { edited, conflicts, added, marker: newMarker, change };
}
