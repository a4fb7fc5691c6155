// The pages that a render must show to count for a change, and does not.
import { UserError } from "../../base/errors.js";
import { tryGit } from "../../base/git.js";
import { parseJsonc } from "../../base/jsonc.js";
import { portableRelative } from "../../base/paths.js";
import { stringsAt } from "../../base/records.js";
import { nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { treeFiles } from "../../evidence/fingerprint.js";
import { openWorktree } from "../../evidence/repository.js";
import type { Change } from "../../evidence/types.js";
import { lookForApp } from "../../frontend/render/find-app.js";
import { findPages, inApp, pagesAt } from "../../frontend/render/pages.js";
import { MOST_ROUTES, planRoutes } from "../../frontend/render/routes.js";

export interface Unseen {
  reason: string;
  hint: string;
}

const AGAIN = "`kitbag frontend render`";

/** Settings that could not be read then chose no routes. */
async function routesAt(workspace: Workspace, base: string, path: string): Promise<string[]> {
  const { ok, stdout } = await tryGit(["cat-file", "blob", `${base}:${path}`], (await openWorktree(workspace)).options);
  try {
    return ok ? stringsAt(parseJsonc(stdout, path), ["frontend", "routes"]).map((route) => route.trim()) : [];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** Each changed page must be among `rendered`, and so must each that the change itself took out of `frontend.routes`. */
export async function unseenPages(
  workspace: Workspace,
  { base, changes, rendered }: { base: string; changes: Change[]; rendered: string[] },
): Promise<Unseen | undefined> {
  const { project, folders } = workspace;
  const app = lookForApp(workspace);
  if (app instanceof UserError) throw app;
  const paths = changes.map(({ path }) => path);
  const pages = findPages(app, inApp(workspace, app, await treeFiles(workspace)), inApp(workspace, app, paths));
  const shown = new Set(rendered.flatMap((route) => pagesAt(route, pages)));
  const missed = pages.changed.filter((page) => !shown.has(page));
  if (missed.length > 0) {
    const reason = `The render leaves out pages that have changed: ${nameSome(missed)}`;
    if (pages.changed.length > MOST_ROUTES) {
      const hint = `A render holds ${MOST_ROUTES}, so split the change. Or the user can give ${project.repositoryRoot} and a reason under frontend.withoutRender in ${folders.settingsFile}.`;
      return { reason, hint };
    }
    if (!missed.some((page) => pages.dynamic.includes(page))) return { reason, hint: `Run ${AGAIN}.` };
    const routes = JSON.stringify([...rendered.slice(0, MOST_ROUTES - 1), "<example>"]);
    const hint = `Name a real path for each that has a parameter, in kitbag.json: {"frontend": {"routes": ${routes}}}. Then run ${AGAIN}.`;
    return { reason, hint };
  }

  const settingsFile = portableRelative(project.repositoryRoot, project.settingsFile);
  if (rendered.length >= MOST_ROUTES || !paths.includes(settingsFile)) return undefined;
  const before = planRoutes(pages, { configured: await routesAt(workspace, base, settingsFile), asked: [] });
  const dropped = before.routes.filter((route) => pagesAt(route, pages).some((page) => !shown.has(page)));
  if (dropped.length === 0) return undefined;
  return {
    reason: `This change narrows frontend.routes, so the render leaves out ${nameSome(dropped)}`,
    hint: `Add them to it, and run ${AGAIN}. To drop a page for good, make that a change of its own.`,
  };
}
