import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { UsageError, UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { recordEvent } from "../stats/log.js";
import { arrive } from "./arrive.js";
import { judgeUpTo, refusalsIn } from "./judge.js";
import type { StepDefinition } from "./kinds.js";
import { measureAgain } from "./measure.js";
import { survey } from "./report.js";
import { currentStep, stepsOf, stepsUpTo, withProgress } from "./steps.js";
import { findWorkflow, latestWorkflow, refuseEnded, saveWorkflow, standingOf, withWorkflows } from "./store.js";
import type { Workflow } from "./stored.js";
import type { AdvanceWorkflowOptions, WorkflowGate, WorkflowResult } from "./types.js";

/** Throws unless the workflow is the active one. */
export function stepUnderWay(workspace: Workspace, workflow: Workflow): StepDefinition {
  refuseEnded(workflow);
  const step = currentStep(workflow);
  if (step && standingOf(workspace, workflow) === "active") return step;
  throw new UserError("WORKFLOW_PARKED", `Workflow ${workflow.id} is parked`, {
    hint: `\`kitbag workflow resume ${workflow.id}\` brings it back.`,
  });
}

/** An error for each reason, and one event for the earliest step that refuses. */
export async function refuse(workspace: Workspace, workflow: Workflow, gates: WorkflowGate[]): Promise<Diagnostic[]> {
  const refusals = refusalsIn(gates);
  const phase = workflow.kind.steps.find(({ id }) => id === refusals[0]?.step)?.phase;
  return [
    ...refusals.map(({ code, step, reason, hint }) => errorDiagnostic(code, `${step}: ${reason}`, { hint })),
    ...(phase ? await recordEvent(workspace, { type: "refused", workflow: workflow.id, phase }) : []),
  ];
}

/** Measures, judges and saves. What was measured is kept even when a gate refuses. Only within `withWorkflows`. */
export async function leaveStep(workspace: Workspace, stored: Workflow, step: StepDefinition): Promise<WorkflowResult> {
  const { workflow: measured, notes, gather } = await measureAgain(workspace, stored, step);
  const gates = await judgeUpTo(measured, step, gather);
  const isOpen = gates.every(({ passed }) => passed);
  const moved = isOpen ? withProgress(measured, stepsUpTo(measured, step), "done") : measured;
  const now = currentStep(moved);
  const workflow: Workflow = now ? moved : { ...moved, ended: "completed" };
  saveWorkflow(workspace, workflow);

  const diagnostics = [
    ...workspace.diagnostics,
    ...(await refuse(workspace, workflow, gates)),
    ...(now === step ? [] : await arrive(workspace, workflow)),
  ];
  if (isOpen) notes.push(`Passed ${step.id}.`);
  // A new template is a change to the tree, so what was gathered before it is out of date.
  return { ...(await survey(workspace, workflow, now?.document ? undefined : gather)), notes, diagnostics };
}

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
  const { id, from } = options;
  return withWorkflows(workspace, async () => {
    // The repeat of the last advance finds its workflow completed, and so no longer active.
    const latest = id === undefined ? latestWorkflow(workspace) : undefined;
    const workflow = latest ?? findWorkflow(workspace, id);
    if (from !== undefined && workflow.progress[from] === "done") {
      const notes = [`${from} was passed already, so nothing was done.`];
      return { ...(await survey(workspace, workflow)), notes, diagnostics: workspace.diagnostics };
    }
    const step = stepUnderWay(workspace, workflow);
    if (from !== undefined) refuseOtherStep(workflow, step, from);
    return leaveStep(workspace, workflow, step);
  });
}
