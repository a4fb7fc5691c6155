import { realpathSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import { parseToml } from "../../../src/base/toml.js";
import { writeTree } from "../tree.js";
import { namesIn, runHost } from "./run-host.js";

const TRUSTED_FLAGS = ["--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"];

/** `trustProject` is the project's trust alone, without that of hooks and tools. */
export function runCodex({ prompt, trusted = false, trustProject = trusted, args = [], ...options }) {
  return runHost("codex", options, (url) => {
    const folder = options.env?.CODEX_HOME ?? join(options.home, ".codex");
    const profile = standInProfile(url);
    if (trustProject) profile.projects = { [realpathSync(options.project)]: { trust_level: "trusted" } };
    if (trusted) profile.mcp_servers = approvedServers([folder, join(options.project, ".codex")]);
    // A profile is layered over the user's config.toml, which so stays as the test left it.
    writeTree(folder, { "stand-in.config.toml": stringify(profile) });
    return {
      args: [
        "exec",
        prompt,
        "--profile",
        "stand-in",
        "--skip-git-repo-check",
        ...(trusted ? TRUSTED_FLAGS : []),
        ...args,
      ],
      env: { MOCK_KEY: "dummy" },
    };
  });
}

/** The hooks that Codex itself finds, each with the `key` and `currentHash` that a user's approval records. */
export async function listCodexHooks(options) {
  async function talk({ stdin, stdout }) {
    const send = (id, method, params) => stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    send(1, "initialize", { clientInfo: { name: "test", version: "1" } });
    send(2, "hooks/list", { cwds: [options.project] });
    const replies = [];
    for await (const line of createInterface({ input: stdout })) {
      replies.push(JSON.parse(line));
      if (replies.at(-1).id === 2) stdin.end();
    }
    return replies.find(({ id }) => id === 2);
  }
  const { stdout: reply } = await runHost("codex", options, (url) => ({
    // This command takes no profile.
    args: ["app-server", ...asFlags(standInProfile(url))],
    env: { MOCK_KEY: "dummy" },
    talk,
  }));
  return reply.result.data[0].hooks;
}

/** For `talk` with `codex app-server`. `say` waits for the turn to end, and gives its id. */
export async function appServerClient({ stdin, stdout }) {
  const lines = createInterface({ input: stdout })[Symbol.asyncIterator]();
  async function until(isWanted) {
    const message = JSON.parse((await lines.next()).value);
    return isWanted(message) ? message : until(isWanted);
  }
  async function call(method, params) {
    stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
    return (await until(({ id }) => id === method)).result;
  }
  async function say(threadId, text = "Go on") {
    const { turn } = await call("turn/start", { threadId, input: [{ type: "text", text }] });
    await until(({ method }) => method === "turn/completed");
    return turn.id;
  }
  await call("initialize", { clientInfo: { name: "test", version: "1" }, capabilities: { experimentalApi: true } });
  return { call, say };
}

export const asFlags = (table, prefix = "") =>
  Object.entries(table).flatMap(([key, value]) =>
    typeof value === "object" ? asFlags(value, `${prefix}${key}.`) : ["-c", `${prefix}${key}=${JSON.stringify(value)}`],
  );

export const standInProfile = (url) => ({
  model: "gpt-5.5",
  model_provider: "stand-in",
  check_for_update_on_startup: false,
  // A login shell reads /etc/profile, which on Debian replaces PATH.
  allow_login_shell: false,
  // It would wait one second for servers, and the stand-in calls their tools at once. With 0, each has its own timeout.
  mcp_optional_startup_grace_ms: 0,
  analytics: { enabled: false },
  // Otherwise Codex tries to fetch its plugin catalogue on every start.
  features: { plugins: false },
  model_providers: {
    "stand-in": { name: "stand-in", base_url: `${url}/v1`, env_key: "MOCK_KEY", wire_api: "responses" },
  },
});

function approvedServers(folders) {
  const files = folders.map((folder) => join(folder, "config.toml"));
  const names = namesIn(files, "mcp_servers", parseToml);
  return Object.fromEntries(names.map((name) => [name, { default_tools_approval_mode: "approve" }]));
}

export const codex = {
  id: "codex",
  name: "Codex",
  run: runCodex,
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  write(path, content) {
    const lines = content.replace(/\n$/, "").replace(/^/gm, "+");
    return { tool: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch\n` };
  },
  mcpCall: (server, tool, input = {}) => [
    { tool: "tool_search", input: { query: `${server} ${tool}` } },
    { tool: tool.replace(/\W/g, "_"), namespace: `mcp__${server.replace(/\W/g, "_")}`, input },
  ],
};
