import { UserError } from "../../base/errors.js";
import { count, nameSome } from "../../base/text.js";
import { openWorkspace } from "../../config/workspace.js";
import { type TreeWatch, watchTree } from "../../evidence/fingerprint.js";
import type { AgentReply } from "../../launch/agent.js";
import { readStrictReply } from "../../launch/strict-reply.js";
import { recordEvent } from "../../stats/log.js";
import { countRun } from "./count-run.js";
import { namesEverySource, sourcesIn } from "./cuts.js";
import { pathInRepository, type Report } from "./findings.js";
import { buildPackage } from "./package.js";
import { REPLY } from "./prompt.js";
import { HOW_TO_RECORD, openReviewer } from "./reviewer.js";
import { activeSubject, refuseReviewed, refuseUnchanged } from "./subject.js";
import type { ReviewCut, ReviewResult, RunReviewOptions } from "./types.js";

function refuseTooLarge(cut: ReviewCut[]): void {
  if (namesEverySource(cut)) return;
  const message = `The change is too large for one reviewer: the package cannot even name the ${count(sourcesIn(cut).length, "source file")} cut from its diff`;
  throw new UserError("REVIEW_TOO_LARGE", message, {
    hint: `Take it through in smaller parts, or have git ignore what is no part of it. Or, to share the files out, ${HOW_TO_RECORD}`,
  });
}

/** A file that was put back may have been read while it differed. */
async function refuseTouched(watch: TreeWatch): Promise<void> {
  const touched = Object.values(await watch.touched()).flat();
  if (touched.length === 0) return;
  const hint = "Run it again once nothing is editing the tree. If a tool writes such files, add them to .gitignore.";
  const message = `The tree changed during the review, so it does not count: ${nameSome(touched)}`;
  throw new UserError("TREE_CHANGED", message, { hint });
}

function reportsIn({ text }: AgentReply, root: string): Report[] {
  return readStrictReply(text, REPLY).findings.map(({ severity, summary, path, line, repeats }) => ({
    severity,
    summary: summary.trim(),
    // An odd place is no reason to lose a review, and it is only ever shown.
    path: path ? (pathInRepository(root, root, path) ?? path) : undefined,
    line: line ?? undefined,
    repeats: repeats ?? undefined,
  }));
}

/**
 * Has a fresh, read-only agent review the present tree, and files what it finds. Whatever throws has used up no round.
 * Other commands can work on the workflow meanwhile.
 */
export async function runReview(options: RunReviewOptions = {}): Promise<ReviewResult> {
  const workspace = openWorkspace(options);
  const measured = await activeSubject(workspace, options.id);
  await refuseUnchanged(measured);
  refuseReviewed(measured);
  const agent = openReviewer(workspace, options.host);
  const { host } = agent;

  const watch = await watchTree(workspace);
  const { prompt, fingerprint, round, cut, diagnostics } = await buildPackage(workspace, measured);
  refuseTooLarge(cut);
  const { repositoryRoot: cwd } = workspace.project;
  const started = Date.now();
  let reply: AgentReply | undefined;
  const record = (outcome: "reviewed" | "failed", findings: number) => {
    const [workflow, durationMs] = [measured.workflow.id, Math.max(0, Date.now() - started)];
    return recordEvent(workspace, { type: "review", workflow, outcome, findings, durationMs, tokens: reply?.tokens });
  };
  options.onStart?.({ host, round });
  try {
    const { timeoutSeconds, signal } = options;
    reply = await agent.ask({ prompt, access: "read", cwd, timeoutSeconds, signal });
    const reports = reportsIn(reply, cwd);
    await refuseTouched(watch);
    const filesCut = sourcesIn(cut).length || undefined;
    const reviewer = { host, model: workspace.settings["agent.models"][host], selfReported: false, filesCut };
    const result = await countRun(workspace, { ...measured, fingerprint }, reviewer, reports);
    result.diagnostics.push(...diagnostics, ...(await record("reviewed", result.filed.length)));
    return result;
  } catch (error) {
    const [unrecorded] = await record("failed", 0);
    if (!(unrecorded && error instanceof UserError)) throw error;
    // A thrown error is the only diagnostic that its command gives.
    const hint = `${error.hint ?? ""} ${unrecorded.message}.`.trim();
    throw new UserError(error.code, error.message, { hint, path: error.path, cause: error });
  }
}
