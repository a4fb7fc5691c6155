import type { Diagnostic } from "../../base/diagnostics.js";
import type { WorkspaceOptions } from "../../config/workspace.js";

export interface UnstowOptions extends WorkspaceOptions {
  /** Default: all. When stowing, all but those in `listing.pin`. */
  ids?: string[];
  /** These stay where they are. */
  keep?: string[];
  dryRun?: boolean;
}

export interface StowOptions extends UnstowOptions {
  /** Not called for a dry run, or when nothing would move. */
  confirm(preview: StowPreview): Promise<boolean>;
}

/** What the skills in a host's user folders cost it on every turn. */
export interface HostSaving {
  host: string;
  name: string;
  /** Whether it is on PATH or has a settings folder. */
  installed: boolean;
  /** Both are of the whole listing. */
  bytesBefore: number;
  bytesAfter: number;
  /** Set past the host's own limit: about what it keeps of `bytesBefore`, by cutting descriptions or leaving them out. */
  cutAtBytes?: number;
}

export interface Moved {
  ids: string[];
  /** Absolute paths. */
  moves: { from: string; to: string }[];
}

export interface StowPreview extends Moved {
  /** kitbag's own skills folder. */
  folder: string;
  savings: HostSaving[];
  diagnostics: Diagnostic[];
}

export interface StowResult extends StowPreview {
  dryRun: boolean;
  /** Whether `confirm` said no, so that nothing moved. */
  declined: boolean;
}

export interface UnstowResult extends Moved {
  dryRun: boolean;
  diagnostics: Diagnostic[];
}
