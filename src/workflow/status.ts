// `status` and `list`. Neither writes or waits for the lock.
import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { compareText } from "../base/text.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { summaryOf, survey } from "./report.js";
import { findWorkflow, latestWorkflow, readWorkflow, START_COMMAND, stateOf, workflowIds } from "./store.js";
import type { WorkflowList, WorkflowOptions, WorkflowResult } from "./types.js";

/** A damaged workflow is named, and costs no other its line. */
export function allWorkflows(workspace: Workspace): WorkflowList {
  const diagnostics: Diagnostic[] = [];
  const stored = workflowIds(workspace).flatMap((id) => {
    try {
      return readWorkflow(workspace, id) ?? [];
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
      return [];
    }
  });
  const workflows = stored.map((workflow) => summaryOf(workflow, stateOf(workspace, workflow)));
  workflows.sort((a, b) => compareText(b.startedAt, a.startedAt));
  return { workflows, diagnostics: [...workspace.diagnostics, ...diagnostics] };
}

/** This worktree's workflows. */
export async function listWorkflows(options: WorkspaceOptions = {}): Promise<WorkflowList> {
  return allWorkflows(openWorkspace(options));
}

/** With no workflow active, the way on is to one that is parked, or else to a new one. */
export function whenNoneIsActive(workspace: Workspace): Pick<WorkflowResult, "next" | "diagnostics"> {
  const { workflows, diagnostics } = allWorkflows(workspace);
  const parked = workflows.find(({ state }) => state === "parked");
  return {
    next: parked ? `kitbag workflow resume ${parked.id}` : START_COMMAND,
    diagnostics: diagnostics.map(asWarning),
  };
}

/** Where a workflow stands, with its gates judged on the present tree. Having none is no failure. */
export async function workflowStatus(options: WorkflowOptions = {}): Promise<WorkflowResult> {
  const workspace = openWorkspace(options);
  const workflow = options.id === undefined ? latestWorkflow(workspace) : findWorkflow(workspace, options.id);
  if (workflow && (options.id !== undefined || !workflow.ended)) return survey(workspace, workflow);
  const last = workflow ? [`The last one, ${workflow.id}, is ${workflow.ended}.`] : [];
  return {
    workflow: null,
    notes: ["No workflow is active in this worktree.", ...last],
    ...whenNoneIsActive(workspace),
  };
}
