import type { Place } from "../../evidence/folders.js";
import type { DesignBrief } from "../../frontend/review/brief.js";
import { readDocument } from "../documents.js";
import type { Workflow } from "../stored.js";

/** What a visual reviewer holds a workflow's screens against. Its gate accepts only a review that was given this. */
export function designBrief(place: Place, { id, task }: Workflow): DesignBrief {
  const design = readDocument(place, id, "design");
  return {
    source: `the task${design ? " and design.md" : ""} of workflow ${id}`,
    text: [`# Task\n\n${task}`, ...(design ? [design] : [])].join("\n\n"),
    workflow: id,
  };
}
