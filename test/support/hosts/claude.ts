import { join } from "node:path";
import { parseJsonc } from "../../../src/base/jsonc.js";
import { namesIn, runHost } from "./run-host.js";

/** Under `-p` it asks for no trust, so `trusted` only approves tools. */
export function runClaude({ prompt, trusted = false, args = [], ...options }) {
  return runHost("claude", options, (url) => ({
    // The prompt comes first, or an option that takes a list would swallow it.
    args: ["-p", prompt, "--model", "claude-opus-5-6", ...(trusted ? approveTools(options) : []), ...args],
    env: standInEnv(url),
  }));
}

/** What `claude mcp list` prints. Unlike `-p`, it heeds approvals as an interactive session does. */
export async function listClaudeServers(options) {
  return (await runHost("claude", options, (url) => ({ args: ["mcp", "list"], env: standInEnv(url) }))).stdout;
}

const standInEnv = (url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
});

const serverPrefix = (server) => `mcp__${server.replace(/[^\w-]/g, "_")}`;

function approveTools({ home, project, env }) {
  const files = [join(project, ".mcp.json"), join(env?.CLAUDE_CONFIG_DIR ?? home, ".claude.json")];
  const servers = namesIn(files, "mcpServers", parseJsonc);
  return ["--allowedTools", "Bash", "Read", "Write", "Edit", "Skill", ...servers.map(serverPrefix)];
}

export const claude = {
  id: "claude",
  name: "Claude Code",
  run: runClaude,
  shell: (command) => ({ tool: "Bash", input: { command } }),
  write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  mcpCall(server, tool, input = {}) {
    const name = `${serverPrefix(server)}__${tool}`;
    return [
      { tool: "ToolSearch", input: { query: `select:${name}` } },
      { tool: name, input },
    ];
  },
};
