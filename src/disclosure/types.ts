import type { Diagnostic } from "../base/diagnostics.js";
import type { Support } from "../hosts/host.js";
import type { Provenance, SkillDigest } from "../library/digest.js";
import type { Capability, Resource } from "../skill/manifest.js";

export interface SkillMatch extends SkillDigest {
  /** Orders the matches for one task. Its scale is no promise. */
  score: number;
  reasons: string[];
}

export interface SkillDetails extends SkillDigest {
  instructions: string;
  license?: string;
  compatibility?: string;
  allowedTools: string[];
  metadata: Record<string, string>;
  contextBudgetBytes?: number;
  resources: Resource[];
}

export interface ShownSkill {
  skill: SkillDetails;
  diagnostics: Diagnostic[];
}

export interface StackedSkill extends Provenance {
  instructions: string;
  /** Where its resources are. Absent for a skill that is a single file. */
  bundle?: string;
  scripts: string[];
  /** The command for each of them that `kitbag script` runs. Absent when there is none, or the skill is untrusted. */
  scriptCommands?: string[];
}

export interface StackResource extends Resource {
  /** The owning skill, as `read` takes it. */
  skillId: string;
}

export interface LoadedSkill extends Provenance {
  /** Dependencies first; the skill itself is last. */
  stack: StackedSkill[];
  resources: StackResource[];
  /** All of it as a model should get it, with untrusted parts marked. */
  text: string;
  diagnostics: Diagnostic[];
}

export interface ResourcePage {
  skill: Provenance;
  path: string;
  content: string;
  /** The size of the whole resource. Offsets count bytes too. */
  bytes: number;
  offset: number;
  /** Present when there is more to read. */
  nextOffset?: number;
  /** `content` as a model should get it: marked, if the skill is untrusted. */
  text: string;
  diagnostics: Diagnostic[];
}

export interface CapabilityStatus {
  id: Capability;
  /** Only `unsupported` refuses a load. */
  status: Support;
  reason?: string;
}

export interface IntegrationStatus {
  id: string;
  /** Only `unavailable` refuses a load. Being configured is `unverified`; `available` is kitbag's own, or has answered. */
  status: "available" | "unverified" | "unavailable";
  reason: string;
  hint?: string;
}

export interface CapabilityOptions {
  /** Default: the host whose session this runs in, if any. */
  host?: string;
  /** Starts or contacts the configured servers, but none of an untrusted repository. */
  probe?: boolean;
  /** How long each server has to answer. Default: 10. */
  timeoutSeconds?: number;
  /** Cuts the probe short. What it started is still ended before the report arrives. */
  signal?: AbortSignal;
}

export interface CapabilityReport {
  /** Null when no host was named or detected: then any host's servers and tools count. */
  host: string | null;
  capabilities: CapabilityStatus[];
  integrations: IntegrationStatus[];
  diagnostics: Diagnostic[];
}

export interface JournalEvent {
  /** ISO 8601, in UTC. */
  time: string;
  id: string;
  qualifiedId: string;
  version: number;
  hash: string;
  layer: string;
  trusted: boolean;
  source: string;
  /** The door that the load came through: `cli`, `library`, or the caller's own word. */
  surface: string;
  host?: string;
}

export interface StandingIndex {
  enabled: boolean;
  /** As a model should get it. Empty when the index is off. */
  text: string;
  bytes: number;
  budgetBytes: number;
  /** What the host's own listing takes of the budget. */
  nativeBytes: number;
  /** The ids that have a line, in order. */
  listed: string[];
  /** The implicitly activated skills, by what became of them. */
  counts: { listed: number; native: number; filtered: number; overBudget: number };
  /** The families that the repository shows no sign of needing. Their skills still match and load. */
  filtered: { family: string; ids: string[] }[];
  diagnostics: Diagnostic[];
}
