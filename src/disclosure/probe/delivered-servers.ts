// What kitbag itself puts in a host's file needs no yes of its own.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { unlessBroken } from "../../base/errors.js";
import { readBytes } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import type { Workspace } from "../../config/workspace.js";
import type { Host } from "../../hosts/host.js";
import { hostPlaces } from "../../hosts/hosts.js";
import { ownServer } from "../../hosts/own-server.js";
import type { Connection } from "../../hosts/server-reading.js";
import { recordTrust, trustJudge } from "../../library/trust.js";
import { fingerprintOf, type Request } from "../../library/trust-rules.js";
import type { Server } from "../../portable/artifact.js";
import type { WantedFiles } from "../../portable/files.js";
import type { ConfiguredServer } from "../configured-servers.js";

function asDelivered(
  workspace: Workspace,
  host: Host,
  server: Server,
): { connection?: Connection; files?: WantedFiles } {
  const { entry, files } = host.mcp.translate(server, "project");
  return { connection: entry && host.mcp.connection(entry, hostPlaces(workspace)), files };
}

function holdsFiles(folder: string, files: WantedFiles = new Map()): boolean {
  return [...files].every(([path, { hash }]) => unlessBroken(() => sha256(readBytes(join(folder, path)))) === hash);
}

/**
 * Whether it is what `prepare` writes for kitbag's own server, or for an accepted one among `all`. Its files count too:
 * an entry that starts a launcher is the same whatever that runs.
 */
export function isAsOffered(
  workspace: Workspace,
  { name, host, connection }: ConfiguredServer,
  all: ConfiguredServer[],
): boolean {
  if (!host) return false;
  const folder = join(workspace.project.root, host.mcp.folder.project, name);
  return [ownServer(host), ...all.map(({ offer }) => offer)].some((offer) => {
    if (offer?.id !== name) return false;
    const wanted = asDelivered(workspace, host, offer);
    return isDeepStrictEqual(wanted.connection, connection) && holdsFiles(folder, wanted.files);
  });
}

/** How an entry that `prepare` wrote is filed among the operator's answers. It is never shown. */
export function deliveryOf(host: Host, id: string, connection: Connection): Request {
  return { kind: "server", name: `${id} for ${host.id}`, summary: "", fingerprint: fingerprintOf(connection) };
}

/** For servers that `isAsOffered` cannot know later, as only this run has their catalog or their secrets. */
export async function recordDeliveries(workspace: Workspace, hosts: Host[], servers: Server[]): Promise<void> {
  const { judge } = trustJudge(workspace);
  const unknown = hosts
    .flatMap((host) =>
      servers.flatMap((server) => {
        const { connection } = asDelivered(workspace, host, server);
        return connection ? deliveryOf(host, server.id, connection) : [];
      }),
    )
    .filter((delivery) => !judge(delivery).accepted);
  if (unknown.length > 0) await recordTrust(workspace, unknown);
}
