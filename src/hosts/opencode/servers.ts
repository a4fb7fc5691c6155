import type { ServerSupport } from "../server-support.js";
import { ownPath } from "./paths.js";

export const servers: ServerSupport = {
  file: { ...ownPath("opencode.json"), project: "opencode.json", alternatives: ["opencode.jsonc"] },
  key: "mcp",
  folder: ownPath("servers"),
  translate: () => ({ gaps: ["kitbag cannot translate servers yet"] }),
  where: "mcp in its settings",
  enabledServers: () => [],
};
