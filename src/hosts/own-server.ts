import { FOLDER_VARIABLE, type Server } from "../portable/artifact.js";
import { generated } from "../portable/files.js";
import type { Host } from "./host.js";
import { ownHook } from "./own-hook.js";
import { runtimeText } from "./runtime-text.js";

const SERVER_FILE = "kitbag-server.mjs";

/** How `kitbag mcp` is delivered. It has the hook's name. */
export function ownServer(host: Host): Server {
  const { id, source } = ownHook();
  return {
    id,
    source,
    type: "stdio",
    command: ["node"],
    args: [[{ name: FOLDER_VARIABLE }, `/${SERVER_FILE}`], ["mcp"], ["--host"], [host.id]],
    env: {},
    files: new Map([[SERVER_FILE, generated(runtimeText("kitbag-server"))]]),
  };
}
