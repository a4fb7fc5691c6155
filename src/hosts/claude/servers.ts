import { join } from "node:path";
import { entriesAt, stringsAt, valueAt } from "../../base/records.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import type { McpServer, ServerSupport } from "../server-support.js";
import { configFolder, ownPath } from "./paths.js";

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

export const servers: ServerSupport = {
  file: { project: ".mcp.json", user: (places) => join(places.env.CLAUDE_CONFIG_DIR || places.home, ".claude.json") },
  key: "mcpServers",
  folder: ownPath("servers"),
  translate: () => ({ gaps: ["kitbag cannot translate servers yet"] }),
  where: "mcpServers in .mcp.json or ~/.claude.json",
  enabledServers,
};
