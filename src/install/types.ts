import type { AuditFinding } from "../audit/types.js";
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

/** How a package's skill comes by its id. */
export interface SkillNaming {
  /** The id that the package gives it, if it goes by an alias. */
  aliasOf?: string;
  /** Another skill that has this id already, and whether it keeps it. */
  clash?: { qualifiedId: string; keepsId: boolean; trusted: boolean };
  /** A free id, if the skill that it clashes with is a different one. */
  suggestedAlias?: string;
}

/** For a skill whose id stays with another. */
export interface AliasOffer {
  id: string;
  /** The other's qualified id. */
  heldBy: string;
  alias: string;
  /** Does the same later. */
  command: string;
}

export interface AliasOptions {
  /** Asked once a package or its update is accepted. True takes all the offers. */
  confirmAliases?: (offers: AliasOffer[]) => Promise<boolean>;
}

export interface AliasResult extends PackageJobResult {
  /** The package's. */
  name: string;
  global: boolean;
  /** The id that the package gives the skill. */
  id: string;
  alias: string;
}

export interface PreviewSkill extends SkillNaming {
  id: string;
  description: string;
  /** Paths from the skill's folder. */
  scripts: string[];
  /** Front matter `hooks`, as JSON: commands that a host runs while the skill is active. */
  hooks?: string;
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
  /** What the audit found. They inform, and block nothing. */
  findings: AuditFinding[];
  diagnostics: Diagnostic[];
}

export interface AddOptions extends PackageJobOptions, AliasOptions {
  /** Nothing is added unless this answers true. */
  confirm: (preview: PackagePreview) => Promise<boolean>;
  /** Default: the repository's name. */
  name?: string;
  ref?: string;
  /** Only these ids and what they depend on, with no hooks or servers. */
  skills?: string[];
  /** Other ids for its skills, by the ids that the package gives them. */
  aliases?: Record<string, string>;
  /** Makes all its skills native whatever the budget, by a pin in the settings, so that later runs agree. */
  all?: boolean;
  /** Added to the hosts in the settings. If a project has none, the installed ones are taken. */
  hosts?: string[];
  /**
   * Asked before `confirm`, when neither `skills` nor `all` is given and there is more than one skill still to take.
   * The ids count as `skills` does, and none means the whole package.
   */
  chooseSkills?: (offer: { name: string; skills: { id: string; description: string }[] }) => Promise<string[]>;
  /** Asked in place of taking the installed hosts. */
  chooseHosts?: (hosts: { id: string; name: string; installed: boolean }[]) => Promise<string[]>;
}

export interface AddResult extends PackageJobResult {
  /** Whether `confirm` said no, so that nothing was added. */
  declined: boolean;
  package: PackagePreview;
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
  aliases?: Record<string, string>;
}

export interface PackageList {
  packages: InstalledPackage[];
  diagnostics: Diagnostic[];
}

export interface PruneResult {
  dryRun: boolean;
  /** The commits that were deleted or, in a dry run, would be. */
  pruned: { commit: string; bytes: number }[];
  kept: string[];
  /** The roots of the projects whose locks were read. */
  projects: string[];
  diagnostics: Diagnostic[];
}
