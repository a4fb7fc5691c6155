import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Diagnostic } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { writeAtomically } from "../../base/write.js";
import type { Workspace } from "../../config/workspace.js";
import { watchTree } from "../../evidence/fingerprint.js";
import { openInBrowser } from "../../preview/open-in-browser.js";
import { recordEvent } from "../../stats/log.js";
import { attemptRender } from "./attempt.js";
import { contactSheet } from "./contact-sheet.js";
import { lookForApp } from "./find-app.js";
import { requirePermission } from "./permission.js";
import { namedRoutes } from "./routes.js";
import { discardRender, hashOfSettings, newRenderFolder, saveRender } from "./store.js";
import type { FrontendRenderOptions, FrontendRenderResult, RenderReport } from "./types.js";
import { diagnosticsOf } from "./verdict.js";

/**
 * Starts the app, captures and measures its pages, ends all that it started, and stores the result as evidence.
 * It throws, and stores nothing, if the server may not run or the signal aborts. The pages that have changed since
 * `base`, by default where the branch left its trunk, come first.
 */
export async function renderFrontend(
  workspace: Workspace,
  options: FrontendRenderOptions = {},
  base?: string,
): Promise<FrontendRenderResult> {
  const { signal = new AbortController().signal } = options;
  const asked = namedRoutes(options.routes ?? []);
  const configured = namedRoutes(workspace.settings["frontend.routes"]);
  const app = lookForApp(workspace);
  await requirePermission(workspace, app, options);
  const diagnostics: Diagnostic[] = [...workspace.diagnostics];
  const [watch, startedAt, folder] = [await watchTree(workspace), new Date(), newRenderFolder(workspace)];
  let report: RenderReport;
  try {
    const outcome = await attemptRender({
      workspace,
      app,
      signal,
      base,
      asked,
      configured,
      watch,
      folder,
      diagnostics,
    });
    signal.throwIfAborted();
    const times = { startedAt: startedAt.toISOString(), finishedAt: new Date().toISOString() };
    report = { id: basename(folder), ...outcome, fingerprint: watch.fingerprint, ...times };
    if (report.screenshots.length > 0) {
      report.contactSheet = join(folder, "index.html");
      writeAtomically(report.contactSheet, contactSheet(basename(workspace.project.root), report), { durable: false });
    }
    saveRender(folder, { report, settingsHash: hashOfSettings(workspace) });
  } catch (error) {
    discardRender(folder);
    throw signal.aborted ? new UserError("RENDER_INTERRUPTED", "The render was interrupted", { cause: error }) : error;
  }

  const passed = report.status === "passed" || report.status === "partial";
  const durationMs = Date.now() - startedAt.getTime();
  diagnostics.push(...(await recordEvent(workspace, { type: "frontend", job: "render", passed, durationMs })));
  if (options.open && report.contactSheet)
    diagnostics.push(...(await openInBrowser(pathToFileURL(report.contactSheet).href, workspace.env)));
  return { ...report, diagnostics: [...diagnostics, ...diagnosticsOf(report, asked.length + configured.length > 0)] };
}
