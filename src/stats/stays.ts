import type { Phase } from "../skill/manifest.js";
import type { StatsEvent, StatsRecord } from "./events.js";

/** An unbroken time that a workflow stood at one step. `end` is absent while it still does. */
export interface Stay {
  workflow: string;
  phase: Phase;
  start: number;
  end?: number;
  /** Absent until the step is approved. */
  waitingMs?: number;
}

/** An event, with the workflow and phase that it counts for. */
export interface PlacedEvent extends Pick<Stay, "workflow" | "phase"> {
  event: StatsEvent;
}

/** The wait may reach back across a parking, whose time is in no stay. */
function markWaiting(stays: Stay[], time: number, approval: Extract<StatsEvent, { type: "approved" }>): void {
  for (const stay of stays) {
    if (stay.workflow !== approval.workflow || stay.phase !== approval.phase) continue;
    stay.waitingMs ??= Math.max((stay.end ?? time) - Math.max(stay.start, time - approval.waitedMs), 0);
  }
}

/** Stays never overlap, even where an event was lost: a worktree has one active workflow, so a new stay ends the last. */
export function timelineOf(records: readonly StatsRecord[]): { stays: Stay[]; events: PlacedEvent[] } {
  const stays: Stay[] = [];
  const events: PlacedEvent[] = [];
  for (const { time, event } of records) {
    const last = stays.at(-1);
    const open = last?.end === undefined ? last : undefined;
    switch (event.type) {
      case "entered":
        if (open) open.end = time;
        stays.push({ workflow: event.workflow, phase: event.phase, start: time });
        break;
      case "stopped":
        if (open?.workflow === event.workflow) open.end = time;
        break;
      case "approved":
        markWaiting(stays, time, event);
        break;
      case "refused":
        events.push({ workflow: event.workflow, phase: event.phase, event });
        break;
      case "review":
        events.push({ workflow: event.workflow, phase: "review", event });
        break;
      case "checks":
      case "frontend":
        if (open) events.push({ workflow: open.workflow, phase: open.phase, event });
        break;
    }
  }
  return { stays, events };
}
