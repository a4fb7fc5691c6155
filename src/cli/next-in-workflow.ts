import { unlessBroken } from "../base/errors.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { describeNext } from "./describe/next.js";
import type { Line } from "./terminal.js";

/** A workflow sends the agent to a command, so a pass says how it goes on. One that cannot be read costs the run nothing. */
export async function nextInWorkflow(options: WorkspaceOptions): Promise<Line[]> {
  const { activeWorkflow } = await import("../workflow/store.js");
  const workspace = openWorkspace(options);
  const workflow = unlessBroken(() => activeWorkflow(workspace));
  if (!workflow) return [];
  const { survey } = await import("../workflow/report.js");
  return describeNext((await survey(workspace, workflow)).next);
}
