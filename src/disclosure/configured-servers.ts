import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import { isRepositoryFile, settingsReader } from "../hosts/read-settings.js";
import type { Connection } from "../hosts/server-reading.js";
import { packageParts } from "../library/package-parts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Server } from "../portable/artifact.js";

export interface ConfiguredServer {
  name: string;
  file: string;
  /** Absent for one that a catalog or package offers. */
  host?: Host;
  /** As a catalog or package offers it. */
  offer?: Server;
  /** Whether the operator wrote it, or trusts where it comes from. A probe asks for more: see `serverRequests`. */
  accepted: boolean;
  /** Absent where its entry names neither a command nor a URL. */
  connection?: Connection;
}

export function serves(server: ConfiguredServer, integration: string): boolean {
  return ["mcp", server.name.toLowerCase()].includes(integration.toLowerCase());
}

/** The servers that `prepare` could deliver, and that are accepted. */
function offeredServers({ workspace, catalogs, scans, repositoryTrusted }: ResolvedLibrary): ConfiguredServer[] {
  const listed = [catalogs.project, catalogs.personal].flatMap((opened) => {
    if (!opened || (opened.place.owner === "repository" && !repositoryTrusted)) return [];
    return [...opened.catalog.items.mcp.values()].flatMap((item) => {
      const { part, request } = opened.parts.server(item);
      return request?.accepted === false ? [] : [{ name: item.id, file: item.index, connection: part }];
    });
  });
  const packaged = packageParts(workspace, scans).flatMap(({ source, servers }) =>
    servers.map((server) => ({ name: server.id, file: `package ${source.scope}`, connection: server })),
  );
  return [...listed, ...packaged].map((server) => ({ ...server, offer: server.connection, accepted: true }));
}

/** Each host's own, strongest first, and then those on offer. */
export function configuredServers(
  library: ResolvedLibrary,
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): ConfiguredServer[] {
  const places = hostPlaces(library.workspace);
  const read = settingsReader(places, diagnostics);
  const broken = [library.catalogs.project, library.catalogs.personal].filter((catalog) => catalog?.broken);
  diagnostics.push(...broken.flatMap((catalog) => catalog?.diagnostics.map(asWarning) ?? []));

  // A teammate may have committed the delivered form of a catalog's server that still waits for review here.
  const isTrusted = (name: string): boolean =>
    library.repositoryTrusted &&
    !library.requests.some((request) => request.kind === "server" && request.name === name && !request.accepted);
  const enabled = hosts.flatMap((host) =>
    host.mcp.enabledServers(places, read).map(({ name, file, entry }) => ({
      name,
      file,
      host,
      accepted: !isRepositoryFile(places, file) || isTrusted(name),
      connection: host.mcp.connection(entry, places),
    })),
  );
  return [...enabled, ...offeredServers(library)];
}
