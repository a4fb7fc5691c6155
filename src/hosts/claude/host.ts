import type { Host } from "../host.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { allowRules } from "./allow-rules.js";
import { hooks } from "./hooks.js";
import { configFolder, ownPath } from "./paths.js";
import { servers } from "./servers.js";
import { stepsLeft } from "./trust.js";

export const claude: Host = {
  id: "claude",
  name: "Claude Code",
  program: "claude",
  sessionVariable: "CLAUDECODE",
  promptFlag: "--append-system-prompt",
  configFolder,
  skills: {
    folder: ownPath("skills"),
    airFolder: ".claude/skills",
    alsoReads: { project: [], user: () => [] },
    shipped: { ids: ["claude-api", "workflow-authoring"], wins: true },
    depth: 1,
    followsLinkedFile: true,
    onClash: "user-wins",
    canHide: true,
    reach: { ...FULL_REACH, namesByFolder: true },
    listing: {
      overheadBytes: 5,
      names: 1,
      hasPath: false,
      longestDescription: 1536,
      limit: {
        size: 30_000,
        unit: "characters",
        shipped: 6400,
        variable: "SLASH_COMMAND_TOOL_CHAR_BUDGET",
        effect: "shows some by name only",
      },
    },
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: { "web.search": "WebSearch", "web.fetch": "WebFetch" },
  mcp: servers,
  allowRules,
  hooks,
  stepsLeft,
};
