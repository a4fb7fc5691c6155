import { join } from "node:path";
import { lstatIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import type { Workspace } from "../config/workspace.js";
import { readableStates, writableState } from "../config/writable-state.js";

const WORKTREES = "worktrees";

export type Place = Pick<Workspace, "env" | "folders" | "project">;

export function worktreeKey({ project }: Place): string {
  return sha256(project.repositoryRoot).slice(0, 16);
}

/** False proves that no worktree has any, without the slow hash that names their folders. */
export function mayHaveEvidence(place: Place): boolean {
  return readableStates(place, WORKTREES).some(lstatIfExists);
}

function inState(place: Place, name: string): string {
  return join(WORKTREES, worktreeKey(place), name);
}

/** Makes and gives the folder to write this worktree's `name` in. It lies outside the repository, so no clone ships it. */
export function evidenceFolder(place: Place, name: string): string {
  return writableState(place, inState(place, name));
}

/**
 * Wherever `evidenceFolder` may have put `name`, inside a sandbox or outside it. Any of them may be missing, and any may
 * hold the newest record. Nothing is made.
 */
export function evidenceFolders(place: Place, name: string): string[] {
  return readableStates(place, inState(place, name));
}
