import { openWorkspace } from "../config/workspace.js";
import { recordEvent } from "../stats/log.js";
import { reportOf } from "./report.js";
import { whenNoneIsActive } from "./status.js";
import { activeWorkflow, updateWorkflow } from "./store.js";
import type { WorkflowOptions, WorkflowResult } from "./types.js";

/** Ends a workflow without completing it. No gate is judged, and its documents and changes stay. */
export async function closeWorkflow(options: WorkflowOptions = {}): Promise<WorkflowResult> {
  const workspace = openWorkspace(options);
  const workflow = await updateWorkflow(workspace, options.id, (stored) => ({ ...stored, ended: "closed" }));
  const { id } = workflow;
  const recorded = await recordEvent(workspace, { type: "stopped", workflow: id, reason: "closed" });
  const { next, diagnostics } = whenNoneIsActive(workspace);
  return {
    workflow: reportOf(workspace, workflow, "closed"),
    notes: [`Closed workflow ${id}, unfinished; \`kitbag workflow resume ${id}\` opens it again.`],
    next: activeWorkflow(workspace) ? "kitbag workflow status" : next,
    diagnostics: [...diagnostics, ...recorded],
  };
}
