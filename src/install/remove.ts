import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { git } from "../base/git.js";
import { editSettings } from "../config/edit-settings.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { LITTER } from "../ownership/litter.js";
import { FETCHED_REF, gitOptions, resolveCommit, withoutFilters } from "../packages/checkout.js";
import { readPins } from "../packages/lockfile.js";
import { scratchFolder } from "../packages/store.js";
import { editPins } from "../packages/write-pins.js";
import { checkHostFiles } from "../prepare/plan.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import { findPackage } from "./find-package.js";
import { unpinEdit } from "./listing-edits.js";
import { hostsInUse, redeliver } from "./redeliver.js";
import type { RemoveOptions, RemoveResult } from "./types.js";

const FOR_ONE_SKILL =
  "To drop one skill, list the others under packages.<name>.skills in kitbag.json, or for a global package run `kitbag disable <id>`.";

async function holdsUsersWork(workspace: Workspace, folder: string): Promise<boolean> {
  if (lstatIfExists(folder)?.isSymbolicLink()) return false;
  const options = await withoutFilters(gitOptions(workspace, folder));
  if (!(await resolveCommit("HEAD", options))) return true;
  const changes = await git(["status", "--porcelain", "--ignored", "--untracked-files=all"], options);
  // A clone made by hand at a tag has only that tag to show where its commit came from.
  const pinned = (await resolveCommit(FETCHED_REF, options)) ?? "--tags";
  const ownCommits =
    (await git(["rev-list", "-1", "--branches", "--glob=refs/stash*", "--not", "--remotes", "--"], options)) ||
    (await git(["rev-list", "-1", "HEAD", "--not", "--remotes", pinned, "--"], options));
  const isWork = (line: string): boolean => line !== "" && !line.split(/[ /"]/).some((name) => LITTER.has(name));
  return ownCommits !== "" || changes.split("\n").some(isWork);
}

async function removeClone(workspace: Workspace, name: string, force: boolean): Promise<void> {
  const folder = join(workspace.folders.packages, name);
  if (!force && (await holdsUsersWork(workspace, folder))) {
    throw new UserError("PACKAGE_EDITED", `${name} holds files or commits that its origin does not have`, {
      path: folder,
      hint: "Save them elsewhere, or pass --force to delete them too.",
    });
  }
  // Moved out first, so that a run that dies leaves no half of a package in the library.
  const bin = scratchFolder(workspace.folders, "removed");
  renameSync(folder, join(bin, name));
  rmSync(bin, { recursive: true, force: true });
}

function removeFromProject({ project }: Workspace, name: string): void {
  // A damaged lock must stop this before kitbag.json changes.
  readPins(project);
  editSettings(project.settingsFile, [{ at: ["packages", name], value: undefined }]);
  editPins(project, (pins) => pins.delete(name));
}

/** Removes a package and what it delivered. Where both have the name, the project's is meant. */
export async function removePackage(name: string, options: RemoveOptions = {}): Promise<RemoveResult> {
  const workspace = openWorkspace(options);
  const { global } = findPackage(workspace, name, options.global, FOR_ONE_SKILL);
  const target = targetOf(workspace, global);
  if (options.prepare !== false) checkHostFiles(target, hostsInUse(workspace, global));
  await withTargetLock(workspace, target, async () => {
    await (global ? removeClone(workspace, name, options.force === true) : removeFromProject(workspace, name));
    const edits = unpinEdit(openWorkspace({ ...options, global }), global, name);
    if (edits.length > 0) editSettings((global ? workspace.folders : workspace.project).settingsFile, edits);
  });
  const delivery = await redeliver({ ...options, global }, name);
  return { name, global, delivery, diagnostics: (delivery ?? workspace).diagnostics };
}
