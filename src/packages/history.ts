import { rmSync } from "node:fs";
import { UserError } from "../base/errors.js";
import { git } from "../base/git.js";
import { shellWord, shortCommit } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { gitOptions, isAncestor } from "./checkout.js";
import type { Clone } from "./clone.js";
import { scratchFolder } from "./store.js";

/** Lends the files of an earlier commit in the clone's history. */
export async function withEarlier<T>(
  workspace: Workspace,
  clone: Clone,
  commit: string,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = scratchFolder(workspace.folders, "earlier");
  try {
    await git(["worktree", "add", "--detach", folder, commit], gitOptions(workspace, clone.folder));
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The clone must hold its history. */
export function descendsFrom(workspace: Workspace, clone: Clone, commit: string): Promise<boolean> {
  return isAncestor(commit, clone.commit, gitOptions(workspace, clone.folder));
}

/** The way on from a history that was rewritten. */
export function rewriteCommand(name: string, global = false): string {
  return `kitbag update ${shellWord(name)}${global ? " --global" : ""} --allow-rewrite`;
}

export function historyRewritten(inUse: { name: string; global: boolean; commit: string }, clone: Clone): UserError {
  const { name, global, commit } = inUse;
  const message = `The history of ${name} was rewritten: upstream ${shortCommit(clone.commit)} does not descend from ${shortCommit(commit)}, which stays in use`;
  return new UserError("NOT_FAST_FORWARD", message, {
    hint: `A force-push or a moved tag does this, and so may a takeover. To see what differs and decide, run \`${rewriteCommand(name, global)}\`.`,
  });
}
