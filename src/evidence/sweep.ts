import { basename, dirname, join } from "node:path";
import { sweep } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { DAY_MS } from "../base/timers.js";

/** An `evidenceFolder` and its like in every other worktree, since one that was removed never tidies its own. */
export function inEveryWorktree(folder: string): string[] {
  const worktrees = dirname(dirname(folder));
  return (unlessBroken(() => listFolder(worktrees)) ?? []).map(({ name }) => join(worktrees, name, basename(folder)));
}

/** Deletes idle files with that ending. Only for files that no verdict reads. Gives up quietly. */
export function sweepWorktrees(folder: string, ending: string, idleDays: number): void {
  for (const each of inEveryWorktree(folder))
    unlessBroken(() => sweep(each, idleDays * DAY_MS, (file) => file.endsWith(ending)));
}
