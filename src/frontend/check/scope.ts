import { UsageError, UserError } from "../../base/errors.js";
import type { Workspace } from "../../config/workspace.js";
import { changeBase } from "../../evidence/change-base.js";
import { pathsChangedSince } from "../../evidence/changed-paths.js";
import { emptyTree } from "../../evidence/objects.js";
import { isInGit, openWorktree } from "../../evidence/repository.js";
import { type FrontendFiles, findFrontendFiles } from "./files.js";
import type { FrontendCheckResult, FrontendCheckScope } from "./types.js";

interface FrontendChange {
  base: string;
  paths: Set<string>;
}

export interface Selection extends FrontendFiles {
  scope: FrontendCheckResult["scope"];
  change?: FrontendChange;
}

async function changeSince(workspace: Workspace, ref: string | undefined): Promise<FrontendChange> {
  if (!isInGit(workspace)) {
    throw new UserError("NOT_A_REPOSITORY", "This folder is in no git repository, so kitbag cannot tell what changed", {
      hint: ref === undefined ? "Check every file with --all, or some with --path." : "Leave out --base.",
    });
  }
  // A workflow that began before the first commit has this base, which is no commit.
  const isEmptyTree = ref !== undefined && ref === emptyTree((await openWorktree(workspace)).format);
  const base = isEmptyTree ? ref : await changeBase(workspace, ref);
  return { base, paths: new Set(await pathsChangedSince(workspace, base)) };
}

export async function selectFiles(workspace: Workspace, { all, paths, base }: FrontendCheckScope): Promise<Selection> {
  if (all && paths) throw new UsageError("USAGE", "--all and --path exclude each other", { hint: "Choose one." });
  if (paths?.length === 0) throw new UsageError("USAGE", "No path is given", { hint: "Name a file or a folder." });
  const scope = all ? "all" : paths ? "paths" : "changed";
  const change = scope === "changed" || base !== undefined ? await changeSince(workspace, base) : undefined;
  const only = scope === "changed" ? change?.paths : undefined;
  return { ...(await findFrontendFiles(workspace, { paths, only, withScripts: true })), scope, change };
}
