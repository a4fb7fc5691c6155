import { UserError } from "../../base/errors.js";
import { shortCommit } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { filesChangedSince } from "../../evidence/fingerprint.js";
import { gatherer } from "../evidence.js";
import { stepUnderWay } from "../leave-step.js";
import { measureAgain } from "../measure.js";
import { currentStep } from "../steps.js";
import { findWorkflow, stateOf } from "../store.js";
import type { Workflow } from "../stored.js";
import { MAX_ROUNDS, type Present, type Round, roundOf, roundsUsed } from "./rounds.js";
import type { ReviewReport, ReviewState } from "./types.js";
import { reviewVerdict } from "./verdict.js";

/** A workflow with its risk and base as `advance` would measure them now, and the tree that it is judged on. */
export interface Subject extends Present {
  workflow: Workflow;
  isUnchanged(): Promise<boolean>;
}

export async function subjectOf(workspace: Workspace, stored: Workflow): Promise<Subject> {
  const step = currentStep(stored);
  const { workflow, gather } = step
    ? await measureAgain(workspace, stored, step)
    : { workflow: stored, gather: gatherer(workspace, stored) };
  const present = { fingerprint: await gather("fingerprint"), risk: workflow.classification.risk };
  const lastRound = workflow.review.runs.find(({ round }) => round === MAX_ROUNDS);
  const isSpent = lastRound && roundOf(workflow.review, present).number > MAX_ROUNDS;
  return {
    ...present,
    workflow,
    edited: isSpent ? await filesChangedSince(workspace, lastRound.fingerprint) : undefined,
    isUnchanged: async () => (await gather("changes")).length === 0,
  };
}

/** Throws unless the workflow is the active one. */
export async function activeSubject(workspace: Workspace, id: string | undefined): Promise<Subject> {
  const workflow = findWorkflow(workspace, id);
  stepUnderWay(workspace, workflow);
  return subjectOf(workspace, workflow);
}

export function whenRoundsAreSpent(id: string): string {
  return `There is no override. Take back the edits since the last round, or run \`kitbag workflow close\`, which keeps the change, and give a person \`kitbag workflow review list ${id}\`.`;
}

/** Throws if this tree would need a fourth. */
export function availableRound(review: ReviewState, subject: Subject): Round {
  const round = roundOf(review, subject);
  if (round.number <= MAX_ROUNDS) return round;
  const hint = whenRoundsAreSpent(subject.workflow.id);
  throw new UserError("REVIEW_ROUNDS_SPENT", reviewVerdict(review, subject).reason, { hint });
}

/** Throws unless this tree needs a run: to ask again would be to ask until one is content. */
export function refuseReviewed(subject: Subject): void {
  const { review } = subject.workflow;
  const round = availableRound(review, subject);
  if (round.runs.length < round.requiredRuns) return;
  const { passed, reason } = reviewVerdict(review, subject);
  throw new UserError("REVIEW_DONE", `This tree has been reviewed already, in round ${round.number}`, {
    hint: passed ? "Run `kitbag workflow advance`." : `${reason}. See \`kitbag workflow review list\`.`,
  });
}

export async function refuseUnchanged({ workflow, isUnchanged }: Subject): Promise<void> {
  if (!(await isUnchanged())) return;
  throw new UserError(
    "NOTHING_CHANGED",
    `Nothing has changed since ${shortCommit(workflow.base)}, so there is nothing to review`,
    {
      hint: "Make the change first. For one that is merged already, start a workflow with --base <the commit before it>.",
    },
  );
}

export function reportOn(workspace: Workspace, subject: Subject, review: ReviewState): ReviewReport {
  return {
    workflow: subject.workflow.id,
    state: stateOf(workspace, subject.workflow),
    runs: review.runs,
    findings: review.findings,
    roundsLeft: MAX_ROUNDS - roundsUsed(review),
    gate: reviewVerdict(review, subject),
    diagnostics: [...workspace.diagnostics],
  };
}
