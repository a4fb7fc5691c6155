import { join } from "node:path";
import { entriesAt, valueAt } from "../../base/records.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import type { McpServer, ServerSupport } from "../server-support.js";
import { CONFIG, ownPath } from "./paths.js";
import { trustsProject } from "./trust.js";

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const [userFile, projectFile] = [CONFIG.user(places), join(places.projectRoot, CONFIG.project)];
  const [user, project] = [read(userFile), read(projectFile)];
  // A trusted project's table is laid over the user's, so `enabled = false` alone can turn a user's server off.
  const serversIn = (config: unknown, file: string, layers: unknown[]): McpServer[] =>
    entriesAt(config, ["mcp_servers"]).flatMap(([name]) => {
      const switches = layers.map((layer) => valueAt(layer, ["mcp_servers", name, "enabled"]));
      return switches.find((enabled) => enabled !== undefined) === false ? [] : [{ name, file }];
    });
  return [
    ...serversIn(project, projectFile, [project, user]),
    ...serversIn(user, userFile, trustsProject(places, user) ? [project, user] : [user]),
  ];
}

export const servers: ServerSupport = {
  file: CONFIG,
  key: "mcp_servers",
  folder: ownPath("servers"),
  translate: () => ({ gaps: ["kitbag cannot translate servers yet"] }),
  where: "[mcp_servers] in .codex/config.toml or ~/.codex/config.toml",
  enabledServers,
};
