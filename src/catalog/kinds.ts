import type { ArtifactKind } from "./catalog.js";

/** What one artifact of each kind is called in messages. */
export const NOUNS: Record<ArtifactKind, string> = {
  skills: "skill",
  references: "reference",
  mcp: "MCP server",
  plugins: "plugin",
  roots: "root",
  hooks: "hook",
};

/** Fields that hold ids, each with the kind that its ids name. */
type IdLists = Record<string, ArtifactKind>;

export const PLUGIN_MEMBERS = { skills: "skills", mcp_servers: "mcp", hooks: "hooks" } satisfies IdLists;

export const ID_LISTS: Record<ArtifactKind, IdLists> = {
  skills: { references: "references" },
  references: {},
  mcp: {},
  plugins: { ...PLUGIN_MEMBERS, plugins: "plugins" },
  // Worked out from `default_in_roots`, never read from an index.
  roots: {
    default_skills: "skills",
    default_mcp_servers: "mcp",
    default_hooks: "hooks",
    default_plugins: "plugins",
    default_references: "references",
    default_subagent_roots: "roots",
  },
  hooks: { references: "references" },
};

export const MANIFEST_FILE = "air.json";
export const HOOK_FILE = "HOOK.json";
export const PLUGIN_FILE = ".plugin/plugin.json";

export function perKind<T>(make: (kind: ArtifactKind) => T): Record<ArtifactKind, T> {
  return {
    skills: make("skills"),
    references: make("references"),
    mcp: make("mcp"),
    plugins: make("plugins"),
    roots: make("roots"),
    hooks: make("hooks"),
  };
}
