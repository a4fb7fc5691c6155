import { copyFileSync, cpSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { lstatIfExists, readTextIfExists } from "../base/files.js";
import { pacer } from "../base/pacer.js";
import { ancestors } from "../base/paths.js";
import { removeDrafts, removeIfEmpty, writeAtomically, writeIfChanged } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import { MARKER_FILE } from "../ownership/marker.js";
import { claimedPaths, type OwnershipRecord, recordText } from "../ownership/record.js";
import type { WantedFile } from "../portable/files.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { readContents } from "./folder-contents.js";
import type { Plan } from "./plan.js";
import type { FolderChange } from "./plan-skill.js";

// Inside the skills folder, since a rename is atomic only within one file system; hidden and two deep, so no
// host lists it.
const STAGING_FOLDER = ".kitbag-staging";

function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

function place(file: WantedFile | { text: string }, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if ("text" in file) writeFileSync(path, file.text);
  else copyFileSync(file.copyOf, path);
}

function changedMeanwhile(path: string): UserError {
  return new UserError("CHANGED_MEANWHILE", "This changed while kitbag was running, so it was left as it is", {
    path,
    hint: "Run the command again.",
  });
}

/** Planning thousands of skills takes seconds, and an edit saved in that time is not in the plan. */
function refuseIfChanged({ folder, stamp }: FolderChange): void {
  if (readContents(folder).stamp !== stamp) throw changedMeanwhile(folder);
}

/** A host sees the old skill, the new one or for an instant none, but never a mixture. */
function swapFolder(change: FolderChange, staging: string): void {
  const { folder, write, marker } = change;
  const [staged, retired] = [join(staging, "new"), join(staging, "old")];
  if (marker) {
    for (const [path, file] of write) place(file, join(staged, path));
    place({ text: marker }, join(staged, MARKER_FILE));
  }
  refuseIfChanged(change);
  if (lstatIfExists(folder)) {
    renameSync(folder, retired);
    if (marker) renameSync(staged, folder);
    removeTree(retired);
  } else if (marker) renameSync(staged, folder);
}

/**
 * The user's files never move, so no crash can strand them. The next run takes a file that is already right as its
 * own.
 */
function changeFiles(change: FolderChange, staging: string): void {
  const { action, folder, write, remove, marker } = change;
  const replace = (path: string, file: WantedFile | { text: string }): void => {
    const destination = join(folder, path);
    place(file, join(staging, "file"));
    // The plan found nothing of the user's in a folder that stands here.
    if (lstatIfExists(destination)?.isDirectory()) removeTree(destination);
    mkdirSync(dirname(destination), { recursive: true });
    renameSync(join(staging, "file"), destination);
  };

  refuseIfChanged(change);
  if (marker && action === "add") replace(MARKER_FILE, { text: marker });
  // First, so that a host never finds the skill without its files.
  if (remove.includes(SKILL_FILE)) rmSync(join(folder, SKILL_FILE));
  for (const path of remove) {
    rmSync(join(folder, path), { force: true });
    for (const parent of ancestors(dirname(join(folder, path)), folder)) removeIfEmpty(parent);
  }
  for (const [path, file] of write) replace(path, file);
  if (marker) replace(MARKER_FILE, { text: marker });
  else rmSync(join(folder, MARKER_FILE), { force: true });
}

function backUp({ folders }: Workspace, changes: FolderChange[]): string | undefined {
  if (changes.every((change) => change.backUp.length === 0)) return undefined;
  const backups = join(folders.state, "backups");
  mkdirSync(backups, { recursive: true });
  const backup = mkdtempSync(join(backups, `${new Date().toISOString().replace(/:|\..*/g, "")}-`));
  for (const { folder, backUp: paths } of changes) {
    const hostFolder = dirname(folder);
    const copy = join(backup, basename(dirname(hostFolder)), basename(hostFolder), basename(folder));
    for (const path of paths)
      cpSync(join(folder, path), join(copy, path), { verbatimSymlinks: true, errorOnExist: true, force: false });
  }
  return backup;
}

function saveRecord(path: string, record: OwnershipRecord): void {
  if (claimedPaths(record).length > 0) writeIfChanged(path, recordText(record));
  else rmSync(path, { force: true });
}

function removeLeftovers(paths: string[]): void {
  for (const path of paths) {
    const stats = lstatIfExists(path);
    if (stats?.isDirectory()) removeIfEmpty(path);
    else if (stats?.isFile() && stats.size === 0) rmSync(path);
  }
}

/** The one place that changes host files. The caller holds the target's lock. Gives the backup's folder, if any. */
export async function applyPlan(workspace: Workspace, plan: Plan): Promise<string | undefined> {
  const { target, folders, settings, record } = plan;
  const stagingFolders = plan.skillsFolders.map((folder) => join(folder, STAGING_FOLDER));
  const backup = backUp(workspace, folders);
  if (folders.length + settings.length > 0) saveRecord(target.recordFile, record.during);

  const pause = pacer((done) => workspace.onProgress?.(`Delivering skills: ${done}/${folders.length}`));
  stagingFolders.forEach(removeTree);
  [target.recordFile, ...plan.settingFiles].forEach(removeDrafts);
  try {
    for (const change of folders) {
      const staging = join(dirname(change.folder), STAGING_FOLDER);
      mkdirSync(staging, { recursive: true });
      (change.whole ? swapFolder : changeFiles)(change, staging);
      await pause();
    }
  } finally {
    stagingFolders.forEach(removeTree);
  }
  for (const { file, was, text } of settings) {
    if ((readTextIfExists(file) ?? "") !== was) throw changedMeanwhile(file);
    writeAtomically(file, text);
  }

  // Before the record goes, for a run that dies here; and after, for the record's own folder.
  removeLeftovers(record.disposable);
  saveRecord(target.recordFile, record.after);
  removeLeftovers(record.disposable);
  return backup;
}
