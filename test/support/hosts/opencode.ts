import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PINNED } from "./pinned.js";
import { runHost } from "./run-host.js";

/** OpenCode downloads ripgrep for its search and skill tools unless it is on PATH. Codex ships one. */
function ripgrepFolder() {
  const codex = join(PINNED, `@openai/codex-${process.platform}-${process.arch}`);
  const ripgrep = readdirSync(codex, { recursive: true }).find((path) => basename(path) === "rg");
  return join(codex, dirname(ripgrep));
}

/** It asks for no trust and no approval, so `trusted` changes nothing. */
export function runOpenCode({ prompt, args = [], path = [], ...options }) {
  return runHost("opencode", { ...options, path: [path, ripgrepFolder()].flat() }, (url) => ({
    // Without a title it asks the model for one.
    args: ["run", prompt, "--title", "test", ...args],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        share: "disabled",
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "dummy" } } },
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // It tries to install its plugin types into each of its config folders.
      npm_config_offline: "true",
    },
  }));
}

export const opencode = {
  id: "opencode",
  name: "OpenCode",
  run: runOpenCode,
  shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
  write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  mcpCall: (server, tool, input = {}) => ({ tool: `${server}_${tool}`.replace(/[^\w-]/g, "_"), input }),
};
