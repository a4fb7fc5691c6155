import type { Diagnostic } from "../base/diagnostics.js";

export type AuditSeverity = "high" | "medium" | "low";

/** One place that deserves a reviewer's look. Its texts hold no whole secret and no invisible character. */
export interface AuditFinding {
  rule: string;
  severity: AuditSeverity;
  path: string;
  /** From 1. A finding about a whole file is on line 1. */
  line: number;
  /** From 1, in UTF-16 code units. */
  column?: number;
  reason: string;
  excerpt?: string;
  /** The qualified id of the skill, hook or server that the file belongs to. */
  artifact?: string;
  /** A hash of the rule and of what it found, which stays the same when the line moves. */
  fingerprint: string;
}

export interface AuditResult {
  /** The most severe first, then by path and line. */
  findings: AuditFinding[];
  /** The repository or folder that was audited, from which SARIF's paths start. */
  root: string;
  checked: { skills: number; files: number };
  /** What was left out, and why. */
  diagnostics: Diagnostic[];
}
