// A repository's host files can start any program. Trusting the repository does not cover them: each entry is accepted
// as it stands, by `kitbag trust`. No other command asks, since only a probe starts them.
import { portableRelative } from "../../base/paths.js";
import { printableLine } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { hostPlaces } from "../../hosts/hosts.js";
import { isRepositoryFile } from "../../hosts/read-settings.js";
import type { Connection } from "../../hosts/server-reading.js";
import { braced } from "../../hosts/server-spelling.js";
import { trustJudge } from "../../library/trust.js";
import type { TrustRequest } from "../../library/trust-request.js";
import { fingerprintOf } from "../../library/trust-rules.js";
import { renderTemplate, type Template, variablesOf } from "../../portable/template.js";
import type { ConfiguredServer } from "../configured-servers.js";
import { deliveryOf, isAsOffered } from "./delivered-servers.js";

const asWritten = (template: Template): string => renderTemplate(template, braced);

/** Leaves out the values of variables and headers, where people keep their tokens. */
function summaryOf(connection: Exclude<Connection, { type: "host-only" }>): string {
  if (connection.type === "stdio") {
    const { env, command, args } = connection;
    return ["runs", ...Object.keys(env).map((name) => `${name}=…`), ...[command, ...args].map(asWritten)].join(" ");
  }
  const sent = Object.values(connection.headers).flatMap(variablesOf);
  return `connects to ${asWritten(connection.url)}${sent.map(({ name }) => `, sending $${name}`).join("")}`;
}

/** The servers that a probe could start or contact on the repository's word alone. */
export function serverRequests(workspace: Workspace, servers: ConfiguredServer[]): Map<ConfiguredServer, TrustRequest> {
  const places = hostPlaces(workspace);
  const { judge } = trustJudge(workspace);
  const requests = new Map<ConfiguredServer, TrustRequest>();
  for (const server of servers) {
    const { host, file, connection } = server;
    if (!host || !isRepositoryFile(places, file) || !connection || connection.type === "host-only") continue;
    if (isAsOffered(workspace, server, servers) || judge(deliveryOf(host, server.name, connection)).accepted) continue;
    const name = `${server.name} in ${portableRelative(places.repositoryRoot, file)}`;
    const [summary, fingerprint] = [printableLine(summaryOf(connection)), fingerprintOf(connection)];
    requests.set(server, judge({ kind: "server", name, summary, fingerprint }));
  }
  return requests;
}
