import { chmodSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { UserError, unlessBroken } from "../base/errors.js";
import { lstatIfExists, readBytes, statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { ancestors } from "../base/paths.js";
import { type Draft, draftFile, removeDrafts, removeIfEmpty } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import { isInReach } from "./reach.js";
import { oldContent, type StoredFile, type StoredRun, saveRun } from "./store.js";

/** With no `content`, the file is deleted. With no `mode`, it keeps the one that it has. */
export interface Write {
  path: string;
  /** What is there now, if anything. */
  current?: Uint8Array;
  content?: Uint8Array;
  mode?: number;
}

export interface Reversal extends Write {
  /** `edited`: it holds what neither the run nor its snapshot has. `replaced`: it is no plain file in that place now. */
  obstacle?: "edited" | "replaced";
}

export const RUN_AGAIN = "Nothing was written. Run the command again.";

export function fileChanged(path: string): UserError {
  return new UserError("CHANGED_MEANWHILE", "The file has changed since kitbag read it", { path, hint: RUN_AGAIN });
}

function isAsRead({ path, current }: Write): boolean {
  const stats = lstatIfExists(path);
  return stats && current ? stats.isFile() && readBytes(path).equals(current) : !stats && !current;
}

/**
 * Every file is written in full before any is put in place, so that a full disk changes none. That can take seconds,
 * in which an editor may save one of them: then it throws CHANGED_MEANWHILE, and changes none either.
 */
export function writeAll(writes: Write[]): void {
  const drafts: (Draft | undefined)[] = [];
  try {
    for (const { path, content, mode } of writes) drafts.push(content && draftFile(path, content, { mode }));
    const edited = writes.find((write) => !isAsRead(write));
    if (edited) throw fileChanged(edited.path);
    for (const [index, { path, content, mode }] of writes.entries()) {
      drafts[index]?.commit();
      if (!content) rmSync(path, { force: true });
      else if (mode !== undefined) chmodSync(path, mode);
    }
  } finally {
    for (const draft of drafts) draft?.discard();
  }
}

function isReplaced(workspace: Workspace, { path, before }: StoredFile): boolean {
  if (!unlessBroken(() => isInReach(workspace, path))) return true;
  const stats = lstatIfExists(path);
  if (stats) return !stats.isFile();
  return (
    before !== undefined && ancestors(dirname(path)).some((folder) => statIfExists(folder)?.isDirectory() === false)
  );
}

function reversalOf(workspace: Workspace, store: string, run: StoredRun, file: StoredFile): Reversal | undefined {
  const { path, before, after } = file;
  if (isReplaced(workspace, file)) return { path, obstacle: "replaced" };
  const stats = lstatIfExists(path);
  const current = stats && readBytes(path);
  const [hash, modeNow] = [current && sha256(current), stats && stats.mode & 0o7777];
  // A mode that the user has set since stays. A killed undo may have put back the content and not yet the mode.
  const modeIsOurs = !stats || modeNow === after?.mode || (run.state === "interrupted" && !after);
  const mode = modeIsOurs ? before?.mode : modeNow;
  if (hash === before?.hash && mode === modeNow) return undefined;
  const content = before && oldContent(store, run.id, before.hash);
  const isKnown = hash === before?.hash || hash === after?.hash;
  return { path, current, content, mode, ...(!isKnown && { obstacle: "edited" }) };
}

/** What it takes to put the run's files back. Those that are already back are left out. */
export function planRevert(workspace: Workspace, store: string, run: StoredRun): Reversal[] {
  return run.files.flatMap((file) => reversalOf(workspace, store, run, file) ?? []).reverse();
}

/** Can be killed and run again. A folder that holds anything of the user's stays. */
export function revert(workspace: Workspace, store: string, run: StoredRun, plan: Reversal[]): StoredRun {
  saveRun(store, { ...run, state: "interrupted" });
  try {
    writeAll(plan);
  } catch (error) {
    // If no file has changed, the run is still in effect, and the next one must not take it back.
    unlessBroken(() => planRevert(workspace, store, run).length === plan.length && saveRun(store, run));
    throw error;
  }
  const inReach = (paths: string[]): string[] => paths.filter((path) => unlessBroken(() => isInReach(workspace, path)));
  if (run.state === "interrupted") inReach(run.files.map(({ path }) => path)).forEach(removeDrafts);
  // The operator's folder may itself be new, as may those above it.
  const made = run.folders.filter((folder) => run.files.some(({ path }) => ancestors(path).includes(folder)));
  for (const folder of made.sort((a, b) => b.length - a.length)) removeIfEmpty(folder);
  const undone: StoredRun = { ...run, state: "undone" };
  saveRun(store, undone);
  return undone;
}
