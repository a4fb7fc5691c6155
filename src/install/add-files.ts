import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../config/workspace.js";
import { packageRequest, trustJudge } from "../library/trust.js";
import { type Clone, discardClone, withClone } from "../packages/clone.js";
import { readProjectPackage } from "../packages/project-packages.js";
import { intactSnapshot } from "../packages/snapshots.js";
import { scratchFolder } from "../packages/store.js";
import type { AddRequest } from "./add-request.js";

/** A pin that nobody has accepted could name any commit in the store, whatever its URL. */
function acceptedFiles(workspace: Workspace, name: string): string | undefined {
  const found = readProjectPackage(workspace, name);
  const isAccepted = found && trustJudge(workspace).judge(packageRequest(found)).accepted;
  return isAccepted && found.pin ? intactSnapshot(workspace, found.pin) : undefined;
}

/** Lends the files that `add` is asked for. Adding a package again needs no network while this machine has them. */
export async function withRequestedFiles<T>(
  workspace: Workspace,
  { name, spec, fetchUrl, commit }: AddRequest,
  global: boolean,
  use: (clone: Clone) => Promise<T>,
): Promise<T> {
  if (!commit) return withClone(workspace, { url: fetchUrl, ref: spec.ref }, use);
  if (global) return withClone(workspace, { url: join(workspace.folders.packages, name), ref: commit }, use);
  const stored = acceptedFiles(workspace, name);
  if (!stored) return withClone(workspace, { url: fetchUrl, ref: commit }, use);

  const copy = { folder: scratchFolder(workspace.folders, "copy"), commit };
  try {
    cpSync(stored, copy.folder, { recursive: true, verbatimSymlinks: true });
    return await use(copy);
  } finally {
    discardClone(copy);
  }
}
