import type { VisualEvidence } from "./types.js";

export const VISUAL_CODES: Record<Exclude<VisualEvidence["status"], "passed">, string> = {
  missing: "VISUAL_REVIEW_MISSING",
  stale: "VISUAL_REVIEW_STALE",
  failed: "VISUAL_REVIEW_FAILED",
  "rounds-spent": "VISUAL_ROUNDS_SPENT",
};
