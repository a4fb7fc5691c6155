import type { Diagnostic } from "../base/diagnostics.js";
import type { Workspace } from "../config/workspace.js";
import { recordEvent } from "../stats/log.js";
import { createTemplate } from "./documents.js";
import { currentStep, documentsOf } from "./steps.js";
import { activeWorkflow, makeActive, saveWorkflow } from "./store.js";
import type { Workflow } from "./stored.js";

/** What follows the saving of a workflow at a new step. A crash before it costs only a template and a figure. */
export async function arrive(workspace: Workspace, workflow: Workflow): Promise<Diagnostic[]> {
  const { id } = workflow;
  const step = currentStep(workflow);
  if (!step) return recordEvent(workspace, { type: "stopped", workflow: id, reason: "completed" });
  return [
    ...documentsOf(step, workflow).flatMap((document) => createTemplate(workspace, id, document)),
    ...(await recordEvent(workspace, { type: "entered", workflow: id, phase: step.phase })),
  ];
}

/** Saves a workflow as the active one, and parks any other. Only within `withWorkflows`. */
export async function activate(
  workspace: Workspace,
  workflow: Workflow,
): Promise<{ notes: string[]; diagnostics: Diagnostic[] }> {
  const parked = activeWorkflow(workspace)?.id;
  // In this order, a crash between the two leaves a parked workflow, and never an active one without its file.
  saveWorkflow(workspace, workflow);
  makeActive(workspace, workflow.id);
  const stopped = parked ? await recordEvent(workspace, { type: "stopped", workflow: parked, reason: "parked" }) : [];
  return {
    notes: parked ? [`Parked workflow ${parked}; \`kitbag workflow resume ${parked}\` brings it back.`] : [],
    diagnostics: [...stopped, ...(await arrive(workspace, workflow))],
  };
}
