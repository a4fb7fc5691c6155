import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { findOnPath } from "../base/environment.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, hostPlaces } from "../hosts/hosts.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { McpServer } from "../hosts/server-support.js";
import { packageParts } from "../library/package-parts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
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

const BROWSER_PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];

export interface Integrations {
  servers: McpServer[];
  statusOf(id: string): IntegrationStatus;
  diagnostics: Diagnostic[];
}

/** The servers that `prepare` could deliver, and that are accepted. */
function offeredServers({ workspace, catalogs, scans, repositoryTrusted }: ResolvedLibrary): McpServer[] {
  const listed = [catalogs.project, catalogs.personal].flatMap((opened) => {
    if (!opened || (opened.place.owner === "repository" && !repositoryTrusted)) return [];
    return [...opened.catalog.items.mcp.values()].filter(
      (item) => opened.parts.server(item).request?.accepted !== false,
    );
  });
  return [
    ...listed.map(({ id, index }) => ({ name: id, file: index })),
    ...packageParts(workspace, scans).flatMap(({ source, servers }) =>
      servers.map(({ id }) => ({ name: id, file: `package ${source.scope}` })),
    ),
  ];
}

function enabledServers(library: ResolvedLibrary, hosts: readonly Host[], diagnostics: Diagnostic[]): McpServer[] {
  const places = hostPlaces(library.workspace);
  const read = settingsReader(places, diagnostics);
  const broken = [library.catalogs.project, library.catalogs.personal].filter((catalog) => catalog?.broken);
  diagnostics.push(...broken.flatMap((catalog) => catalog?.diagnostics.map(asWarning) ?? []));
  return [...hosts.flatMap((host) => host.mcp.enabledServers(places, read)), ...offeredServers(library)];
}

/** Reads settings only: nothing is started or contacted. With no host, any host's servers and tools count. */
export function findIntegrations(library: ResolvedLibrary, host: Host | undefined): Integrations {
  const { env, settings } = library.workspace;
  const hosts = host ? [host] : HOSTS;
  const diagnostics: Diagnostic[] = [];
  const servers = enabledServers(library, hosts, diagnostics);

  function statusOf(id: string): IntegrationStatus {
    const name = id.toLowerCase();
    const unverified = (reason: string): IntegrationStatus => ({ id, status: "unverified", reason });
    const server = servers.find((candidate) => name === "mcp" || candidate.name.toLowerCase() === name);
    if (server) return unverified(`MCP server ${server.name} is in ${server.file}`);

    const withTool = hosts.find(({ tools }) => Object.hasOwn(tools, name));
    if (withTool && settings["policy.network"] === "deny") {
      return { id, status: "unavailable", reason: 'policy.network is "deny"', hint: "Allow it in kitbag's settings." };
    }
    if (withTool) return unverified(`${withTool.name} has ${withTool.tools[name]}`);
    const browser = name === "browser" && BROWSER_PROGRAMS.find((program) => findOnPath(program, env));
    if (browser) return unverified(`${browser} is on PATH`);

    const wanted = name === "mcp" ? "MCP server" : `MCP server named ${id}`;
    const lacksTool =
      name === "browser" ? "no Chromium is on PATH" : `neither kitbag nor ${host?.name ?? "a host"} provides it`;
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
