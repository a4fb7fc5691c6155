import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";

export interface ReportOptions extends WorkspaceOptions {
  /** The file to write, from `cwd`. Only an earlier report is replaced. Default: this project's, in the state folder. */
  out?: string;
  /** Also shows the page in the user's browser. */
  open?: boolean;
}

/** Each is null if its source could not be read. */
export interface ReportCounts {
  /** With the shadowed and disabled ones. */
  skills: number | null;
  hosts: number | null;
  loads: number | null;
  alikeGroups: number | null;
  findings: number | null;
  workflows: number | null;
}

export interface ReportResult {
  path: string;
  /** The same, as a `file:` URL. */
  url: string;
  counts: ReportCounts;
  /** What the page leads with, the gravest first. */
  attention: Diagnostic[];
  /** What the page lacks, and why. */
  diagnostics: Diagnostic[];
}
