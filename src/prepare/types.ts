import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { Provenance } from "../library/digest.js";
import type { ConfirmTrust } from "../library/trust-request.js";

export interface CleanOptions extends WorkspaceOptions {
  /** Default for `clean`: all. For `prepare`: those in the settings. */
  hosts?: string[];
  /** Works on the hosts' user folders instead of the project. */
  global?: boolean;
  /** Reports the changes without making them. */
  dryRun?: boolean;
  /** Replaces or removes delivered files that were edited, after a backup. */
  force?: boolean;
}

export interface PrepareOptions extends CleanOptions {
  /** Verifies every package against the lock, and fails before writing rather than change it. */
  frozen?: boolean;
  /** Without it, whatever is not yet trusted is held back, with an error diagnostic. */
  confirmTrust?: ConfirmTrust;
}

export interface DeliveredSkill extends Provenance {
  /** A `stub` calls `kitbag load`. `in-place` means that the host reads the source itself. */
  form: "copy" | "stub" | "in-place";
}

export interface HostDelivery {
  host: string;
  /** From the project's root, or from the home folder. */
  folder: string;
  skills: DeliveredSkill[];
}

export interface Change {
  action: "add" | "update" | "remove";
  /** Later releases may add kinds. */
  kind: "skill" | "setting";
  /** From the project's root, or from the home folder. */
  path: string;
  /** For a setting: its dotted key. */
  key?: string;
}

export interface DeliveryResult {
  /** What `folder` and `path` start from. */
  root: string;
  dryRun: boolean;
  hosts: HostDelivery[];
  changes: Change[];
  /** Delivered files that were edited, and so differ from what `prepare` would write. */
  keptEdits: string[];
  /** Where `force` saved the files that it replaced. */
  backup?: string;
  /** One with severity `error` means that something was held back. */
  diagnostics: Diagnostic[];
}
