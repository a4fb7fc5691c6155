import { join } from "node:path";
import { entriesAt, stringsAt, valueAt } from "../base/records.js";
import type { Host, HostPlaces, McpServer, SettingsReader } from "./host.js";
import { TERMINAL_AGENT_CAPABILITIES } from "./terminal-agent.js";

function configFolder({ env, home }: HostPlaces): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const userFile = join(places.env.CLAUDE_CONFIG_DIR || places.home, ".claude.json");
  const projectFile = join(places.projectRoot, ".mcp.json");
  const user = read(userFile);
  const local = valueAt(user, ["projects", places.repositoryRoot]);
  const settings = [
    local,
    read(join(configFolder(places), "settings.json")),
    read(join(places.projectRoot, ".claude/settings.json")),
    read(join(places.projectRoot, ".claude/settings.local.json")),
  ];
  const declined = settings.flatMap((data) => stringsAt(data, ["disabledMcpjsonServers"]));
  const disabled = stringsAt(local, ["disabledMcpServers"]);
  const serversIn = (data: unknown, file: string): McpServer[] =>
    entriesAt(data, ["mcpServers"]).map(([name]) => ({ name, file }));
  return [
    ...serversIn(local, userFile),
    ...serversIn(read(projectFile), projectFile).filter(({ name }) => !declined.includes(name)),
    ...serversIn(user, userFile),
  ].filter(({ name }) => !disabled.includes(name));
}

export const claude: Host = {
  id: "claude",
  name: "Claude Code",
  program: "claude",
  sessionVariable: "CLAUDECODE",
  configFolder,
  skills: {
    projectFolder: ".claude/skills",
    userFolder: (places) => join(configFolder(places), "skills"),
    alsoReads: { project: [], user: () => [] },
    shipped: { ids: ["claude-api", "workflow-authoring"], wins: true },
    depth: 1,
    followsLinkedFile: true,
    onClash: "user-wins",
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: { "web.search": "WebSearch", "web.fetch": "WebFetch" },
  mcp: { where: "mcpServers in .mcp.json or ~/.claude.json", enabledServers },
};
