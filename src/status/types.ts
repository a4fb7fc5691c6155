import type { Diagnostic } from "../base/diagnostics.js";
import type { Layer } from "../library/digest.js";
import type { WorkflowSummary } from "../workflow/types.js";

export interface DeliveryStatus {
  scope: "project" | "global";
  hosts: string[];
  /** `edited` is current but for edits to delivered files. `unknown` means that `prepare` could not be rehearsed. */
  state: "current" | "stale" | "edited" | "unprepared" | "unknown";
}

export interface NextStep {
  /** Quoted for a POSIX shell. What the user must fill in stands in angle brackets. */
  command: string;
  reason: string;
}

export interface ProjectStatus {
  /** Null in the home folder, and in one that is neither in git nor has settings or a catalog. */
  project: { root: string; trusted: boolean; awaitsTrust: boolean } | null;
  /** Whether chosen or not. */
  installedHosts: string[];
  /** Only the scopes that have a host. */
  deliveries: DeliveryStatus[];
  /** How many ids each layer wins. */
  skills: Record<Layer, number>;
  packages: { name: string; global: boolean; status: "ready" | "untrusted" | "not-fetched" }[];
  /** The sources of the project's catalog and of the operator's. */
  catalogs: string[];
  /** What the operator's own skills cost on every turn, on the host where that is most. Null when it is nothing. */
  ownListing: {
    host: string;
    skills: number;
    bytes: number;
    /** Set past the host's own limit: about what it keeps of `bytes`, by cutting descriptions or leaving them out. */
    cutAtBytes?: number;
    budgetBytes: number;
  } | null;
  workflow: WorkflowSummary | null;
  next: NextStep;
  /** What could not be read, and settings that were ignored. `doctor` has all else. */
  diagnostics: Diagnostic[];
}
