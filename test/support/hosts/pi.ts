import { join } from "node:path";
import { writeTree } from "../tree.js";
import { runHost } from "./run-host.js";

export function runPi({ prompt, trusted = false, args = [], ...options }) {
  return runHost("pi", options, (baseUrl) => {
    const provider = { baseUrl, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "model" }] };
    writeTree(options.env?.PI_CODING_AGENT_DIR ?? join(options.home, ".pi/agent"), {
      "models.json": JSON.stringify({ providers: { "stand-in": provider } }),
    });
    return {
      args: ["--model", "stand-in/model", ...(trusted ? ["--approve"] : []), ...args, "-p", prompt],
      env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    };
  });
}

export const pi = {
  id: "pi",
  name: "Pi",
  run: runPi,
  shell: (command) => ({ tool: "bash", input: { command } }),
  write: (path, content) => ({ tool: "write", input: { path, content } }),
  /** Unless a server's exposure is `direct`, the model reaches its tools from a script. */
  mcpCall:
    (server, tool, input = {}) =>
    ({ body }) => {
      const identifier = (name) => name.replace(/\W/g, "_");
      const wanted = identifier(`mcp__${server}__${tool}`);
      const declared = body.tools.find(({ name }) => identifier(name) === wanted);
      if (declared) return { tool: declared.name, input };
      return { tool: "codemode", input: { code: `return await tools.${wanted}(${JSON.stringify(input)});` } };
    },
};
