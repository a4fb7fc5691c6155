import { join } from "node:path";
import { statIfExists } from "../base/files.js";
import { tryGit } from "../base/git.js";
import type { Workspace } from "../config/workspace.js";
import type { ResolvedLibrary } from "./resolve.js";
import { allDiagnostics } from "./scan.js";
import { REPOSITORY_FOLDERS } from "./sources.js";
import { recordTrust } from "./trust.js";
import type { ConfirmTrust } from "./trust-request.js";
import { readTrustRecord } from "./trust-store.js";

/** Asks about whatever is not yet accepted, if there is someone to ask. True when that changed the library. */
export async function askForTrust({ workspace, requests }: ResolvedLibrary, confirm?: ConfirmTrust): Promise<boolean> {
  if (requests.every(({ accepted }) => accepted)) return false;
  if (!(await confirm?.(workspace.project.repositoryRoot, requests))) return false;
  await recordTrust(workspace, requests, { repository: true });
  return true;
}

/** The library sees only the folders above the working directory, but trust would cover the whole repository. */
async function hasSkillsElsewhere({ project, env }: Workspace): Promise<boolean> {
  if (!statIfExists(join(project.repositoryRoot, ".git"))) return false;
  const patterns = REPOSITORY_FOLDERS.flatMap((folder) => [`*/${folder}`, `*/${folder}/*`]);
  const { ok, stdout } = await tryGit(["ls-files", "--", ...patterns], { cwd: project.repositoryRoot, env });
  return !ok || stdout !== "";
}

/** A repository with nothing of its own has nothing to distrust, unless the operator has said otherwise. */
export async function trustIfEmpty({ workspace, requests, scans }: ResolvedLibrary): Promise<void> {
  const hasUnreadParts = scans.some((scan) => scan.source.layer === "repository" && allDiagnostics(scan).length > 0);
  if (requests.length > 0 || hasUnreadParts || readTrustRecord(workspace).trusted !== undefined) return;
  if (!(await hasSkillsElsewhere(workspace))) await recordTrust(workspace, [], { repository: true });
}
