export type FindingSeverity = "note" | "minor" | "major" | "critical";

/** `dismissed` is no defect. `residual` is one that is knowingly left. */
export type Disposition = "open" | "fixed" | "dismissed" | "residual";

export interface ReviewFinding {
  /** `F1`, `F2` and so on, within one workflow. */
  id: string;
  severity: FindingSeverity;
  summary: string;
  /** From the repository's root. */
  path?: string;
  line?: number;
  disposition: Disposition;
  /** Given with the disposition. */
  reason?: string;
  /** The fingerprint of each tree in which it was found, oldest first. */
  foundIn: string[];
}

export interface ReviewRun {
  /** From 1. The runs on one tree are one round. */
  round: number;
  fingerprint: string;
  /** The tree that the next round is compared with. */
  snapshot: string;
  /** ISO 8601. */
  at: string;
  /** The host that kitbag started. */
  host?: string;
  model?: string;
  /** Whether kitbag was only told of it, and did not see it happen. */
  selfReported: boolean;
  /** The ids of what it found. */
  findings: string[];
}

export interface ReviewState {
  runs: ReviewRun[];
  findings: ReviewFinding[];
}

export interface ReviewVerdict {
  passed: boolean;
  code:
    | "REVIEW_PASSED"
    | "REVIEW_MISSING"
    | "REVIEW_STALE"
    | "FINDINGS_OPEN"
    | "FINDINGS_NOT_FIXED"
    | "REVIEW_ROUNDS_SPENT";
  reason: string;
  /** The command to run, unless it passed. */
  next?: string;
}
