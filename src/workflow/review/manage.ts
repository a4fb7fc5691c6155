// `package`, `list`, `add`, `dispose` and `record`: all that asks no model.
import { UsageError } from "../../base/errors.js";
import { oneLine } from "../../base/text.js";
import { openWorkspace, type Workspace } from "../../config/workspace.js";
import { snapshotTree } from "../../evidence/changes.js";
import { recordEvent } from "../../stats/log.js";
import { findWorkflow, updateWorkflow } from "../store.js";
import type { WorkflowOptions } from "../types.js";
import { checkedFinding, checkedText, checkedWord } from "./check-input.js";
import { countRun } from "./count-run.js";
import { fileFindings, findingNamed, LONGEST, withDisposition } from "./findings.js";
import { buildPackage } from "./package.js";
import { DISPOSITIONS } from "./state.js";
import { activeSubject, refuseReviewed, refuseUnchanged, reportOn, type Subject, subjectOf } from "./subject.js";
import type {
  AddFindingOptions,
  DisposeFindingsOptions,
  FiledFinding,
  RecordReviewOptions,
  ReviewFinding,
  ReviewPackage,
  ReviewReport,
  ReviewResult,
} from "./types.js";

async function changeFindings(
  workspace: Workspace,
  subject: Subject,
  change: (findings: ReviewFinding[]) => ReviewFinding[],
): Promise<ReviewReport> {
  const { review } = await updateWorkflow(workspace, subject.workflow.id, (stored) => ({
    ...stored,
    review: { ...stored.review, findings: change(stored.review.findings) },
  }));
  return reportOn(workspace, subject, review);
}

/** What `runReview` would give its reviewer. It asks no model, and uses up no round. */
export async function buildReviewPackage(options: WorkflowOptions = {}): Promise<ReviewPackage> {
  const workspace = openWorkspace(options);
  const subject = await activeSubject(workspace, options.id);
  await refuseUnchanged(subject);
  const built = await buildPackage(workspace, subject);
  return { ...built, diagnostics: [...workspace.diagnostics, ...built.diagnostics] };
}

/** A workflow's runs and findings, and its review gate on the present tree. A closed gate is no failure. */
export async function listFindings(options: WorkflowOptions = {}): Promise<ReviewReport> {
  const workspace = openWorkspace(options);
  const subject = await subjectOf(workspace, findWorkflow(workspace, options.id));
  return reportOn(workspace, subject, subject.workflow.review);
}

/** Files a finding against the present tree. It is no run, and uses up no round. */
export async function addFinding(options: AddFindingOptions): Promise<ReviewReport & { filed: FiledFinding[] }> {
  const workspace = openWorkspace(options);
  const finding = checkedFinding(workspace, options);
  const subject = await activeSubject(workspace, options.id);
  let filed: FiledFinding[] = [];
  const report = await changeFindings(workspace, subject, (findings) => {
    const filing = fileFindings(findings, [finding], subject.fingerprint);
    filed = filing.filed;
    return filing.findings;
  });
  return { ...report, filed };
}

/** Changes all of the named findings, or none. */
export async function disposeFindings(options: DisposeFindingsOptions): Promise<ReviewReport & { disposed: string[] }> {
  const workspace = openWorkspace(options);
  if (options.findings.length === 0)
    throw new UsageError("USAGE", "No finding is named", { hint: "Give its id, such as F1." });
  const disposition = checkedWord("disposition", options.disposition, DISPOSITIONS);
  const reason = options.reason?.trim() ? checkedText("reason", options.reason, LONGEST.summary) : undefined;
  const subject = await activeSubject(workspace, options.id);
  const disposed = [...new Set(options.findings.map((id) => findingNamed(subject.workflow.review.findings, id).id))];
  const report = await changeFindings(workspace, subject, (findings) =>
    findings.map((one) =>
      disposed.includes(one.id) ? withDisposition(one, { disposition, reason }, subject.fingerprint) : one,
    ),
  );
  return { ...report, disposed };
}

/** Counts a review of the present tree that kitbag did not see, under the limits of one that it runs. */
export async function recordReview(options: RecordReviewOptions): Promise<ReviewResult> {
  const workspace = openWorkspace(options);
  const model = oneLine(checkedText("model's name", options.model, LONGEST.model));
  const measured = await activeSubject(workspace, options.id);
  const { id: workflow, review } = measured.workflow;
  await refuseUnchanged(measured);
  refuseReviewed(measured);
  const reports = (options.findings ?? []).map((typed) => {
    const { id, severity, summary, path, line } = findingNamed(review.findings, typed);
    return { repeats: id, severity, summary, path, line };
  });
  const subject = { ...measured, fingerprint: await snapshotTree(workspace) };
  const result = await countRun(workspace, subject, { model, selfReported: true }, reports);
  const event = { workflow, outcome: "self-reported", findings: result.filed.length, durationMs: 0 } as const;
  result.diagnostics.push(...(await recordEvent(workspace, { type: "review", ...event })));
  return result;
}
