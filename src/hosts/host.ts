import type { AllowRules } from "./allow-rules.js";
import type { HookSupport } from "./hook-support.js";
import type { ListingFormat } from "./listing.js";
import type { HostPath, HostPlaces, Scope, SettingsReader } from "./places.js";
import type { ServerSupport } from "./server-support.js";
import type { SkillReach } from "./skill-reach.js";

export type Support = "supported" | "degraded" | "operator-controlled" | "unsupported";

/** A TOML key that the host needs before it shows skills properly. */
export interface SkillSetting {
  file: HostPath;
  at: [table: string, key: string];
  value: boolean;
  /** What goes wrong without it, as a clause. */
  without: string;
}

/** What a run has delivered to a host. */
export interface Arrivals {
  scope: Scope;
  skills: boolean;
  servers: boolean;
  hooks: boolean;
  allowRules?: boolean;
}

/** Something that only the user may do, such as granting the host's own trust. */
export interface Step {
  message: string;
  hint: string;
}

/** All that differs between coding agents. No code outside this folder asks which host it has. */
export interface Host {
  id: string;
  name: string;
  program: string;
  /** Set in the commands that the host runs. */
  sessionVariable?: string;
  /** The flag that adds text to its system prompt, if it has one. */
  promptFlag?: string;
  configFolder(places: HostPlaces): string;
  skills: {
    folder: HostPath;
    /** A folder that no other host reads, for a hidden skill that another reader of `folder` would show. */
    privateFolder?: HostPath;
    /** The project folder that AIR's adapter fills, if AIR has one for this host. It is one of the two above. */
    airFolder?: string;
    /** Further folders that it reads, and that kitbag only reads too. */
    alsoReads: { project: string[]; user(places: HostPlaces): string[] };
    /** Skills that come with the host and do not give way to one of the same id: they win, or are listed beside it. */
    shipped: { ids: string[]; wins: boolean };
    /** Folder levels that it searches: 1 finds only `skills/<id>/SKILL.md`. */
    depth: number;
    /** Whether it reads a SKILL.md that is itself a link. All hosts follow a linked folder. */
    followsLinkedFile: boolean;
    /** What it does when the project and the user each have a skill of one name. */
    onClash: "user-wins" | "project-wins" | "lists-both" | "picks-either";
    /** Whether it can keep a hidden skill from its model: by `disable-model-invocation`, or else by `hiddenBy`. */
    canHide: boolean;
    /** For a host that ignores `disable-model-invocation`: the YAML file and keys in the bundle that hide a skill. */
    hiddenBy?: { file: string; at: [section: string, key: string]; value: boolean };
    reach: SkillReach;
    listing: ListingFormat;
    /** What else kitbag's delivery adds to each of its requests. The standing index leaves room for that. */
    extraBytes?: number;
    settings: SkillSetting[];
  };
  /** By capability id, before policy narrows it. */
  capabilities: Readonly<Record<string, Support>>;
  /** Integrations that are the host's own tools, with the tool's name. */
  tools: Readonly<Record<string, string>>;
  mcp: ServerSupport;
  allowRules: AllowRules;
  /** Absent where kitbag delivers no hooks. */
  hooks?: HookSupport;
  /**
   * What the user must still do before the host heeds what arrived. kitbag never does it for them.
   * `read` must give the host's files as the run leaves them, since approvals are by server and by registration.
   */
  stepsLeft(arrivals: Arrivals, places: HostPlaces, read: SettingsReader): Step[];
}
