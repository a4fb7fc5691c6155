import { extname } from "node:path";

const CONTRACT = "The event arrives as JSON on stdin, in Claude Code's form on every host. Print a reply, or nothing.";

// It imports nothing at the top, so that it runs as either kind of module.
const NODE_HOOK = `#!/usr/bin/env node
// ${CONTRACT}

function decide({ tool_name, tool_input }) {
  // Add context:  return { additionalContext: "Remember to run the tests." };
  // Deny a call:  return { permissionDecision: "deny", permissionDecisionReason: "Not on main." };
  // Rewrite it:   return { updatedInput: { ...tool_input, command: "npm test" } };
  return undefined;
}

import("node:stream/consumers").then(async ({ json }) => {
  const event = await json(process.stdin);
  const reply = decide(event);
  if (reply) console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event.hook_event_name, ...reply } }));
});
`;

const OTHER_LANGUAGES = new Map([
  [".py", ["python3", "import json, sys\n\nevent = json.load(sys.stdin)"]],
  [".rb", ["ruby", 'require "json"\n\nevent = JSON.parse($stdin.read)']],
]);

/** A new hook's script, in the language that its name suggests. It changes nothing until its author makes it. */
export function hookScript(name: string): string {
  if (/\.[cm]?[jt]s$/.test(name)) return NODE_HOOK;
  const [interpreter, reading] = OTHER_LANGUAGES.get(extname(name)) ?? ["sh", "event=$(cat)"];
  const denying = "To deny a tool call, print the reason to stderr and exit 2.";
  return `#!/usr/bin/env ${interpreter}\n# ${CONTRACT}\n# ${denying}\n${reading}\n`;
}

/** A stdio MCP server with one tool, which needs nothing installed. */
export function serverScript(id: string): string {
  return `// An MCP server over stdio: one JSON-RPC message on each line. Add your tools to TOOLS.
import { createInterface } from "node:readline";

const TOOLS = [
  {
    name: "echo",
    description: "Repeats the text that it is given.",
    inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    run: ({ text }) => text,
  },
];

const METHODS = new Map(
  Object.entries({
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: ${JSON.stringify(id)}, version: "0.1.0" },
    }),
    ping: () => ({}),
    "tools/list": () => ({ tools: TOOLS.map(({ run, ...tool }) => tool) }),
    async "tools/call"({ name, arguments: input }) {
      const tool = TOOLS.find((known) => known.name === name);
      if (!tool) throw new Error("There is no tool " + name);
      return { content: [{ type: "text", text: String(await tool.run(input ?? {})) }] };
    },
  }),
);

async function answer(method, params) {
  if (!METHODS.has(method)) return { error: { code: -32601, message: "There is no method " + method } };
  try {
    return { result: await METHODS.get(method)(params ?? {}) };
  } catch (error) {
    return { error: { code: -32603, message: error.message } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line.trim() || "{}");
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(await answer(method, params)) }));
}
`;
}
