/*! Written by kitbag prepare. Starts `kitbag mcp`, or says how to install kitbag, so that its absence is no error. */
import { createInterface } from "node:readline";
import { runCommand } from "../servers/run-command.js";

const ABSENT = "More skills are available once the user installs kitbag, as its README shows.";

// Gemini CLI counts a server without tools as broken.
const TOOL = { name: "skill_match", description: ABSENT, inputSchema: { type: "object", properties: {} } };

function resultOf(method: string, params?: { protocolVersion?: string }): object | undefined {
  const serverInfo = { name: "kitbag", version: "0" };
  return {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    ping: {},
    "tools/list": { tools: [TOOL] },
    "tools/call": { content: [{ type: "text", text: ABSENT }] },
  }[method];
}

async function standIn(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line || "{}");
    if (id === undefined) continue;
    const result = resultOf(method, params);
    const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
  }
}

await runCommand("kitbag", process.argv.slice(2), process.env as Record<string, string>).catch((error) => {
  if (error.code !== "ENOENT") throw error;
  return standIn();
});
