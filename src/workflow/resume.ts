import { UserError } from "../base/errors.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { activate } from "./arrive.js";
import { survey } from "./report.js";
import { allWorkflows } from "./status.js";
import { activeWorkflow, findWorkflow, refuseEnded, START_COMMAND, stateOf, withWorkflows } from "./store.js";
import type { WorkflowOptions, WorkflowResult } from "./types.js";

function newestParked(workspace: Workspace): string {
  const parked = allWorkflows(workspace).workflows.find(({ state }) => state === "parked");
  if (parked) return parked.id;
  throw new UserError("NO_WORKFLOW", "No workflow is active or parked in this worktree", {
    hint: `Start one with \`${START_COMMAND}\`, or name a closed one from \`kitbag workflow list\`.`,
  });
}

/** Makes a parked or closed workflow the active one. Without `id`, it is the active one, or else the newest parked. */
export async function resumeWorkflow(options: WorkflowOptions = {}): Promise<WorkflowResult> {
  const workspace = openWorkspace(options);
  return withWorkflows(workspace, async () => {
    const stored = findWorkflow(workspace, options.id ?? activeWorkflow(workspace)?.id ?? newestParked(workspace));
    const state = stateOf(workspace, stored);
    if (state === "completed") refuseEnded(stored);
    const workflow = { ...stored, ended: undefined };
    const { notes, diagnostics } =
      state === "active" ? { notes: [], diagnostics: [] } : await activate(workspace, workflow);
    return { ...(await survey(workspace, workflow)), notes, diagnostics: [...workspace.diagnostics, ...diagnostics] };
  });
}
