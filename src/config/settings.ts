export type Permission = "allow" | "ask" | "deny";

/** A package as `kitbag.json` names it. */
export interface PackageSpec {
  /** A git URL, or a path from the project's root. */
  url: string;
  /** A branch, tag or commit. Default: the repository's default branch. */
  ref?: string;
  /** The folder of the repository to look for skills in. Default: all of it. */
  path?: string;
  /** The ids to take. Default: every skill. */
  skills?: string[];
  /** Other ids for its skills, by the ids that the package gives them. `skills` lists the package's own. */
  aliases?: Record<string, string>;
}

/** What is taken from a package's files. */
export type PackagePart = Pick<PackageSpec, "path" | "skills" | "aliases">;

/** Keys are paths in the settings files: `policy.shell` is `{ "policy": { "shell": … } }`. */
export interface Settings {
  hosts: string[];
  packages: Record<string, PackageSpec>;
  catalogs: string[];
  root: string;
  "select.skills": string[];
  "select.mcpServers": string[];
  "select.hooks": string[];
  "select.plugins": string[];
  "without.skills": string[];
  "without.mcpServers": string[];
  "without.hooks": string[];
  "without.plugins": string[];
  "skills.disabled": string[];
  "skills.enabled": string[];
  "listing.budgetBytes": number;
  "listing.pin": string[];
  "listing.onDemand": string[];
  "gateway.skill": boolean;
  "gateway.allowRules": "ask" | boolean;
  "gateway.mcp": string[];
  "hooks.enabled": boolean;
  "hooks.hints": boolean;
  "hooks.context": boolean;
  "index.enabled": boolean;
  "index.filter": boolean;
  "delegation.expensiveModels": string[];
  "delegation.model": string;
  "agent.host": string;
  "agent.models": Record<string, string>;
  "agent.profiles": Record<string, string>;
  "policy.shell": Permission;
  "policy.repoWrite": Permission;
  "policy.network": Permission;
  "policy.present": Permission;
  "permits.limit": number;
  "permits.patterns": string[];
  "scripts.concurrency": number;
  "scripts.maxElements": number;
  "scripts.timeoutSeconds": number;
  "scripts.mcp": boolean;
  "frontend.command": string;
  "frontend.folder": string;
  "frontend.routes": string[];
  "frontend.timeoutSeconds": number;
  "frontend.browser": string;
  "frontend.advisoryAxeRules": string[];
  "frontend.withoutRender": Record<string, string>;
  "journal.enabled": boolean;
  "journal.maxBytes": number;
  "limits.descriptionCharacters": number;
  "limits.skillFileBytes": number;
  "limits.instructionBytes": number;
  "limits.stackBytes": number;
  "limits.resourceBytes": number;
  "limits.bundleBytes": number;
  "limits.bundleFiles": number;
  "limits.readBytes": number;
}

export type Limits = Pick<Settings, Extract<keyof Settings, `limits.${string}`>>;

/** Binds the built-in skills and `validate --strict`. */
export const STRICT_LIMITS: Limits = {
  "limits.descriptionCharacters": 1024,
  "limits.skillFileBytes": 32 * 1024,
  "limits.instructionBytes": 8 * 1024,
  "limits.stackBytes": 32 * 1024,
  "limits.resourceBytes": 64 * 1024,
  "limits.bundleBytes": 256 * 1024,
  "limits.bundleFiles": 64,
  "limits.readBytes": 32 * 1024,
};

export const STRICT_LISTING_BYTES = 32 * 1024;
