import { UsageError, UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { openWorkspace } from "../config/workspace.js";
import type { StepDefinition } from "./kinds.js";
import { leaveStep, stepUnderWay } from "./leave-step.js";
import { survey } from "./report.js";
import { stepsOf } from "./steps.js";
import { withWorkflows, workflowToMove } from "./store.js";
import type { Workflow } from "./stored.js";
import type { AdvanceWorkflowOptions, WorkflowResult } from "./types.js";

function refuseOtherStep(workflow: Workflow, step: StepDefinition, from: string): void {
  if (from === step.id) return;
  const ids = stepsOf(workflow).map(({ id }) => id);
  if (ids.includes(from)) {
    throw new UserError("STEP_NOT_REACHED", `The workflow is at ${step.id}, and has not reached ${from}`, {
      hint: "`kitbag workflow status` says what comes next.",
    });
  }
  throw new UsageError("STEP_UNKNOWN", `This workflow has no step "${from}"`, {
    hint: didYouMean(from, ids) ?? `Its steps are ${ids.join(", ")}.`,
  });
}

/** Moves on by one step if this gate and all earlier ones are open. It runs no check and no model. */
export async function advanceWorkflow(options: AdvanceWorkflowOptions = {}): Promise<WorkflowResult> {
  const workspace = openWorkspace(options);
  const from = options.from?.trim().toLowerCase();
  return withWorkflows(workspace, async () => {
    const workflow = workflowToMove(workspace, options.id);
    if (from !== undefined && workflow.progress[from] === "done")
      return { ...(await survey(workspace, workflow)), notes: [`${from} was passed already, so nothing was done.`] };
    const step = stepUnderWay(workspace, workflow);
    if (from !== undefined) refuseOtherStep(workflow, step, from);
    return leaveStep(workspace, workflow, step);
  });
}
