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

/** A finding as a reviewer or a person gives it. */
export type NewFinding = Pick<ReviewFinding, "severity" | "summary" | "path" | "line">;

export interface FiledFinding extends ReviewFinding {
  /** `known` was filed before, and keeps its disposition. */
  outcome: "new" | "reopened" | "known";
}

/** Something that the reviewer is given less than all of. */
export interface ReviewCut {
  part: "task" | "documents" | "files" | "checks" | "findings" | "diff";
  /** The file, check or finding. */
  name?: string;
  /** Why this gave way before the rest of its part. */
  kind?: "binary" | "lock file" | "generated" | "deleted" | "disposed";
  /** From its start. Of a binary file nothing is shown, and both are 0. */
  shownBytes: number;
  totalBytes: number;
}
