import { UsageError } from "../../base/errors.js";
import { hostsNamed } from "../../hosts/hosts.js";
import { serve } from "../../mcp/server.js";
import type { Handler } from "../command.js";

export const mcp: Handler<{ host?: string; builtInOnly?: boolean }> = async ({ workspace, flags, terminal }) => {
  const { host, builtInOnly, json } = flags;
  if (json) throw new UsageError("USAGE", "mcp prints only the protocol", { hint: "Leave out --json." });
  // A mistyped host should stop the server now, not refuse every load later.
  if (host !== undefined) hostsNamed([host]);
  if (terminal.interactive) terminal.tell(["This is an MCP server, for a host to start. Ctrl-D ends it."]);
  serve({ library: { ...workspace, interactive: false, builtInOnly }, host }, process.stdin, process.stdout);
  return { json: { diagnostics: [] }, text: [] };
};
