// The library's doors. Importing kitbag loads neither the rules nor a parser.
import { openWorkspace } from "../../config/workspace.js";
import type { FrontendCheckOptions, FrontendCheckResult } from "./types.js";

/** Findings, and files that cannot be parsed, are in the result. A wrong path or a damaged waivers file throws. */
export async function checkFrontend(options: FrontendCheckOptions = {}): Promise<FrontendCheckResult> {
  return (await import("./check.js")).checkFrontend(openWorkspace(options), options);
}

/** A SARIF 2.1.0 log, in which waived findings are suppressed. */
export async function frontendSarif(result: FrontendCheckResult): Promise<object> {
  return (await import("./sarif.js")).frontendSarif(result);
}
