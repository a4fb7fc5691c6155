import { UsageError } from "../../base/errors.js";
import { clearWorkflowStats, workflowStats } from "../../stats/workflow-stats.js";
import type { Handler } from "../command.js";
import { describeStats } from "../describe/stats.js";

export const stats: Handler<{ all?: boolean; clear?: boolean }> = async ({ args: [id], flags, workspace }) => {
  if (!flags.clear) {
    const json = await workflowStats({ ...workspace, id, all: flags.all });
    return { json, text: describeStats(json) };
  }
  if (id !== undefined) {
    throw new UsageError("USAGE", "--clear deletes the stats of every workflow of this worktree, and takes no id", {
      hint: "Leave the id out, if you mean that.",
    });
  }
  return { json: await clearWorkflowStats(workspace), text: ["Cleared this worktree's workflow stats."] };
};
