import type { Diagnostic } from "../../base/diagnostics.js";
import type { WorkspaceOptions } from "../../config/workspace.js";

/** With neither `all` nor `paths`, the changed files are checked. */
export interface FrontendCheckScope {
  all?: boolean;
  /** Files and folders, from the working directory. */
  paths?: string[];
  /**
   * The change is measured from where HEAD left this branch, tag or commit. Default: the nearest trunk. With `all` or
   * `paths` it only sets each finding's `changed`.
   */
  base?: string;
}

export interface FrontendCheckOptions extends WorkspaceOptions, FrontendCheckScope {}

/** The waiver that applied, and where it is written. */
export interface AppliedWaiver {
  source: "operator" | "repository";
  file: string;
  line: number;
  reason: string;
}

interface AboutFile {
  /** From `root`, with forward slashes. Absolute for a named file outside it. */
  path: string;
  /** Whether the file differs from `base`. Absent where the result has no `base`. */
  changed?: boolean;
  waived: boolean;
  waiver?: AppliedWaiver;
}

export interface FrontendFinding extends AboutFile {
  rule: string;
  severity: "blocking" | "advisory";
  /** From 1. */
  line: number;
  summary: string;
  /** What was found: one short line, with no control character. */
  evidence: string;
  remedy: string;
}

/** A file that could not be read or parsed. A diagnostic says the same. */
export interface UncheckedFile extends AboutFile {
  line?: number;
  reason: string;
}

/** A file that a scan leaves out by design. */
export interface SkippedFile {
  path: string;
  reason: "built" | "vendored" | "minified" | "test" | "hidden" | "link";
}

export interface FrontendCheckResult {
  /**
   * `failed`: a blocking finding is not waived. `incomplete`: none is, but the scan was `truncated` or an `unchecked`
   * file is not waived. Only `passed` is a pass.
   */
  verdict: "passed" | "failed" | "incomplete";
  scope: "changed" | "all" | "paths";
  /** The repository's root or, outside git, the project's. */
  root: string;
  /** The commit that the change was measured from. */
  base?: string;
  /** How many files the rules read. */
  checked: number;
  /** Blocking first, then by path, line and rule. */
  findings: FrontendFinding[];
  unchecked: UncheckedFile[];
  skipped: SkippedFile[];
  /** The scan stopped at a limit or at a folder that it may not read, so files are missing from every list. */
  truncated: boolean;
  diagnostics: Diagnostic[];
}
