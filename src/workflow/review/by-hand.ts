// `list`, `add`, `dispose` and `record`: all that asks no model.
import { UsageError } from "../../base/errors.js";
import { count, oneLine } from "../../base/text.js";
import { openWorkspace, type Workspace } from "../../config/workspace.js";
import { snapshotTree } from "../../evidence/changes.js";
import { recordEvent } from "../../stats/log.js";
import { findWorkflow, updateWorkflow } from "../store.js";
import type { WorkflowOptions } from "../types.js";
import { countRun } from "./count-run.js";
import { fileFindings, findingNamed, LONGEST, pathInRepository, withDisposition } from "./findings.js";
import { DISPOSITIONS, SEVERITIES } from "./state.js";
import { activeSubject, openRound, refuseUnchanged, reportOn, type Subject, subjectOf } from "./subject.js";
import type {
  AddFindingOptions,
  DisposeOptions,
  FiledFinding,
  NewFinding,
  RecordReviewOptions,
  ReviewFinding,
  ReviewReport,
  ReviewResult,
} from "./types.js";

function checkedText(name: string, typed: string, longest: number): string {
  const text = typed.trim();
  if (text !== "" && text.length <= longest) return text;
  throw new UsageError("USAGE", `The ${name} is ${text ? "too long" : "blank"}`, {
    hint: `Give 1 to ${count(longest, "character")}.`,
  });
}

function checkedWord<T extends string>(name: string, word: T, choices: readonly string[]): T {
  if (choices.includes(word)) return word;
  throw new UsageError("USAGE", `"${word}" is not a ${name}`, { hint: `Choose one of ${choices.join(", ")}.` });
}

function checkedFinding({ cwd, project }: Workspace, typed: NewFinding): NewFinding {
  const severity = checkedWord("severity", typed.severity, SEVERITIES);
  const summary = checkedText("summary", typed.summary, LONGEST.summary);
  const { line } = typed;
  if (line !== undefined && (typed.path === undefined || !Number.isSafeInteger(line) || line < 1))
    throw new UsageError("USAGE", "A line is a whole number from 1, and needs a path", { hint: "Give --path too." });
  if (typed.path === undefined) return { severity, summary };
  const path = pathInRepository(project.repositoryRoot, cwd, checkedText("path", typed.path, LONGEST.path));
  if (path) return { severity, summary, path, line };
  throw new UsageError("USAGE", `${typed.path} is not within the repository`, {
    hint: "Correct --path, or leave it out.",
  });
}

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
export async function disposeFindings(options: DisposeOptions): Promise<ReviewReport & { disposed: string[] }> {
  const workspace = openWorkspace(options);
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
  openRound(review, measured);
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
