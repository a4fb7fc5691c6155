import { join } from "node:path";
import { expect, test } from "vitest";
import { sweeps } from "../support/depth.js";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { sandbox } from "../support/sandbox.js";
import { readTree, writeTree } from "../support/tree.js";

const SERVER = `import { createInterface } from "node:readline";
const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "echo", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "shout", description: "Shouts.", inputSchema: { type: "object", properties: { word: { type: "string" } } } }] }),
  "tools/call": (call) => ({ content: [{ type: "text", text: call.arguments.word.toUpperCase() }] }),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}`;

function settingsFor(script) {
  const usual = JSON.stringify({ mcpServers: { "my-echo": { command: "node", args: [script] } } });
  const mcp = { "my-echo": { type: "local", command: ["node", script] } };
  return {
    claude: { ".mcp.json": usual },
    codex: { ".codex/config.toml": `[mcp_servers.my-echo]\ncommand = "node"\nargs = [${JSON.stringify(script)}]\n` },
    pi: { ".pi/mcp.json": usual },
    gemini: { ".gemini/settings.json": usual },
    opencode: { "opencode.json": JSON.stringify({ mcp }), ".opencode/": "" },
  };
}

test.each(HOST_DRIVERS.filter(sweeps))("$name runs a command, writes a file and calls an MCP tool", async (host) => {
  const { root, home, project } = sandbox();
  writeTree(root, { "server.mjs": SERVER });
  writeTree(project, settingsFor(join(root, "server.mjs"))[host.id]);
  const script = inTurn(
    host.shell("printenv COLOUR"),
    host.write(join(project, "note.txt"), "One\ntwo\n"),
    host.mcpCall("my-echo", "shout", { word: "quince" }),
  );
  const env = { COLOUR: "vermilion" };
  const { requests, stdout } = await host.run({ home, project, env, prompt: "Pick fruit", script, trusted: true });
  expect(requestText(requests[0])).toContain("Pick fruit");
  expect(requestText(requests.at(-1))).toMatch(/vermilion.*QUINCE/s);
  expect(readTree(project)["note.txt"]).toBe("One\ntwo\n");
  expect(stdout).toContain("Done.");
});
