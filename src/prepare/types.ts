import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { Provenance } from "../library/digest.js";

export interface CleanOptions extends WorkspaceOptions {
  /** Default for `clean`: all. For `prepare`: those in the settings. */
  hosts?: string[];
  /** Works on the hosts' user folders instead of the project. */
  global?: boolean;
  /** Reports the changes without making them. */
  dryRun?: boolean;
  /** Gives changes their `diff`. */
  diff?: boolean;
  /** Replaces or removes delivered files that were edited, after a backup. */
  force?: boolean;
}

export interface DeliveredSkill extends Provenance {
  /** The folder that the host reads, from the project's root or from the home folder. */
  folder: string;
  /** A `stub` calls `kitbag load`. `in-place` means that the host reads the source itself. */
  form: "copy" | "stub" | "in-place";
}

/** A hook or an MCP server. */
export interface DeliveredPart {
  id: string;
  /** Its qualified id. */
  source: string;
  /** The folder of its files, if it has any, from the project's root or from the home folder. */
  folder?: string;
}

/** What a host's own listing of skills costs on every turn. */
export interface ListingCost {
  /** In a project, the user's folders count too. */
  bytes: number;
  /** Set past the host's own limit: about what it keeps of `bytes`, by cutting descriptions or leaving them out. */
  cutAtBytes?: number;
  /** Of `bytes`, the user's own skills in the user's folders, which `stow` can put on demand. */
  personalBytes: number;
  budgetBytes: number;
  /** Whether the host also gets the standing index, and so pays up to the whole budget. */
  withIndex: boolean;
}

export interface HostForecast {
  host: string;
  /** The ids of the new skills that it would not list. */
  onDemand: string[];
  listing: ListingCost;
}

export interface HostDelivery {
  host: string;
  /** From the project's root, or from the home folder. */
  folder: string;
  skills: DeliveredSkill[];
  /** The ids of the selected skills that it does not list. `kitbag match` and `load` reach them. */
  onDemand: string[];
  /** Whether it has the skill that leads to all others. */
  gateway: boolean;
  /** Absent for AIR's callers. */
  listing?: ListingCost;
  /** The rules in its settings that let its model find and read skills without asking. */
  allowRules: string[];
  hooks: DeliveredPart[];
  servers: DeliveredPart[];
  /** The files that register those hooks and servers. */
  settingsFiles: string[];
}

export interface Change {
  action: "add" | "update" | "remove";
  /** The folder of a skill, hook or server, a generated file, or a settings entry. Later releases may add kinds. */
  kind: "skill" | "hook" | "server" | "file" | "setting";
  /** From the project's root, or from the home folder. */
  path: string;
  /** For a setting: its dotted key. */
  key?: string;
  /** In unified form, when asked for. Absent where there is nothing to show, or secrets could be. */
  diff?: string;
}

export interface DeliveryResult {
  scope: "project" | "global";
  /** What `folder` and `path` start from. */
  root: string;
  dryRun: boolean;
  hosts: HostDelivery[];
  changes: Change[];
  /** Delivered files that were edited, and so differ from what `prepare` would write. */
  keptEdits: string[];
  /** Those that a selected hook or server needs, and the environment lacks. */
  unsetVariables: string[];
  /** Where `force` saved the files that it replaced. */
  backup?: string;
  /** One with severity `error` means that something was held back. */
  diagnostics: Diagnostic[];
}
