import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { ConfirmTrust } from "../library/trust-request.js";
import type { UncarriedPart } from "../plugins/findings.js";
import type { RuleOptions } from "../prepare/options.js";
import type { DeliveryResult, HostForecast } from "../prepare/types.js";

export interface PackageJobOptions extends WorkspaceOptions, RuleOptions {
  /** Works on the operator's packages instead of the project's. */
  global?: boolean;
  /** False leaves the hosts' files for a later `prepare`. */
  prepare?: boolean;
  confirmTrust?: ConfirmTrust;
}

export interface PackageJobResult {
  /** Absent when nothing was delivered. */
  delivery?: DeliveryResult;
  /** All of the job's, the delivery's included. */
  diagnostics: Diagnostic[];
}

export interface PreviewSkill {
  id: string;
  description: string;
  /** Paths from the skill's folder. */
  scripts: string[];
  /** Front matter `hooks`, as JSON: commands that a host runs while the skill is active. */
  hooks?: string;
  /** Another skill that has this id already, and whether it keeps it. */
  clash?: { qualifiedId: string; keepsId: boolean; trusted: boolean };
}

/** The hooks of one Claude Code plugin. */
export interface PreviewHook {
  id: string;
  /** `command` is shell text. */
  handlers: { event: string; matcher?: string; command: string }[];
  /** The files that come with it, as paths from the plugin's folder. */
  files: string[];
}

/** Variables stand in its text as `${NAME}`, never as their values. */
export interface PreviewServer {
  id: string;
  type: "stdio" | "http" | "sse";
  /** For `stdio`: the program with its arguments, and what is added to its environment. */
  command?: string;
  env?: Record<string, string>;
  /** For the other types. */
  url?: string;
  headers?: Record<string, string>;
  /** The names of the user's variables that it is given. */
  variables: string[];
  /** The files that come with it, as paths from the plugin's folder. */
  files: string[];
}

/** What a package would bring. None of it is usable yet. */
export interface PackagePreview {
  name: string;
  url: string;
  ref?: string;
  path?: string;
  commit: string;
  global: boolean;
  /** The hosts that it would be delivered to. */
  hosts: string[];
  /** What each of them would then pay on every turn. */
  costs: HostForecast[];
  skills: PreviewSkill[];
  hooks: PreviewHook[];
  servers: PreviewServer[];
  notCarried: UncarriedPart[];
  diagnostics: Diagnostic[];
}

export interface AddOptions extends PackageJobOptions {
  /** Nothing is added unless this answers true. */
  confirm: (preview: PackagePreview) => Promise<boolean>;
  /** Default: the repository's name. */
  name?: string;
  ref?: string;
  /** Only these ids and what they depend on, with no hooks or servers. */
  skills?: string[];
  /** Makes all its skills native whatever the budget, by a pin in the settings, so that later runs agree. */
  all?: boolean;
  /** Added to the hosts in the settings. If a project has none, the installed ones are taken. */
  hosts?: string[];
}

export interface AddResult extends PackageJobResult {
  accepted: boolean;
  package: PackagePreview;
}

export interface SkillChange {
  id: string;
  change: "added" | "removed" | "changed";
  description: string;
  /** Scripts that are new or changed. */
  scripts: string[];
  /** Front matter `hooks`, as JSON, if they are new or changed. */
  hooks?: string;
}

/** A hook or server as it would be or, if it is removed, as it was. */
export type PartChange<Part> = Part & {
  change: "added" | "removed" | "changed";
  /** Those of its files that are new, changed or gone, if it is changed. */
  changedFiles: string[];
};

export interface PartChanges {
  hooks: PartChange<PreviewHook>[];
  servers: PartChange<PreviewServer>[];
}

export interface UpdatePreview extends PartChanges {
  name: string;
  url: string;
  global: boolean;
  from: string;
  to: string;
  skills: SkillChange[];
  diagnostics: Diagnostic[];
}

export interface UpdateOptions extends PackageJobOptions {
  /** Default: all of the project's packages and all global ones. */
  name?: string;
  /** Asked for each package whose skills, hooks or servers would change. Only true takes the new version. */
  confirm: (preview: UpdatePreview) => Promise<boolean>;
}

export interface PackageUpdate extends PartChanges {
  name: string;
  global: boolean;
  /** `pinned` means that its ref is a commit or, for a global package, a tag. */
  status: "updated" | "current" | "pinned" | "declined" | "failed";
  from?: string;
  to?: string;
  skills: SkillChange[];
}

export interface UpdateResult {
  packages: PackageUpdate[];
  /** One for the project and one for the user's folders, where a package of theirs was updated. */
  deliveries: DeliveryResult[];
  diagnostics: Diagnostic[];
}

export interface RemoveOptions extends PackageJobOptions {
  /** Deletes a global package's clone even if it holds changes of the user's. */
  force?: boolean;
}

export interface RemoveResult extends PackageJobResult {
  name: string;
  global: boolean;
}

export interface InstalledPackage {
  name: string;
  global: boolean;
  url?: string;
  ref?: string;
  path?: string;
  commit?: string;
  status: "ready" | "untrusted" | "not-fetched";
  /** The ids that it brings. */
  skills: string[];
}

export interface PackageList {
  packages: InstalledPackage[];
  diagnostics: Diagnostic[];
}
