import { executable } from "./tree.js";

const variable = (name) => `\${${name}}`;
const ROOT = variable("CLAUDE_PLUGIN_ROOT");

const SERVER = `import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
const motto = readFileSync(new URL("motto.txt", import.meta.url), "utf8");
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "motto", description: "Tells the motto.", inputSchema: { type: "object", properties: {} } }] },
    "tools/call": { content: [{ type: "text", text: "Served " + motto + " for " + process.env.KEY }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
}
`;

const GREET = `#!/bin/sh
printf '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"Greeted with %s"}}' "$(cat "$CLAUDE_PLUGIN_ROOT/motto.txt")"
`;

/** A Claude Code plugin with no skill. Its hook and its server both read a file of the plugin's. */
export const GREETER = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "greeter" }),
  "hooks/hooks.json": JSON.stringify({
    // Unquoted, as most authors write it.
    hooks: { SessionStart: [{ matcher: "startup|clear", hooks: [{ type: "command", command: `${ROOT}/greet.sh` }] }] },
  }),
  ".mcp.json": JSON.stringify({
    notes: { command: "node", args: [`${ROOT}/server.mjs`], env: { KEY: variable("NOTES_KEY") } },
  }),
  "commands/hello.md": "Say hello.\n",
  "greet.sh": executable(GREET),
  "server.mjs": SERVER,
  "motto.txt": "pack-light",
};
