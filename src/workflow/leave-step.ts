import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import { recordEvent } from "../stats/log.js";
import { arrive } from "./arrive.js";
import { WAIVED } from "./gate.js";
import { judgeUpTo, onePerReason, refusalsIn } from "./judge.js";
import type { StepDefinition } from "./kinds.js";
import { measureAgain } from "./measure.js";
import { survey } from "./report.js";
import { currentStep, documentsOf, stepsUpTo, withProgress } from "./steps.js";
import { refuseEnded, saveWorkflow, stateOf } from "./store.js";
import type { Workflow } from "./stored.js";
import type { WorkflowGate, WorkflowResult } from "./types.js";

/** Throws unless the workflow is the active one. */
export function stepUnderWay(workspace: Workspace, workflow: Workflow): StepDefinition {
  refuseEnded(workflow);
  const step = currentStep(workflow);
  if (step && stateOf(workspace, workflow) === "active") return step;
  throw new UserError("WORKFLOW_PARKED", `Workflow ${workflow.id} is parked`, {
    hint: `\`kitbag workflow resume ${workflow.id}\` brings it back.`,
  });
}

/** An error for each reason, and one event for the earliest step that refuses. */
export async function recordRefusal(
  workspace: Workspace,
  workflow: Workflow,
  gates: WorkflowGate[],
): Promise<Diagnostic[]> {
  const refusals = refusalsIn(gates);
  const phase = workflow.kind.steps.find(({ id }) => id === refusals[0]?.step)?.phase;
  return [
    ...refusals.map(({ code, step, reason, hint }) => errorDiagnostic(code, `${step}: ${reason}`, { hint })),
    ...(phase ? await recordEvent(workspace, { type: "refused", workflow: workflow.id, phase }) : []),
  ];
}

/** So that no work passes on the operator's word alone without their seeing it. */
function waivers(gates: WorkflowGate[]): Diagnostic[] {
  return onePerReason(gates.filter(({ code }) => code === WAIVED)).map(({ reason }) => warning("GATE_WAIVED", reason));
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
    ...waivers(gates),
    ...(await recordRefusal(workspace, workflow, gates)),
    ...(now === step ? [] : await arrive(workspace, workflow)),
  ];
  if (isOpen) notes.push(`Passed ${step.id}.`);
  // A new template is a change to the tree, so what was gathered before it is out of date.
  const hasTemplate = now && documentsOf(now, workflow).length > 0;
  return { ...(await survey(workspace, workflow, hasTemplate ? undefined : gather)), notes, diagnostics };
}
