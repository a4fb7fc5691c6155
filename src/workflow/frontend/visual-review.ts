import { openWorkspace } from "../../config/workspace.js";
import type { VisualReviewOptions, VisualReviewResult } from "../../frontend/review/types.js";
import { activeWorkflow } from "../store.js";
import { designBrief } from "./brief.js";

/**
 * Has an isolated agent score the screenshots of the present tree, and renders first if need be. An active workflow
 * gives the brief, and bounds the rounds. A failed review is a result; a reply that cannot be used throws.
 */
export async function reviewFrontend(options: VisualReviewOptions = {}): Promise<VisualReviewResult> {
  const workspace = openWorkspace(options);
  const workflow = activeWorkflow(workspace);
  const job = await import("../../frontend/review/review.js");
  return job.reviewFrontend(workspace, options, workflow && designBrief(workspace, workflow), workflow?.base);
}
