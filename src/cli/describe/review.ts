import { count, oneLine } from "../../base/text.js";
import { placeOf, rankOf } from "../../workflow/review/findings.js";
import { MAX_ROUNDS } from "../../workflow/review/rounds.js";
import { whenRoundsAreSpent } from "../../workflow/review/subject.js";
import type {
  FiledFinding,
  ReviewFinding,
  ReviewReport,
  ReviewResult,
  ReviewRun,
} from "../../workflow/review/types.js";
import { reviewerOf } from "../../workflow/review/verdict.js";
import type { Line } from "../terminal.js";
import { describeNext } from "./next.js";

const DISPOSE = "kitbag workflow review dispose";
const LAST_ROUND = "No round is left, so complete the workflow before any further edit or rebase.";
const OUTCOMES = { new: "", reopened: " again", known: ", filed before" };

/** A model's text stays on its one indented line, so that it cannot pass for kitbag's. */
export function describeFinding(finding: ReviewFinding & Partial<FiledFinding>): Line[] {
  const { id, severity, summary, restated, disposition, reason, outcome = "new" } = finding;
  const facts = [severity, disposition + OUTCOMES[outcome], placeOf(finding)].join("  ").trimEnd();
  return [
    [{ colour: disposition === "open" ? "bold" : "dim", text: id }, `  ${facts}`],
    [`  ${oneLine(summary)}`],
    ...(restated ? [[`  Reported again as: ${oneLine(restated)}`]] : []),
    ...(reason ? [[`  Reason: ${oneLine(reason)}`]] : []),
  ];
}

function describeFindings(findings: ReviewFinding[]): Line[] {
  const isOpen = ({ disposition }: ReviewFinding): number => Number(disposition === "open");
  const ordered = findings.toSorted((a, b) => isOpen(b) - isOpen(a) || rankOf(b) - rankOf(a));
  return findings.length > 0 ? ["", ...ordered.flatMap(describeFinding)] : [];
}

function describeRun(run: ReviewRun): string {
  const found = run.findings.length > 0 ? count(run.findings.length, "finding") : "no findings";
  return `Round ${run.round} of ${MAX_ROUNDS}, by ${reviewerOf(run)}: ${found}.`;
}

function nextStep({ workflow, gate, roundsLeft, findings }: ReviewReport, next: string): Line[] {
  if (gate.passed) return [...(roundsLeft > 0 ? [] : [LAST_ROUND]), ...describeNext(next)];
  if (gate.code === "REVIEW_ROUNDS_SPENT") return [whenRoundsAreSpent(workflow)];
  if (gate.code === "REVIEW_MISSING" || gate.code === "REVIEW_STALE") return describeNext(next);
  const id = findings.find(({ disposition }) => disposition === "open")?.id ?? "<finding>";
  const answer = `${DISPOSE} ${id} --as dismissed|residual --reason "<why>"`;
  if (roundsLeft > 0) return [`Fix it, then: ${DISPOSE} ${id} --as fixed`, `Or else:      ${answer}`];
  return [
    "No round is left to review a fix. Show the findings to a person, who can end this with `kitbag workflow close`,",
    `or answer each on the tree as it is: ${answer}`,
  ];
}

/** `next` is the whole workflow's command: a round spent on a tree whose checks fail is a round lost. */
export function describeGate(report: ReviewReport, next: string): Line[] {
  // The present tree is by now some other task's.
  if (report.state !== "active") return [`Workflow ${report.workflow} is ${report.state}.`];
  return [`${report.gate.reason}.`, ...nextStep(report, next)];
}

export function describeRound(result: ReviewResult, next: string): Line[] {
  const { run, filed, findings } = result;
  const stillOpen = findings.filter(({ id, disposition }) => disposition === "open" && !run.findings.includes(id));
  return [describeRun(run), ...describeFindings([...filed, ...stillOpen]), "", ...describeGate(result, next)];
}

export function describeReview(report: ReviewReport, next: string): Line[] {
  const lines = [
    ...report.runs.map(describeRun),
    ...describeFindings(report.findings),
    "",
    ...describeGate(report, next),
  ];
  return lines[0] === "" ? lines.slice(1) : lines;
}
