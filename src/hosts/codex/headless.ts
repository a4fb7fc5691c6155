import { relative } from "node:path";
import { ancestors } from "../../base/paths.js";
import { entriesAt, textAt, valueAt } from "../../base/records.js";
import { type Errand, eventsIn, type HostHeadless, modelFlag } from "../headless-support.js";
import { CONFIG, profileFile } from "./paths.js";
import { tokensOf } from "./tokens.js";

/** These run code outside the sandbox, bring tools that do, or start further agents. */
const FEATURES_OFF = [
  ...["hooks", "plugins", "apps", "multi_agent_v2", "goals", "memories", "image_generation"],
  ...["browser_use", "computer_use", "skill_mcp_dependency_install", "tool_suggest", "shell_snapshot"],
  // With this, it waits for an unreachable provider for ever.
  "unbounded_connection_retries",
];
const SYSTEM_FOLDER = "/etc/codex";
const TOOL_FEATURES = ["shell_tool", "view_image", "sleep_tool"];

/** An inline TOML table, since a dotted key cannot hold a name with a dot in it. */
const forEach = (names: string[], setting: string): string =>
  `{${[...new Set(names)].map((name) => `${JSON.stringify(name)}={${setting}}`).join(",")}}`;

function settings({ access, profile, cwd, places, read, mentionedSkills }: Errand): string[] {
  const files = [
    ...(profile ? [profileFile(places, profile)] : []),
    CONFIG.user(places),
    `${SYSTEM_FOLDER}/config.toml`,
  ];
  const servers = files.flatMap((file) => entriesAt(read(file), ["mcp_servers"]).map(([name]) => name));
  const skills = mentionedSkills([`${SYSTEM_FOLDER}/skills`]).map(
    (path) => `{path=${JSON.stringify(path)},enabled=false}`,
  );
  return [
    // Of an untrusted folder it reads no settings, hooks or rules.
    `projects=${forEach([...ancestors(cwd), places.mainRepositoryRoot], 'trust_level="untrusted"')}`,
    `mcp_servers=${forEach(servers, "enabled=false")}`,
    // A `$name` anywhere in the prompt attaches that skill, unless that very skill is turned off.
    `skills={include_instructions=false,bundled={enabled=false},config=[${skills.join(",")}]}`,
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "sandbox_workspace_write={network_access=false,writable_roots=[]}",
    'approval_policy="never"',
    'web_search="disabled"',
    "notify=[]",
    "project_doc_max_bytes=0",
    ...[...FEATURES_OFF, ...(access === "none" ? TOOL_FEATURES : [])].map((name) => `features.${name}=false`),
  ];
}

export const headless: HostHeadless = {
  start: (errand) => ({
    args: [
      ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"],
      // It splits a path at each comma, and one from here leaves out the temporary folder's name.
      ...errand.images.map(({ path }) => `--image=${relative(errand.cwd, path)}`),
      ...["--sandbox", errand.access === "write" ? "workspace-write" : "read-only"],
      ...settings(errand).flatMap((setting) => ["-c", setting]),
      ...(errand.profile ? ["--profile", errand.profile] : []),
      ...modelFlag(errand.model),
      "-",
    ],
  }),
  outcome(stdout) {
    const events = eventsIn(stdout);
    const completed = events.findLast(({ type }) => type === "turn.completed");
    if (!completed) {
      const last = events.findLast(({ type }) => type === "turn.failed" || type === "error");
      return { fault: textAt(last, "error", "message") ?? textAt(last, "message") };
    }
    const last = events.findLast((event) => valueAt(event, ["item", "type"]) === "agent_message");
    return { text: textAt(last, "item", "text"), tokens: tokensOf(completed.usage) };
  },
  providerFile: CONFIG.user,
  profileFile,
  folderVariable: "CODEX_HOME",
  loginHint: "Run `codex login`, or set the key of the provider in its config.toml.",
};
