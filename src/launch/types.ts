import type { Diagnostic } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { ConfirmTrust } from "../library/trust-request.js";

export type LaunchRole = "orchestrator" | "worker" | "single";

export interface LaunchOptions extends WorkspaceOptions {
  host: string;
  /** For the host. */
  args?: readonly string[];
  /** Default: `orchestrator`, the only one whose model is shown the library. */
  role?: LaunchRole;
  /** Adds no project context. */
  bare?: boolean;
  /** Without it, what the repository asks for is held back, with an error diagnostic. */
  confirmTrust?: ConfirmTrust;
}

export interface LaunchFolder {
  path: string;
  /** Whether it is this launch's alone, and goes when the host ends. */
  temporary: boolean;
  /** Each file's text, by portable path below the folder. */
  files: Record<string, string>;
}

export interface LaunchPlan {
  host: string;
  role: LaunchRole;
  program: string;
  args: string[];
  cwd: string;
  /** Changes to the environment. One that is undefined is removed. */
  env: Environment;
  folder: LaunchFolder;
  /** The ids of the skills that are registered with the host, for its model and for the person alone. */
  stubs: { listed: string[]; hidden: string[] };
  diagnostics: Diagnostic[];
}

/** Exactly one of the two is null. */
export interface HostEnding {
  code: number | null;
  /** Such as `SIGTERM`. */
  signal: string | null;
}
