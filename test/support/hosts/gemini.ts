import { rmSync } from "node:fs";
import { join } from "node:path";
import { readTextIfExists } from "../../../src/base/files.js";
import { parseJsonc } from "../../../src/base/jsonc.js";
import { writeTree } from "../tree.js";
import { runHost } from "./run-host.js";

const forStandIn = (settings) => ({
  ...settings,
  security: { ...settings.security, auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  general: { ...settings.general, enableAutoUpdate: false, enableAutoUpdateNotification: false },
});

/** Rejects with exit code 55 in a folder that it does not trust. */
export async function runGemini({ prompt, trusted = false, args = [], ...options }) {
  // These settings have no flag, so the user's file holds them for the length of the run.
  const folder = join(options.env?.GEMINI_CLI_HOME ?? options.home, ".gemini");
  const file = join(folder, "settings.json");
  const before = readTextIfExists(file);
  writeTree(folder, { "settings.json": JSON.stringify(forStandIn(parseJsonc(before ?? "{}", file))) });
  try {
    return await runHost("gemini", options, (url) => ({
      args: ["--model", "gemini-2.5-pro", ...(trusted ? ["--approval-mode", "yolo"] : []), ...args, "-p", prompt],
      env: {
        GEMINI_API_KEY: "dummy",
        GOOGLE_GEMINI_BASE_URL: url,
        // Otherwise it starts twice, only to raise its heap limit.
        GEMINI_CLI_NO_RELAUNCH: "true",
        ...(trusted && { GEMINI_CLI_TRUST_WORKSPACE: "true" }),
      },
    }));
  } finally {
    if (before === undefined) rmSync(file);
    else writeTree(folder, { "settings.json": before });
  }
}

export const gemini = {
  id: "gemini",
  name: "Gemini CLI",
  run: runGemini,
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  mcpCall: (server, tool, input = {}) => ({ tool: `mcp_${server}_${tool}`, input }),
};
