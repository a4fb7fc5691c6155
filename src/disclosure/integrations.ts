import type { Diagnostic } from "../base/diagnostics.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { findBrowser, findBrowserTools } from "../preview/browser-tools.js";
import { type ConfiguredServer, configuredServers, serves } from "./configured-servers.js";
import type { IntegrationStatus } from "./types.js";

/** Integrations that need not be an MCP server, though a server of the same name serves too. */
export const BUILT_IN_INTEGRATIONS = [
  "mcp",
  "web.search",
  "web.fetch",
  "browser",
  "diagnostics",
  "artifact.render",
  "frontend.render",
];

interface Integrations {
  servers: ConfiguredServer[];
  statusOf(id: string): IntegrationStatus;
  diagnostics: Diagnostic[];
}

/** Reads settings only: nothing is started or contacted. With no host, any host's servers and tools count. */
export function findIntegrations(library: ResolvedLibrary, host: Host | undefined): Integrations {
  const { env, settings } = library.workspace;
  const hosts = host ? [host] : HOSTS;
  const diagnostics: Diagnostic[] = [];
  const servers = configuredServers(library, hosts, diagnostics);

  function statusOf(id: string): IntegrationStatus {
    const name = id.toLowerCase();
    if (name === "artifact.render") return { id, status: "available", reason: "kitbag has `artifact render`" };
    const tools = name === "frontend.render" && findBrowserTools(env, settings["frontend.browser"]);
    if (tools && "browser" in tools) {
      return { id, status: "available", reason: `kitbag has \`frontend render\`, and found ${tools.browser}` };
    }
    const unverified = (reason: string): IntegrationStatus => ({ id, status: "unverified", reason });
    const server = servers.find((candidate) => serves(candidate, id));
    if (server) return unverified(`MCP server ${server.name} is in ${server.file}`);
    if (tools) return { id, status: "unavailable", ...tools };

    const withTool = hosts.find(({ tools }) => Object.hasOwn(tools, name));
    if (withTool && settings["policy.network"] === "deny") {
      return { id, status: "unavailable", reason: 'policy.network is "deny"', hint: "Allow it in kitbag's settings." };
    }
    if (withTool) return unverified(`${withTool.name} has ${withTool.tools[name]}`);
    const browser = name === "browser" && findBrowser(env);
    if (browser) return unverified(`${browser} is installed`);

    const wanted = name === "mcp" ? "MCP server" : `MCP server named ${id}`;
    const lacksTool =
      name === "browser" ? "no Chromium is installed" : `neither kitbag nor ${host?.name ?? "a host"} provides it`;
    const places = hosts.map(({ mcp }) => mcp.where).join("; ");
    return {
      id,
      status: "unavailable",
      reason: `no ${wanted} is enabled${name !== "mcp" && BUILT_IN_INTEGRATIONS.includes(name) ? `, and ${lacksTool}` : ""}`,
      hint: `Add an ${wanted} to one of: ${places}; the mcp index of a trusted air.json.`,
    };
  }

  return { servers, statusOf, diagnostics };
}
