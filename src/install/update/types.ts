import type { AuditFinding } from "../../audit/types.js";
import type { Diagnostic } from "../../base/diagnostics.js";
import type { DeliveryResult } from "../../prepare/types.js";
import type { AliasOptions, PackageJobOptions, PreviewHook, PreviewServer, SkillNaming } from "../types.js";

export interface SkillChange extends SkillNaming {
  id: string;
  change: "added" | "removed" | "changed";
  /** Set when only words changed: its description, its instructions or its documents. */
  reworded?: boolean;
  description: string;
  earlierDescription?: string;
  /** Scripts that are new or changed. */
  scripts: string[];
  /** Front matter `hooks`, as JSON, if they are new or changed. */
  hooks?: string;
  /** New shell in its body, which a host runs as it loads the skill. */
  commands?: string[];
  /** What a host lets it use without asking, if that is new or changed. */
  allowedTools?: { from: string[]; to: string[] };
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

export interface UpdateChanges extends PartChanges {
  skills: SkillChange[];
  /** What the audit finds in the new version and not in the old. */
  findings: AuditFinding[];
  /** Set when the new commit does not descend from the old. */
  rewritten?: boolean;
  /** A unified diff, if it was asked for. It is someone else's text, with any control characters still in it. */
  diff?: string;
}

export interface UpdatePreview extends UpdateChanges {
  name: string;
  url: string;
  global: boolean;
  from: string;
  to: string;
  diagnostics: Diagnostic[];
}

export interface UpdateOptions extends PackageJobOptions, AliasOptions {
  /** Default: all of the project's packages and all global ones. */
  name?: string;
  /**
   * Asked for each package whose skills, hooks or servers would change. Only true takes the new version. Until it
   * answers, it can call `diff`.
   */
  confirm: (preview: UpdatePreview, diff: () => string) => Promise<boolean>;
  /** Says what would change, and neither asks nor moves anything. */
  dryRun?: boolean;
  diff?: boolean;
  /** Offers the package that `name` is even if its history was rewritten. */
  allowRewrite?: boolean;
}

export interface PackageUpdate extends UpdateChanges {
  name: string;
  global: boolean;
  /** `pinned` means that its ref is a commit or, for a global package, a tag. `available` is a dry run's `updated`. */
  status: "updated" | "available" | "current" | "pinned" | "declined" | "failed";
  url?: string;
  from?: string;
  to?: string;
  /** Those that were added with this update. */
  aliases?: Record<string, string>;
}

export interface PackageStanding {
  name: string;
  global: boolean;
  /** For `unreachable` and `unknown`, a diagnostic gives the reason. */
  status: "outdated" | "current" | "pinned" | "unreachable" | "unknown";
  url?: string;
  ref?: string;
  commit?: string;
  /** The commit that its ref has now. */
  newest?: string;
}

export interface OutdatedResult {
  packages: PackageStanding[];
  diagnostics: Diagnostic[];
}

export interface UpdateResult {
  packages: PackageUpdate[];
  /** One for the project and one for the user's folders, where a package of theirs was updated. */
  deliveries: DeliveryResult[];
  diagnostics: Diagnostic[];
}
