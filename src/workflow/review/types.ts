import type { Diagnostic } from "../../base/diagnostics.js";
import type { WorkflowOptions, WorkflowState } from "../types.js";

export type FindingSeverity = "note" | "minor" | "major" | "critical";

/** `dismissed` is no defect. `residual` is one that is knowingly left. */
export type FindingDisposition = "open" | "fixed" | "dismissed" | "residual";

export interface ReviewFinding {
  /** `F1`, `F2` and so on, within one workflow. */
  id: string;
  severity: FindingSeverity;
  summary: string;
  /** The latest other words in which it was reported again. */
  restated?: string;
  /** From the repository's root. */
  path?: string;
  line?: number;
  disposition: FindingDisposition;
  /** Given with the disposition. */
  reason?: string;
  /** The fingerprint of each tree in which it was found, oldest first. */
  foundIn: string[];
}

export interface ReviewRun {
  /** From 1. The runs on one tree are one round. */
  round: number;
  fingerprint: string;
  /** The commit that the change was measured from. */
  base: string;
  /** ISO 8601. */
  at: string;
  /** The host that kitbag started. */
  host?: string;
  model?: string;
  /** Whether kitbag was only told of it, and did not see it happen. */
  selfReported: boolean;
  /** How many source files the reviewer was left to read itself, for want of room in the diff. Absent if none. */
  filesCut?: number;
  /** The ids of what it found. */
  findings: string[];
}

export interface ReviewState {
  runs: ReviewRun[];
  findings: ReviewFinding[];
}

export interface ReviewVerdict {
  passed: boolean;
  code: "PASSED" | "REVIEW_MISSING" | "REVIEW_STALE" | "FINDINGS_OPEN" | "FINDINGS_NOT_FIXED" | "REVIEW_ROUNDS_SPENT";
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
  kind?: "binary" | "lock-file" | "generated" | "deleted" | "disposed";
  /** From its start. Of a binary file nothing is shown, and both are 0. */
  shownBytes: number;
  totalBytes: number;
}

export interface ReviewPackage {
  /** The workflow's id. */
  workflow: string;
  round: number;
  requiredRuns: number;
  fingerprint: string;
  base: string;
  /** The round since which the diff is taken. Null if it is the whole change. */
  sinceRound: number | null;
  /** The paths in the diff, including those that were cut. */
  files: string[];
  cut: ReviewCut[];
  /** All that a reviewer gets: instructions, the fenced package, and the form of the reply. */
  prompt: string;
  diagnostics: Diagnostic[];
}

/** Where a workflow's review stands, on the present tree. */
export interface ReviewReport extends ReviewState {
  /** The workflow's id. */
  workflow: string;
  state: WorkflowState;
  roundsLeft: number;
  gate: ReviewVerdict;
  diagnostics: Diagnostic[];
}

export interface ReviewResult extends ReviewReport {
  /** The run that was counted. */
  run: ReviewRun;
  /** What it found. */
  filed: FiledFinding[];
}

export interface RunReviewOptions extends WorkflowOptions {
  /** Default: as for any agent. */
  host?: string;
  /** Default: 600. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
  /** Called once nothing stands in the way, just before the model is asked. */
  onStart?(review: { host: string; round: number }): void;
}

export interface RecordReviewOptions extends WorkflowOptions {
  /** The model that reviewed the present tree. */
  model: string;
  /** The ids of what it found, as `addFinding` gave them. */
  findings?: string[];
}

export interface AddFindingOptions extends WorkflowOptions, NewFinding {
  /** From the working directory. */
  path?: string;
}

export interface DisposeFindingsOptions extends WorkflowOptions {
  /** Their ids. */
  findings: string[];
  disposition: FindingDisposition;
  /** Needed for `dismissed` and `residual`. */
  reason?: string;
}
