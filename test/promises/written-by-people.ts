// What a user has before kitbag first runs. Older records keep their own copies, so this may grow.
import { catalogOf } from "../support/github.js";
import { page } from "../support/render.js";
import { executable, skill } from "../support/tree.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const waiver = (rule) => `schema_version = 1

[[waivers]]
rule_id = "${rule}"
path = "brand/**"
reason = "The brand book asks for it"
`;

export const GITHUB = {
  tools: {
    "skills/lint/SKILL.md": skill("lint"),
    "skills/lint/scripts/lint.sh": executable("#!/bin/sh\necho linted\n"),
    "skills/format/SKILL.md": skill("format"),
    "skills/unwanted/SKILL.md": skill("unwanted"),
  },
  personal: { "skills/diary/SKILL.md": skill("diary"), "skills/unwanted/SKILL.md": skill("unwanted") },
  shared: catalogOf(["triage"]),
  mine: catalogOf(["standup"]),
};

export const HOME = {
  ".config/kitbag/config.json": json({
    version: 1,
    catalogs: ["github://acme/mine"],
    agent: { host: "claude" },
    journal: { maxBytes: 4096 },
  }),
  ".config/kitbag/frontend-waivers.toml": waiver("motion/transition-all"),
  ".config/kitbag/skills/notes/SKILL.md": skill("notes"),
  ".config/kitbag/skills/notes/scripts/gather.md": `Gathers a note for each topic.

- run as topics: printf '%s\\n' cart "$1"
- each topic in topics as notes: Write a note on {topic}.
- agent as summary: Combine these notes: {notes}
- run: test -e ../ready && printf '%s / %s' "$summary" "$1"
`,
  ".claude/skills/sourdough/SKILL.md": skill("sourdough"),
  ".claude/skills/sourdough/starter.md": "Feed it daily.\n",
  ".agents/skills/tidy/SKILL.md": skill("tidy", { body: "Use the Bash tool." }),
};

export const PROJECT = {
  "kitbag.json": `// The shop's agents.
{
  "version": 1,
  "hosts": ["claude", "codex", "pi", "gemini", "opencode"],
  "root": "web",
  "select": { "skills": ["triage"] },
  "gateway": { "mcp": ["claude", "codex"] },
  "policy": { "network": "ask" },
}
`,
  "AGENTS.md": "Prices are in cents.\n",
  "index.html": page(),
  "brand/logo.css": ":root { --ink: #123456; }\n.logo { font-family: Inter; transition: all 1s; color: var(--ink); }\n",
  "tasks.tsv":
    "expected\tphase\ttask\nrelease\tdeploy\tcut a release\n!lint\t-\tcut a release\nlint\t-\tqqq\n-\t-\tzzz\n",
  ".claude/settings.json": json({ permissions: { deny: ["Read(.env)"] } }),
  ".codex/config.toml": '# Ours.\nmodel = "small"\n',
  ".kitbag/skills/release/SKILL.md": skill("release", {
    description: "Use when cutting a release.",
    extra: "license: MIT\ncompatibility: Needs git\nallowed-tools: Bash Read",
    fields: {
      "schema-version": 1,
      id: "release",
      name: "Release",
      version: 2,
      triggers: "cut a release, publish",
      phases: "deploy, verify",
      dependencies: "notes",
      "required-capabilities": "repo.read",
      "optional-capabilities": "network.access",
      "external-writes": false,
      "implicit-activation": true,
      "context-budget-bytes": 2000,
      "other-ids": "tag",
    },
  }),
  ".kitbag/skills/release/example-requests.txt": "get the tarball out the door\n",
  ".kitbag/skills/release/scripts/tag.sh": executable("#!/bin/sh\ngit tag v1\n"),
  ".kitbag/frontend-waivers.toml": `${waiver("craft/overused-font")}value = "Inter"\n`,
  ".kitbag/verify.toml": `schema_version = 1

[[checks]]
id = "unit"
kind = "unit"
command = "test -e cart.txt"
paths = ["cart.txt"]
changed = true
final_check = true
timeout_secs = 90
`,
  ".kitbag/workflows.toml": `schema_version = 1

[[kinds]]
id = "hotfix"

[[kinds.steps]]
id = "intent"
skills = ["notes"]

[[kinds.steps]]
id = "second-look"
phase = "review"
skills = ["lint"]
when = { risk = "medium" }

[[kinds.steps]]
id = "verify"
skills = ["notes"]
`,
  "air.json": json({ name: "shop", catalogs: ["./catalog", "github://acme/shared"] }),
  "catalog/roots.json": json({ web: { description: "The web shop." } }),
  "catalog/skills.json": json({ ship: { description: "Use for ship.", path: "ship", default_in_roots: ["web"] } }),
  "catalog/ship/SKILL.md": skill("ship"),
  "catalog/hooks.json": json({ guard: { description: "Guards.", path: "guard", default_in_roots: ["web"] } }),
  "catalog/guard/HOOK.json": json({ event: "pre_tool_call", matcher: "Bash", command: "./guard.sh" }),
  "catalog/guard/guard.sh": executable("#!/bin/sh\necho 'Not on a Friday' >&2\nexit 2\n"),
  "catalog/mcp.json": json({
    // A default is more than some hosts can fill in, so they get the launcher.
    db: { type: "stdio", command: "sh", args: ["-c", "echo ${DB_SCHEMA:-public}"], default_in_roots: ["web"] },
  }),
};

/** As the AIR CLI leaves a project that it has prepared. */
export const BY_AIR = {
  files: { ".claude/skills/ship/SKILL.md": skill("ship") },
  list: { version: 2, adapter: "claude", skills: ["ship"], hooks: [], mcpServers: [] },
};
