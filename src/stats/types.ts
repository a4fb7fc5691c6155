import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { Tokens } from "../hosts/tokens.js";
import type { Phase } from "../skill/manifest.js";

export type { Tokens };

export interface WorkflowStatsOptions extends WorkspaceOptions {
  /** A workflow's id, or the start of it. Default: the one that was last worked on. */
  id?: string;
  /** Adds up all the workflows of this worktree. */
  all?: boolean;
}

export interface RunCounts {
  runs: number;
  failures: number;
  durationMs: number;
}

export interface WorkflowFigures {
  /** Without the time parked, and without `waitingMs`. */
  workingMs: number;
  /** From a document's last save to its approval. */
  waitingMs: number;
  /** How often a gate refused. */
  refusals: number;
  checks: RunCounts;
  /** Runs of `frontend check`, `render` and `review`. */
  frontend: RunCounts;
  /** A failure is a run that gave no usable reply. */
  reviews: RunCounts & { selfReported: number; findings: number };
  /** Null when unknown: no transcript or reviewer tells of any. */
  tokens: Tokens | null;
  /** The same tokens by host id, and under `reviewer` those of reviewers that kitbag started. */
  tokensBySource: Record<string, Tokens>;
}

export interface PhaseStats extends WorkflowFigures {
  phase: Phase;
}

export interface WorkflowStats {
  /** The ids of those that are counted, oldest first. */
  workflows: string[];
  /** When the first step that is still on record began, in ISO 8601. */
  since: string | null;
  /** The phase whose time is still running. */
  running: Phase | null;
  /** In the order in which they were first entered. */
  phases: PhaseStats[];
  total: WorkflowFigures;
  slowest: Phase | null;
  mostTokens: Phase | null;
  diagnostics: Diagnostic[];
}
