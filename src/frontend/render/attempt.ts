import type { Browser } from "playwright-core";
import type { Diagnostic } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { portableRelative } from "../../base/paths.js";
import type { Workspace } from "../../config/workspace.js";
import { changeBase } from "../../evidence/change-base.js";
import { pathsChangedSince } from "../../evidence/changed-paths.js";
import { type TreeWatch, treeFiles } from "../../evidence/fingerprint.js";
import { isInGit } from "../../evidence/repository.js";
import { type BrowserTools, findBrowserTools } from "../../preview/browser-tools.js";
import { withBrowser } from "./browser.js";
import { type Captured, type Capturing, capture } from "./capture.js";
import type { App } from "./find-app.js";
import { DEPENDENCIES_REBUILT } from "./frameworks.js";
import { findPages, inApp } from "./pages.js";
import { planRoutes, type RoutePlan } from "./routes.js";
import { gistOf, requireInstalled, withServer } from "./server.js";
import type { RenderReport } from "./types.js";
import { isBreakage, judgeRender } from "./verdict.js";

interface Attempt {
  workspace: Workspace;
  /** Or why there is none. */
  app: App | UserError;
  signal: AbortSignal;
  base?: string;
  asked: string[];
  configured: string[];
  watch: TreeWatch;
  folder: string;
  diagnostics: Diagnostic[];
}

type Outcome = Omit<RenderReport, "id" | "fingerprint" | "startedAt" | "finishedAt">;
type Steady = Captured & Pick<Outcome, "touched">;

/** These errors are results, so that a gate can give their reason. Any other is a refusal, and leaves no evidence. */
const STATUS_OF: Record<string, RenderReport["status"]> = {
  APP_MISSING: "unavailable",
  APP_AMBIGUOUS: "unavailable",
  APP_IGNORED: "unavailable",
  APP_NOT_INSTALLED: "unavailable",
  BROWSER_MISSING: "unavailable",
  BROWSER_FAILED: "unavailable",
  LOOPBACK_UNAVAILABLE: "unavailable",
  APP_BUSY: "unavailable",
  APP_EXITED: "failed",
  APP_SILENT: "failed",
};

async function routesOf({ workspace, base, asked, configured }: Attempt, app: App): Promise<RoutePlan> {
  const files = inApp(workspace, app, await treeFiles(workspace));
  if (files.length === 0) {
    throw new UserError("APP_IGNORED", "git ignores all of the app's folder, so no edit would make its render stale", {
      hint: "For a built site, set frontend.command to one that builds and serves it.",
    });
  }
  const changed = isInGit(workspace) ? await pathsChangedSince(workspace, base ?? (await changeBase(workspace))) : [];
  return planRoutes(findPages(app, files, inApp(workspace, app, changed)), { configured, asked });
}

/**
 * A file that was written but ends with the same bytes may be a generator's, or an edit that was shown and put back.
 * So the pages are captured again, and only a file that is written both times is taken for the server's own.
 */
async function captureSteadily(browser: Browser, capturing: Capturing, watch: TreeWatch): Promise<Steady> {
  // What the server rewrote as it started, no page has shown.
  await watch.touched();
  const first = await capture(browser, capturing);
  const { changed, restored } = await watch.touched();
  if (changed.length > 0 || restored.length === 0) return { ...first, touched: changed };
  const second = await capture(browser, capturing);
  const again = await watch.touched();
  return { ...second, touched: [...again.changed, ...again.restored.filter((path) => !restored.includes(path))] };
}

interface Session {
  app: App;
  tools: BrowserTools;
  routes: string[];
  /** The last that the server printed, once it has ended. It is kept here since a failure needs it too. */
  printed: { text: string };
}

async function serveAndCapture(attempt: Attempt, { app, tools, routes, printed }: Session): Promise<Steady> {
  const { workspace, signal, watch, folder, diagnostics } = attempt;
  const onEnded = (text: string): void => {
    printed.text = text;
  };
  const once = (): Promise<Steady> =>
    withServer({ workspace, app, firstRoute: routes[0] ?? "/", signal, onEnded }, (server) =>
      withBrowser({ tools, env: workspace.env, server, diagnostics }, (browser) =>
        captureSteadily(browser, { workspace, server, routes, folder, axe: tools.axe }, watch),
      ),
    );

  if (app.command) workspace.onProgress?.(`Starting ${app.command}`);
  let captured = await once();
  if (
    captured.problems.some((one) => isBreakage(one) && DEPENDENCIES_REBUILT.test(`${printed.text}\n${one.message}`))
  ) {
    workspace.onProgress?.("Vite may have served an outdated dependency, so it is started again");
    captured = await once();
  }
  // A server may write its caches as it ends.
  return { ...captured, touched: [...new Set([...captured.touched, ...(await watch.touched()).changed])] };
}

function withServerOutput(outcome: Outcome, output: string): Outcome {
  if (!outcome.server || !output || !["failed", "unavailable"].includes(outcome.status)) return outcome;
  return { ...outcome, server: { ...outcome.server, output: gistOf(output) } };
}

export async function attemptRender(attempt: Attempt): Promise<Outcome> {
  const { workspace, app } = attempt;
  const { env, project, settings } = workspace;
  const noPages = { screenshots: [], problems: [], blockedHosts: [], touched: [] };
  // Filled step by step, so that a failure reports all that was learned before it.
  const known: Omit<Outcome, "status" | "reason"> = { routes: [], omittedRoutes: [], dynamicRoutes: [], ...noPages };
  const printed = { text: "" };
  try {
    if (app instanceof UserError) throw app;
    const { name, command } = app;
    known.server = { name, folder: portableRelative(project.repositoryRoot, app.folder) || ".", command };
    const tools = findBrowserTools(env, settings["frontend.browser"]);
    if ("reason" in tools) throw new UserError("BROWSER_MISSING", `Nothing was rendered: ${tools.reason}`, tools);
    requireInstalled(workspace, app);
    const plan = await routesOf(attempt, app);
    const { routes, omittedRoutes, dynamicRoutes } = plan;
    Object.assign(known, { routes, omittedRoutes, dynamicRoutes });
    const captured = await serveAndCapture(attempt, { app, tools, routes, printed });
    return withServerOutput({ ...judgeRender(plan, captured), ...known, ...captured }, printed.text);
  } catch (error) {
    const status = error instanceof UserError && STATUS_OF[error.code];
    if (!status) throw error;
    return withServerOutput({ status, reason: error.message, hint: error.hint, ...known }, printed.text);
  }
}
