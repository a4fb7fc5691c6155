import { randomUUID } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { UserError } from "../base/errors.js";
import { tryGit } from "../base/git.js";
import type { Workspace } from "../config/workspace.js";
import { isInGit } from "../evidence/repository.js";
import { useInPage } from "./kinds.js";

async function isIgnored(workspace: Workspace, path: string): Promise<boolean> {
  if (!isInGit(workspace)) return false;
  const { env, project } = workspace;
  // Asked in the file's own folder, which may be a submodule's.
  const { ok, reason } = await tryGit(["check-ignore", "--quiet", `./${basename(path)}`], { cwd: dirname(path), env });
  if (ok || !reason) return ok;
  throw new UserError("GIT_FAILED", `git cannot tell what it ignores: ${reason}`, { path: project.repositoryRoot });
}

/** Gives the function that says why a file in or below a page's folder is not served with the page, if it is not. */
export async function pageFileRule(
  workspace: Workspace,
  folder: string,
): Promise<(path: string) => Promise<string | undefined>> {
  // A folder in which git ignores any name at all is a build's output, and a page there is made of ignored files.
  const isOutput =
    (await isIgnored(workspace, join(folder, randomUUID()))) && folder !== workspace.project.repositoryRoot;
  return async (path) => {
    const use = useInPage(path);
    if (!use) return "pages do not use files of this type";
    if (isOutput && use === "part") return undefined;
    if (!(await isIgnored(workspace, path))) return undefined;
    return "git ignores it, so it may hold secrets; to serve it, copy the site to where git does not";
  };
}
