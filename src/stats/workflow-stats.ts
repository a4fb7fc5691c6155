import type { Diagnostic } from "../base/diagnostics.js";
import { UsageError, UserError, unlessBroken } from "../base/errors.js";
import { nameSome } from "../base/text.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { idStarting } from "../evidence/workflow-files.js";
import { readRequests } from "../transcripts/usage.js";
import { deleteEvents, KEPT, readEvents, recordEvent } from "./log.js";
import { type Stay, timelineOf } from "./stays.js";
import { summarise } from "./summary.js";
import type { WorkflowStats, WorkflowStatsOptions } from "./types.js";

function workflowNamed(id: string, stays: Stay[]): string {
  const recorded = [...new Set(stays.map(({ workflow }) => workflow).reverse())];
  const found = idStarting(id, recorded);
  if (found) return found;
  const kept = `Stats are kept for ${KEPT.days} days, for each worktree apart.`;
  throw new UserError("STATS_NONE", `There are no stats of a workflow "${id}"`, {
    hint: recorded.length > 0 ? `On record: ${nameSome(recorded)}. ${kept}` : kept,
  });
}

/** Time, failures and tokens for each phase. Writes nothing. */
export async function workflowStats({ id, all, ...options }: WorkflowStatsOptions = {}): Promise<WorkflowStats> {
  if (all && id !== undefined)
    throw new UsageError("USAGE", "An id names one workflow, and --all means every one", { hint: "Give only one." });
  const workspace = openWorkspace(options);
  const log = readEvents(workspace);
  const timeline = timelineOf(log.records);
  const chosen = id === undefined ? timeline.stays.at(-1)?.workflow : workflowNamed(id, timeline.stays);
  const isCounted = ({ workflow }: { workflow: string }): boolean => all || workflow === chosen;
  const [stays, events] = [timeline.stays.filter(isCounted), timeline.events.filter(isCounted)];
  const { requests = [], diagnostics = [] } = stays[0] ? await readRequests(workspace, stays[0].start) : {};
  return {
    ...summarise({ stays, events, requests, now: Date.now() }),
    diagnostics: [...workspace.diagnostics, ...log.diagnostics, ...diagnostics],
  };
}

/** Forgets this worktree's stats, and no workflow. The clock of a step that is under way starts again. */
export async function clearWorkflowStats(options: WorkspaceOptions = {}): Promise<{ diagnostics: Diagnostic[] }> {
  const workspace = openWorkspace(options);
  const last = unlessBroken(() => timelineOf(readEvents(workspace).records).stays.at(-1));
  await deleteEvents(workspace);
  const unrecorded =
    last && last.end === undefined
      ? await recordEvent(workspace, { type: "entered", workflow: last.workflow, phase: last.phase })
      : [];
  return { diagnostics: [...workspace.diagnostics, ...unrecorded] };
}
