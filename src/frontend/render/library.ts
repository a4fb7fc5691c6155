import { openWorkspace } from "../../config/workspace.js";
import type { FrontendRenderOptions, FrontendRenderResult } from "./types.js";

/** Starts the app, captures and measures its pages in a real browser, and keeps the result as evidence. */
export async function renderFrontend(options: FrontendRenderOptions = {}): Promise<FrontendRenderResult> {
  const { renderFrontend: render } = await import("./render.js");
  return render(openWorkspace(options), options);
}
