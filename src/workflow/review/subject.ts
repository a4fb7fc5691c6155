import { UserError } from "../../base/errors.js";
import { shortCommit } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { gatherer } from "../evidence.js";
import { stepUnderWay } from "../leave-step.js";
import { measureAgain } from "../measure.js";
import { currentStep } from "../steps.js";
import { findWorkflow } from "../store.js";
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
  return {
    workflow,
    fingerprint: await gather("fingerprint"),
    risk: workflow.classification.risk,
    isUnchanged: async () => (await gather("changes")).length === 0,
  };
}

/** Throws unless the workflow is the active one. */
export async function activeSubject(workspace: Workspace, id: string | undefined): Promise<Subject> {
  const workflow = findWorkflow(workspace, id);
  stepUnderWay(workspace, workflow);
  return subjectOf(workspace, workflow);
}

export const WHEN_ROUNDS_ARE_SPENT =
  "There is no override. Go back to a tree that was reviewed, or hand the change and `kitbag workflow review list` to a person, and run `kitbag workflow close`.";

/** Throws if this tree would need a fourth. */
export function availableRound(review: ReviewState, present: Present): Round {
  const round = roundOf(review, present);
  if (round.number <= MAX_ROUNDS) return round;
  throw new UserError("REVIEW_ROUNDS_SPENT", reviewVerdict(review, present).reason, { hint: WHEN_ROUNDS_ARE_SPENT });
}

/** The same, and throws if the round has all its runs: to ask again would be to ask until one is content. */
export function openRound(review: ReviewState, present: Present): Round {
  const round = availableRound(review, present);
  if (round.runs.length < round.requiredRuns) return round;
  const { passed, reason } = reviewVerdict(review, present);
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
    runs: review.runs,
    findings: review.findings,
    roundsLeft: MAX_ROUNDS - roundsUsed(review),
    gate: reviewVerdict(review, subject),
    diagnostics: [...workspace.diagnostics],
  };
}
