import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";

export interface DoctorOptions extends WorkspaceOptions {
  /** Default: all that are installed, chosen in the settings, or prepared. */
  hosts?: string[];
  /** Makes a warning count against `ok`. */
  strict?: boolean;
  /** How long a host has to print its version. Default: 20 seconds. */
  timeoutSeconds?: number;
  /** Ends the hosts that are being asked for their version. */
  signal?: AbortSignal;
}

export interface Fix {
  /** The command or edit that ends the finding, in words. */
  hint: string;
  /** Where one command does it: that command, quoted for a POSIX shell. `hint` names it too. */
  command?: string;
}

export interface Finding extends Omit<Diagnostic, "hint">, Fix {
  /** The id of the check that found it. */
  check: string;
}

export interface CheckResult {
  id: string;
  title: string;
  /** `partial` means no error or warning, but that another finding kept the check from seeing everything. */
  status: "ok" | "partial" | "warning" | "error";
  findings: number;
}

export interface HostListing {
  skills: number;
  /** What they cost on every turn, the user's own included. */
  bytes: number;
  budgetBytes: number;
  /** Whether the host also gets the standing index, and so pays up to the whole budget. */
  withIndex: boolean;
  /** The listing in the unit of the host's own limit, where it has one. */
  againstLimit?: { used: number; limit: number; unit: "characters" | "bytes" };
}

export interface HostReport {
  host: string;
  name: string;
  /** Its program on PATH. */
  path?: string;
  version?: string;
  testedVersion?: string;
  /** Where the settings choose it, or an earlier run prepared it. */
  scopes: ("project" | "global")[];
  /** Absent for a host that is merely installed. */
  listing?: HostListing;
}

export interface Prerequisite {
  id: "node" | "ffmpeg" | "narration";
  ready: boolean;
  /** What is there, in a few words: "Node 20.20.2", "no FFmpeg". */
  found: string;
  /** The fix, when it is not ready. */
  hint?: string;
}

export interface DoctorResult {
  /** No finding is an error, nor with `strict` a warning. */
  ok: boolean;
  hosts: HostReport[];
  checks: CheckResult[];
  diagnostics: Finding[];
  /** What the skill motion-graphics needs. It never counts against `ok`. */
  motion: Prerequisite[];
}
