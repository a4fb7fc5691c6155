import { rmSync } from "node:fs";
import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { readStored } from "../base/stored-file.js";
import { DAY_MS } from "../base/timers.js";
import { evidenceFolder, type Place } from "../evidence/folders.js";
import { inEveryWorktree } from "../evidence/sweep.js";
import { ACTIVE_FILE, WORKFLOWS } from "../evidence/workflow-files.js";
import { ACTIVE_FORMAT } from "./stored.js";

/** A worktree that is missing may only be on a disk that is not mounted, or in another container. */
const IDLE_MS = 90 * DAY_MS;

function isAbandoned(folder: string): boolean {
  // Every save renames a file within the folder, which renews its time.
  const stats = lstatIfExists(folder);
  if (!stats?.isDirectory() || Date.now() - stats.mtimeMs < IDLE_MS) return false;
  const active = readStored(ACTIVE_FORMAT, join(folder, ACTIVE_FILE));
  return active !== undefined && !lstatIfExists(active.worktree);
}

/** Deletes the long idle workflows of worktrees that no longer exist. What cannot be read stays. */
export function sweepWorkflows(place: Place): void {
  for (const folder of inEveryWorktree(evidenceFolder(place, WORKFLOWS)))
    unlessBroken(() => isAbandoned(folder) && rmSync(folder, { recursive: true, force: true }));
}
