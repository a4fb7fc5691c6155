import { rmSync } from "node:fs";
import { join } from "node:path";
import { UserError, unlessBroken } from "../base/errors.js";
import { lstatIfExists, readTextIfExists } from "../base/files.js";
import { pacer } from "../base/pacer.js";
import { type Draft, draftFile, removeDrafts, removeIfEmpty } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import { noteTakenFromAir } from "../ownership/air-manifest.js";
import { claimedPaths, type OwnershipRecord, recordText } from "../ownership/record.js";
import { removeTree, SECRET_FILE_MODE, STAGING_FOLDER, type StagedFolder, stageFolder } from "./apply-folder.js";
import { backUp } from "./back-up.js";
import type { FolderChange } from "./compare-folder.js";
import { copyQueue } from "./copy-queue.js";
import { readContents } from "./folder-contents.js";
import type { Plan } from "./plan.js";
import { saveRecord } from "./save-record.js";

type FileChange = { file: string; was: string; text: string; secrets?: boolean };

/** One rename or removal, and the check that what it replaces is still what the plan saw. */
interface Step {
  path: string;
  isAsPlanned(): boolean;
  commit(): void;
}

function folderStep({ change: { folder, stamp }, commit }: StagedFolder): Step {
  return { path: folder, isAsPlanned: () => readContents(folder).stamp === stamp, commit };
}

function fileStep({ file, was, text, secrets }: FileChange, isDeleted: boolean): Step {
  const draft: Pick<Draft, "commit"> = isDeleted
    ? { commit: () => rmSync(file) }
    : draftFile(file, text, { mode: secrets ? SECRET_FILE_MODE : undefined });
  return { path: file, isAsPlanned: () => (readTextIfExists(file) ?? "") === was, commit: draft.commit };
}

/** Writes everything out of sight. The steps bring bodies before their registrations, and remove them afterwards. */
async function stage({ onProgress }: Workspace, { folders, programs, settings, record }: Plan): Promise<Step[]> {
  const staged: StagedFolder[] = [];
  const pause = pacer((done) => onProgress?.(`Delivering: ${done}/${folders.length}`));
  const copies = copyQueue();
  try {
    for (const change of folders) {
      staged.push(stageFolder(change, staged.length, copies));
      await pause();
    }
  } finally {
    await copies.finish();
  }
  const leaves = ({ action }: Pick<FolderChange, "action">): boolean => action === "remove";
  return [
    ...staged.filter(({ change }) => !leaves(change)).map(folderStep),
    ...programs.filter((change) => !leaves(change)).map((change) => fileStep(change, false)),
    ...settings.map((change) => fileStep(change, change.text === "" && record.disposable.includes(change.file))),
    ...programs.filter(leaves).map((change) => fileStep(change, true)),
    ...staged.filter(({ change }) => leaves(change)).map(folderStep),
  ];
}

async function commit(steps: Step[]): Promise<void> {
  const pause = pacer();
  for (const { path, isAsPlanned, commit } of steps) {
    // Planning thousands of skills takes seconds, and an edit saved in that time is not in the plan.
    if (!isAsPlanned()) {
      throw new UserError("CHANGED_MEANWHILE", "This changed while kitbag was running, so it was left as it is", {
        path,
        hint: "Run the command again.",
      });
    }
    commit();
    await pause();
  }
}

function sweep({ swept }: Plan): void {
  for (const folder of swept.folders)
    if (lstatIfExists(join(folder, STAGING_FOLDER))) removeTree(join(folder, STAGING_FOLDER));
  swept.files.forEach(removeDrafts);
}

function textOf(record: OwnershipRecord): string | undefined {
  return claimedPaths(record).length > 0 ? recordText(record) : undefined;
}

function removeLeftovers(paths: string[]): void {
  for (const path of paths) {
    const stats = lstatIfExists(path);
    if (stats?.isDirectory()) removeIfEmpty(path);
    else if (stats?.isFile() && stats.size === 0) rmSync(path);
  }
}

/** After a failure to stage, such as a full disk, which has changed nothing but the record. */
function rollBack(plan: Plan, oldRecord: string | undefined): void {
  const { recordFile } = plan.target;
  sweep(plan);
  removeLeftovers(plan.record.fresh);
  saveRecord(recordFile, oldRecord, plan.record.fresh);
}

/** The one place that changes host files. The caller holds the target's lock. Gives the backup's folder, if any. */
export async function applyPlan(workspace: Workspace, plan: Plan): Promise<string | undefined> {
  const { target, folders, programs, settings, record } = plan;
  const backup = backUp(workspace, plan);
  sweep(plan);

  const oldRecord = readTextIfExists(target.recordFile);
  let steps: Step[];
  try {
    if (folders.length + programs.length + settings.length > 0) saveRecord(target.recordFile, textOf(record.during));
    steps = await stage(workspace, plan);
  } catch (error) {
    // If this fails too, the first fault is the one to name, and the next run clears up.
    unlessBroken(() => rollBack(plan, oldRecord));
    throw error;
  }
  try {
    await commit(steps);
  } finally {
    if (steps.length > 0) sweep(plan);
  }

  removeLeftovers(record.disposable);
  saveRecord(target.recordFile, textOf(record.after), record.disposable);
  noteTakenFromAir(workspace, plan.takenFromAir);
  return backup;
}
