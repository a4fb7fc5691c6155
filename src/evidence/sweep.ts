import { basename, dirname, join } from "node:path";
import { sweep } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { DAY_MS } from "../base/timers.js";

/**
 * Deletes idle files with that ending from an `evidenceFolder` and from its like in every other worktree, since one
 * that was removed never tidies its own. Only for files that no verdict reads. Gives up quietly.
 */
export function sweepWorktrees(folder: string, ending: string, idleDays: number): void {
  const worktrees = dirname(dirname(folder));
  for (const { name } of unlessBroken(() => listFolder(worktrees)) ?? []) {
    unlessBroken(() =>
      sweep(join(worktrees, name, basename(folder)), idleDays * DAY_MS, (file) => file.endsWith(ending)),
    );
  }
}
