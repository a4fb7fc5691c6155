import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";

/** On a trunk the default base moves with each commit, and would hide the workflow's earlier changes. */
export async function workflowBase(options: WorkspaceOptions): Promise<string | undefined> {
  const { activeWorkflow } = await import("../workflow/store.js");
  return activeWorkflow(openWorkspace(options))?.base;
}
