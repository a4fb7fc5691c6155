import type { ServerSupport } from "../server-support.js";
import { ownPath } from "./paths.js";

export const servers: ServerSupport = {
  file: { ...ownPath("mcp-config.json"), project: ".github/mcp.json" },
  key: "mcpServers",
  folder: ownPath("servers"),
  translate: () => ({ gaps: ["kitbag cannot translate servers yet"] }),
  where: "mcpServers in its settings",
  enabledServers: () => [],
};
