const TOOL = {
  name: "report",
  description: "Reports what the server was given.",
  inputSchema: { type: "object", properties: {} },
};

/** A whole MCP server but for its transport. Its one tool answers with `seen`, in a form that no host alters. */
export function answer({ id, method, params }, seen) {
  if (id === undefined || method === undefined) return undefined;
  const results = {
    initialize: () => ({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "reporter", version: "1" },
    }),
    ping: () => ({}),
    "tools/list": () => ({ tools: [TOOL] }),
    "tools/call": () => ({
      content: [{ type: "text", text: `SEEN:${Buffer.from(JSON.stringify(seen)).toString("base64url")}:END` }],
    }),
  };
  const outcome = results[method]
    ? { result: results[method]() }
    : { error: { code: -32601, message: "No such method" } };
  return { jsonrpc: "2.0", id, ...outcome };
}
