import { type Diagnostic, errorDiagnostic, warning } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import type { Workspace } from "../../config/workspace.js";
import { openAgent } from "../../launch/agent.js";
import { renderEvidence } from "../render/evidence.js";
import type { RenderReport } from "../render/types.js";
import { type DesignBrief, readBrandGuide, readBriefFile, refuseLongBrief } from "./brief.js";
import { VISUAL_CODES } from "./codes.js";
import { ROUNDS_SPENT, visualEvidence } from "./evidence.js";
import { standingOf } from "./standing.js";
import { readReviews, reviewsFolder, saveReview } from "./store.js";
import { subjectOf } from "./subject.js";
import type { VisualReview, VisualReviewOptions, VisualReviewResult } from "./types.js";

/** What a program can measure is mended first, since it costs no round. */
async function passingRender(workspace: Workspace, options: VisualReviewOptions, base?: string): Promise<RenderReport> {
  const latest = await renderEvidence(workspace);
  if (latest.passed && latest.report) return latest.report;
  options.onEvent?.({ type: "rendering", reason: latest.reason });
  const { renderFrontend } = await import("../render/render.js");
  const { confirm, confirmTrust, signal } = options;
  const report = await renderFrontend(workspace, { confirm, confirmTrust, signal }, base);
  if (report.status === "passed") return report;
  throw new UserError("RENDER_NOT_PASSED", `No reviewer was asked, since the render did not pass. ${report.reason}`, {
    hint: report.problems.length > 0 ? "Run `kitbag frontend render` to see each problem, and mend them." : report.hint,
  });
}

/**
 * Gives the verdict on the present tree, and asks a model only if none stands. Whatever throws has used up no round.
 * `ofWorkflow` is the active workflow's brief, which the caller knows and this does not.
 */
export async function reviewFrontend(
  workspace: Workspace,
  options: VisualReviewOptions = {},
  ofWorkflow?: DesignBrief,
  base?: string,
): Promise<VisualReviewResult> {
  const diagnostics: Diagnostic[] = [...workspace.diagnostics];
  const brief = ofWorkflow ?? (options.brief === undefined ? undefined : readBriefFile(workspace, options.brief));
  if (ofWorkflow && options.brief !== undefined) {
    const hint = "Put what the reviewer should know into the workflow's design.md.";
    diagnostics.push(
      warning("BRIEF_IGNORED", `${options.brief} is not read: the brief is ${ofWorkflow.source}`, { hint }),
    );
  }
  if (brief) refuseLongBrief(brief);
  const agent = openAgent(workspace, { host: options.host });
  // A folder that cannot be made is better found out now than after the model has replied.
  reviewsFolder(workspace);
  const report = await passingRender(workspace, options, base);
  const { fingerprint, routes, contactSheet } = report;
  const brandGuide = readBrandGuide(workspace, diagnostics);
  const subject = subjectOf(report, brief, brandGuide);

  const standing = standingOf(readReviews(workspace), subject, brief?.workflow);
  if (standing.is === "spent") throw new UserError(VISUAL_CODES["rounds-spent"], ROUNDS_SPENT.reason, ROUNDS_SPENT);
  let review: VisualReview;
  if (standing.is === "open") {
    const [{ host }, { round }] = [agent, standing];
    options.onEvent?.({ type: "asking", host, screenshots: report.screenshots.length, round });
    const { askReviewer } = await import("./ask.js");
    const judgement = await askReviewer(workspace, agent, { report, brief, brandGuide }, options, diagnostics);
    const reviewer = { host, model: workspace.settings["agent.models"][host], at: new Date().toISOString() };
    const context = { fingerprint, routes, brief: brief?.source, workflow: brief?.workflow, round };
    review = { ...judgement, ...context, ...reviewer, carriedOver: false };
  } else if (standing.is === "carries") review = { ...standing.by.review, fingerprint, carriedOver: true };
  else review = standing.by.review;
  // Also if the tree has changed meanwhile: an edit must not be a way to throw a verdict away.
  if (standing.is === "open" || standing.is === "carries") saveReview(workspace, { review, subject });

  const evidence = await visualEvidence(workspace, { brief });
  const { status, reason, hint } = evidence;
  if (status !== "passed") diagnostics.push(errorDiagnostic(VISUAL_CODES[status], reason, { hint }));
  // A failure that was stored meanwhile overrules this review.
  const decisive = (status !== "stale" && evidence.review) || review;
  return { ...evidence, review: decisive, asked: standing.is === "open", contactSheet, diagnostics };
}
