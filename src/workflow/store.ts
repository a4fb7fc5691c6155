// One file for each workflow, and one that names the active one. Each is replaced whole, so readers need no lock.
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { withLock } from "../base/lock.js";
import { didYouMean } from "../base/nearest.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { removeDrafts, writeAtomically } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import { evidenceFolder, evidenceFolders, type Place } from "../evidence/folders.js";
import { ACTIVE_FILE, idStarting, newestCopy, WORKFLOW_ID, WORKFLOWS } from "../evidence/workflow-files.js";
import { ACTIVE_FORMAT, type Saved, WORKFLOW_FORMAT, type Workflow } from "./stored.js";
import type { WorkflowState } from "./types.js";

export const START_COMMAND = 'kitbag workflow start "<task>"';

function read<T>(place: Place, format: StoredFormat<Saved<T>>, file: string): Saved<T> | undefined {
  return newestCopy(place, file, (path) => readStored(format, path));
}

function write<T extends object>(place: Place, format: StoredFormat<Saved<T>>, file: string, value: T): void {
  const savedAt = Math.max(Date.now(), (read(place, format, file)?.savedAt ?? 0) + 1);
  const path = join(evidenceFolder(place, WORKFLOWS), file);
  removeDrafts(path);
  writeAtomically(path, storedText(format, { ...value, savedAt }), { mode: 0o600 });
}

export function workflowIds(place: Place): string[] {
  const names = evidenceFolders(place, WORKFLOWS).flatMap((folder) => listFolder(folder).map(({ name }) => name));
  return [...new Set(names.map((name) => name.replace(/\.json$/, "")).filter((id) => WORKFLOW_ID.test(id)))];
}

export function readWorkflow(place: Place, id: string | undefined): Workflow | undefined {
  return id === undefined ? undefined : read(place, WORKFLOW_FORMAT, `${id}.json`);
}

/** Of the workflow that was last started or resumed. That one is active until it ends. */
function latestId(place: Place): string | undefined {
  return read(place, ACTIVE_FORMAT, ACTIVE_FILE)?.id;
}

export function latestWorkflow(place: Place): Workflow | undefined {
  return readWorkflow(place, latestId(place));
}

export function activeWorkflow(place: Place): Workflow | undefined {
  const workflow = latestWorkflow(place);
  return workflow?.ended ? undefined : workflow;
}

export function stateOf(place: Place, { id, ended }: Workflow): WorkflowState {
  return ended ?? (latestId(place) === id ? "active" : "parked");
}

/** The workflow whose id starts so, in any state, or else the active one. Throws if there is none. */
export function findWorkflow(place: Place, id?: string): Workflow {
  const workflow = id === undefined ? activeWorkflow(place) : readWorkflow(place, idStarting(id, workflowIds(place)));
  if (workflow) return workflow;
  if (id === undefined) {
    throw new UserError("NO_WORKFLOW", "No workflow is active in this worktree", {
      hint: `Start one with \`${START_COMMAND}\`, or see \`kitbag workflow list\`.`,
    });
  }
  throw new UserError("WORKFLOW_NOT_FOUND", `This worktree has no workflow "${id}"`, {
    hint: didYouMean(id, workflowIds(place)) ?? "`kitbag workflow list` shows those that it has.",
  });
}

/** For a command that may be repeated: the repeat of the last move finds its workflow completed, and no longer active. */
export function workflowToMove(place: Place, id: string | undefined): Workflow {
  return (id === undefined && latestWorkflow(place)) || findWorkflow(place, id);
}

export function refuseEnded({ id, ended }: Workflow): void {
  if (!ended) return;
  const hint =
    ended === "closed" ? `\`kitbag workflow resume ${id}\` opens it again.` : `Start another: \`${START_COMMAND}\`.`;
  throw new UserError("WORKFLOW_ENDED", `Workflow ${id} is ${ended}`, { hint });
}

/** Only within `withWorkflows`. */
export function saveWorkflow(place: Place, workflow: Workflow): void {
  write(place, WORKFLOW_FORMAT, `${workflow.id}.json`, workflow);
}

/** Only within `withWorkflows`. */
export function makeActive(place: Place, id: string): void {
  write(place, ACTIVE_FORMAT, ACTIVE_FILE, { id, worktree: place.project.repositoryRoot });
}

/** Runs `work` while no other kitbag changes this worktree's workflows. Not re-entrant. */
export function withWorkflows<T>(workspace: Workspace, work: () => T | Promise<T>): Promise<T> {
  const own = evidenceFolder(workspace, WORKFLOWS);
  const folders = evidenceFolders(workspace, WORKFLOWS);
  // A sandbox can lock only its temporary folder, so whoever is outside locks that too.
  const lockAll = async ([folder, ...rest]: string[]): Promise<T> =>
    folder ? withLock(folder, "this worktree's workflows", () => lockAll(rest), workspace.onProgress) : work();
  return lockAll(folders.slice(folders.indexOf(own)));
}

/**
 * Reads, changes and writes one workflow under the lock, and gives what was written. Keep `change` short: other
 * commands wait for it. If it throws, nothing is written. A workflow that has ended is refused.
 */
export function updateWorkflow(
  workspace: Workspace,
  id: string | undefined,
  change: (workflow: Workflow) => Workflow,
): Promise<Workflow> {
  return withWorkflows(workspace, () => {
    const workflow = findWorkflow(workspace, id);
    refuseEnded(workflow);
    const changed = change(workflow);
    saveWorkflow(workspace, changed);
    return changed;
  });
}
