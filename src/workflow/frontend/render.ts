import { openWorkspace } from "../../config/workspace.js";
import type { FrontendRenderOptions, FrontendRenderResult } from "../../frontend/render/types.js";
import { activeWorkflow } from "../store.js";

/**
 * Starts the app, captures and measures its pages in a real browser, and keeps the result as evidence. The pages that
 * an active workflow has changed come first.
 */
export async function renderFrontend(options: FrontendRenderOptions = {}): Promise<FrontendRenderResult> {
  const workspace = openWorkspace(options);
  const job = await import("../../frontend/render/render.js");
  return job.renderFrontend(workspace, options, activeWorkflow(workspace)?.base);
}
