import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { ConfirmTrust } from "../library/trust-request.js";

export type CheckKind = "format" | "lint" | "unit" | "integration" | "typecheck" | "build" | "context-lint" | "custom";

/** One command that must succeed. */
export interface Check {
  id: string;
  kind: CheckKind;
  /** A line for POSIX `sh`. */
  command: string;
  /** The files whose change makes `--changed` choose it. With none, it is always chosen. */
  paths: string[];
  /** Whether `--changed` may choose it. */
  changed: boolean;
  /** Whether a full run includes it. */
  final: boolean;
  timeoutSeconds: number;
}

export interface CheckOutcome extends Pick<Check, "id" | "kind" | "command"> {
  status: "passed" | "failed" | "timed-out" | "interrupted" | "not-run";
  durationMs: number;
  /** Why it did not pass, as a clause: "exited with 2". */
  reason?: string;
  /** If it did not pass, the last lines that it printed, after any earlier ones that name a failure. */
  output?: string;
  /** If it did not pass, a file with more of its output. */
  log?: string;
}

/**
 * How much a run covered. `final` is every final check, however they were chosen, and is evidence for any gate.
 * `changed` is fewer, chosen by `--changed`, and is evidence for a workflow's test gate alone. `named` is those given
 * to `--check`, and is no evidence.
 */
export type CheckScope = "final" | "changed" | "named";

/** One run of the checks. */
export interface CheckReport {
  status: "passed" | "failed" | "interrupted" | "tree-changed";
  scope: CheckScope;
  /** Of the working tree when the run began. */
  fingerprint: string;
  startedAt: string;
  finishedAt: string;
  checks: CheckOutcome[];
}

/** What the stored runs say about the present tree. */
export interface CheckEvidence {
  passed: boolean;
  /** `partial` is a run that passed, but covered less than is needed. Later releases may add to these. */
  status: "passed" | "no-checks" | "missing" | "stale" | "failed" | "partial" | "interrupted" | "tree-changed";
  /** One sentence, without its full stop. */
  reason: string;
  /** The next step, unless it passed. */
  hint?: string;
  /** The run that decided it. */
  report?: CheckReport;
}

export type VerifyEvent =
  | { type: "waiting"; id: string; message: string }
  /** `againFor` is set when the check runs a second time, and names the files that were written and put back. */
  | { type: "started"; check: Check; number: number; total: number; againFor?: string[] }
  | { type: "output"; id: string; text: string }
  | { type: "finished"; result: CheckOutcome };

export interface VerifyOptions extends WorkspaceOptions {
  /** Runs only the checks that the changed files call for. */
  changed?: boolean;
  /** The commit from which `changed` measures, such as a workflow's. By default, where the branch left its trunk. */
  base?: string;
  /** Runs only the checks with these ids. */
  checks?: string[];
  /** Says what would run, and runs nothing. */
  dryRun?: boolean;
  /** Asked if the repository or a check's command has not been accepted. Without it, the run is refused. */
  confirmTrust?: ConfirmTrust;
  /** Asked if `policy.shell` is "ask". Without it, the run is refused. */
  confirm?(checks: Check[]): Promise<boolean>;
  signal?: AbortSignal;
  onEvent?(event: VerifyEvent): void;
}

export interface VerifyResult {
  status: CheckReport["status"] | "planned" | "no-checks";
  scope: CheckScope;
  /** The `verify.toml` that was read. Absent if the checks were discovered. */
  path?: string;
  /** Where the commands run. */
  folder: string;
  checks: CheckOutcome[];
  /** The ids of the checks that were not chosen. */
  omitted: string[];
  /** The files that changed during the run, from the repository's root. */
  touched: string[];
  diagnostics: Diagnostic[];
}

export interface FreshEvidenceResult extends CheckEvidence {
  diagnostics: Diagnostic[];
}
