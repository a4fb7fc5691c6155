import { dirname, resolve } from "node:path";
import { overLimit, UserError, unlessBroken } from "../base/errors.js";
import { lstatIfExists, readBytes } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors, isInside } from "../base/paths.js";
import { byteSize } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { concerns, locate } from "./reach.js";
import { fileChanged, planRevert, RUN_AGAIN, revert, type Write, writeAll } from "./revert.js";
import { keepWritten } from "./set-aside.js";
import {
  addRun,
  dropRun,
  MOST,
  prune,
  publicRun,
  readRuns,
  type StoredFile,
  type StoredRun,
  saveRun,
  withHistory,
} from "./store.js";
import type { RecordedRun } from "./types.js";

export interface FileChange {
  /** In the project or the operator's folder. A relative path starts at the working directory. */
  path: string;
  /** What the caller saw there. Absent: there was no file. */
  expected?: string | Uint8Array;
  /** Absent: the file is deleted. */
  content?: string | Uint8Array;
  /** Default: the mode that the file has, or the usual one for a new file. */
  mode?: number;
}

interface RecordRequest {
  /** Such as `learn`. */
  command: string;
  summary: string;
  changes: readonly FileChange[];
}

interface Step extends Write {
  file: StoredFile;
  inProject: boolean;
}

/** Undefined if the file is as it should be. */
function stepFor(workspace: Workspace, change: FileChange): Step | undefined {
  const { real: path, inProject } = locate(workspace, resolve(workspace.cwd, change.path));
  const stats = lstatIfExists(path);
  const current = stats && readBytes(path, MOST.runBytes);
  const before = stats && current && { hash: sha256(current), mode: stats.mode & 0o7777 };
  if (before?.hash !== (change.expected === undefined ? undefined : sha256(change.expected))) throw fileChanged(path);
  const { mode } = change;
  const content = typeof change.content === "string" ? Buffer.from(change.content) : change.content;
  const after = content && { hash: sha256(content), mode };
  if (before?.hash === after?.hash && (after?.mode === undefined || mode === before?.mode)) return undefined;
  return { path, content, mode, current, inProject, file: { path, before, after } };
}

function checkSteps(steps: Step[]): void {
  const taken = new Set(steps.flatMap(({ path }) => ancestors(dirname(path))));
  for (const { path } of steps) {
    if (taken.has(path)) throw new UserError("FILE_CHANGED_TWICE", "Two changes need the same path", { path });
    taken.add(path);
  }
  if (steps.reduce((bytes, { current }) => bytes + (current?.length ?? 0), 0) > MOST.runBytes) {
    throw overLimit(`The files to replace hold more than the ${byteSize(MOST.runBytes)} that one run may save`, {
      hint: "Change fewer skills at a time.",
    });
  }
}

/** Takes back a half-written run, unless the user has edited its files since. Gives the files that this changed. */
function takeBack(workspace: Workspace, store: string, run: StoredRun): string[] | undefined {
  const plan = planRevert(workspace, store, run);
  if (plan.some(({ obstacle }) => obstacle)) return undefined;
  keepWritten(store, run.id, plan);
  revert(workspace, store, run, plan);
  return plan.map(({ path }) => path);
}

/** Leaves no trace of a run whose writing has just failed, unless a file that it wrote has been edited. */
function abandon(workspace: Workspace, store: string, run: StoredRun, error: unknown): void {
  const wroteNothing = error instanceof UserError && error.code === "CHANGED_MEANWHILE";
  const plan = wroteNothing ? [] : planRevert(workspace, store, run);
  if (plan.some(({ obstacle }) => obstacle)) return;
  revert(workspace, store, run, plan);
  dropRun(store, run.id);
}

/** The caller planned from the half-written files, so its plan is void if it lies among them. */
function settleKilledRun(workspace: Workspace, store: string, changes: readonly FileChange[]): void {
  const last = readRuns(store).runs.find((run) => concerns(workspace, run) && run.state !== "undone");
  const restored = last?.state === "interrupted" && unlessBroken(() => takeBack(workspace, store, last));
  if (!restored) return;
  const message = `Run ${last.id} (${last.command}) was cut short, and its files have now been put back`;
  const folders = changes.map(({ path }) => dirname(locate(workspace, resolve(workspace.cwd, path)).real));
  const isNear = (path: string): boolean =>
    folders.some((folder) => isInside(folder, path) || isInside(dirname(path), folder));
  if (restored.some(isNear)) throw new UserError("HISTORY_RECOVERED", message, { hint: RUN_AGAIN });
  workspace.onProgress?.(message);
}

/**
 * Snapshots the files, and then changes all of them or none. If it is killed, the next call or `undo` takes back what
 * it had written. Gives undefined, and records nothing, if no file would differ. The caller refreshes the index.
 */
export function applyRecorded(workspace: Workspace, request: RecordRequest): Promise<RecordedRun | undefined> {
  const { command, summary, changes } = request;
  return withHistory(workspace, (store) => {
    settleKilledRun(workspace, store, changes);
    const steps = changes.flatMap((change) => stepFor(workspace, change) ?? []);
    if (steps.length === 0) return undefined;
    checkSteps(steps);

    const folders = new Set(steps.flatMap(({ path }) => ancestors(dirname(path))));
    const run = addRun(
      store,
      {
        time: new Date().toISOString(),
        command,
        summary,
        project: steps.some(({ inProject }) => inProject) ? workspace.project.root : undefined,
        state: "interrupted",
        files: steps.map(({ file }) => file),
        folders: [...folders].filter((folder) => !lstatIfExists(folder)),
      },
      steps.flatMap(({ current }) => current ?? []),
    );
    const applied: StoredRun = { ...run, state: "applied" };
    try {
      writeAll(steps);
      saveRun(store, applied);
    } catch (error) {
      // If this fails too, the run stays in the history as interrupted.
      unlessBroken(() => abandon(workspace, store, run, error));
      throw error;
    }
    unlessBroken(() => prune(store));
    return publicRun(applied);
  });
}
