import * as z from "zod/mini";
import type { FindingDisposition, FindingSeverity, ReviewState } from "./types.js";

/** From the least to the worst. */
export const SEVERITIES = ["note", "minor", "major", "critical"] as const satisfies FindingSeverity[];
export const DISPOSITIONS = ["open", "fixed", "dismissed", "residual"] as const satisfies FindingDisposition[];

export const REVIEW_STATE: z.ZodMiniType<ReviewState> = z.object({
  runs: z.array(
    z.object({
      round: z.int(),
      fingerprint: z.string(),
      base: z.string(),
      at: z.string(),
      host: z.optional(z.string()),
      model: z.optional(z.string()),
      selfReported: z.boolean(),
      filesCut: z.optional(z.int()),
      findings: z.array(z.string()),
    }),
  ),
  findings: z.array(
    z.object({
      id: z.string(),
      severity: z.enum(SEVERITIES),
      summary: z.string(),
      restated: z.optional(z.string()),
      path: z.optional(z.string()),
      line: z.optional(z.int()),
      disposition: z.enum(DISPOSITIONS),
      reason: z.optional(z.string()),
      foundIn: z.array(z.string()),
    }),
  ),
});

export function emptyReview(): ReviewState {
  return { runs: [], findings: [] };
}
