import { ProtocolError } from "@modelcontextprotocol/client";
import { groupBy, valueAt } from "../../base/records.js";
import { count } from "../../base/text.js";
import { LONGEST_TIMER_MS } from "../../base/timers.js";
import type { Workspace } from "../../config/workspace.js";
import { TRUST_HINT, trustJudge } from "../../library/trust.js";
import { Problem } from "../../runtime/servers/problem.js";
import { type ConfiguredServer, serves } from "../configured-servers.js";
import type { CapabilityOptions, IntegrationStatus } from "../types.js";
import { contact, httpStatusOf } from "./contact.js";
import { type Endpoint, endpointOf } from "./endpoint.js";
import { serverRequests } from "./repository-servers.js";

const DEFAULT_TIMEOUT_SECONDS = 10;
/** More would slow each other down past the timeout. */
const AT_ONCE = 8;
const BEST_FIRST = ["available", "unverified", "unavailable"] as const;

/** `reason` follows the server's name. */
type Finding = Omit<IntegrationStatus, "id">;

const skipped = (why: string, hint?: string): Finding => ({
  status: "unverified",
  reason: `was not tried: ${why}`,
  hint,
});
const failed = (why: string): Finding => ({ status: "unavailable", reason: `failed: ${why}` });

/** Never an error's own message: those quote URLs, headers and what the server said, and any may hold a secret. */
function whyFailed(error: unknown): string {
  if (error instanceof Problem) return error.message;
  if (error instanceof ProtocolError) return `it answered with MCP error ${error.code}`;
  const status = httpStatusOf(error) ?? 0;
  if (status >= 300) return `it answered HTTP ${status}`;
  const code = valueAt(error, ["cause", "code"]);
  return typeof code === "string" ? `it cannot be reached (${code})` : "it cannot be reached, or does not speak MCP";
}

async function tryEndpoint(endpoint: Endpoint, options: CapabilityOptions): Promise<Finding> {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, signal } = options;
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutSeconds * 1000), LONGEST_TIMER_MS));
  try {
    signal?.throwIfAborted();
    await contact(endpoint, AbortSignal.any(signal ? [signal, timeout] : [timeout]));
    return { status: "available", reason: "answered" };
  } catch (error) {
    if (signal?.aborted) return skipped("the probe was cut short");
    if (error === timeout.reason) return failed(`it gave no answer in ${count(timeoutSeconds, "second")}`);
    const hasLogin = "headers" in endpoint && new Headers(endpoint.headers).has("authorization");
    if (httpStatusOf(error) !== 401 || hasLogin) return failed(whyFailed(error));
    return { status: "unverified", reason: "asks for a sign-in (HTTP 401), which only the host may hold" };
  }
}

/** What each host would use under each name. A server on offer counts only where no host has that name. */
function inEffect(servers: ConfiguredServer[]): ConfiguredServer[] {
  return [...groupBy(servers, ({ name }) => name).values()].flatMap((namesakes) =>
    [...groupBy(namesakes, ({ host }) => host?.id ?? "").values()]
      .map((layers) => layers.find(({ connection }) => connection) ?? layers[0])
      .filter(({ host }) => host || !namesakes[0].host),
  );
}

/** Contacts the servers, and gives the status of each integration that one of them serves. */
export async function probeServers(
  workspace: Workspace,
  servers: ConfiguredServer[],
  options: CapabilityOptions,
): Promise<(id: string) => IntegrationStatus | undefined> {
  // Even the user's own `npx server` would run the repository's code, if it started there.
  const folder = trustJudge(workspace).trusted ? workspace.project.root : workspace.folders.home;
  const requests = serverRequests(workspace, servers);
  const attempts = new Map<string, Promise<Finding>>();

  async function examine(server: ConfiguredServer): Promise<Finding> {
    const { accepted, connection } = server;
    if (!accepted || requests.get(server)?.accepted === false)
      return skipped("it waits for `kitbag trust`", TRUST_HINT);
    if (!connection) return failed("its entry has no usable command or URL");
    if (connection.type === "host-only") return skipped(`it needs ${connection.needs}`);
    if (connection.type === "stdio" && connection.files) return skipped("it is not delivered", "Run `kitbag prepare`.");
    if (connection.type !== "stdio" && workspace.settings["policy.network"] === "deny") {
      return skipped('policy.network is "deny"');
    }
    try {
      const endpoint = endpointOf(connection, workspace, folder);
      // Several hosts often have the same server.
      const key = JSON.stringify(endpoint);
      const attempt = attempts.get(key) ?? tryEndpoint(endpoint, options);
      attempts.set(key, attempt);
      return await attempt;
    } catch (error) {
      if (error instanceof Problem) return failed(error.message);
      throw error;
    }
  }

  const chosen = inEffect(servers);
  const findings = new Map<ConfiguredServer, Finding>();
  const queue = chosen.values();
  async function work(): Promise<void> {
    for (const server of queue) findings.set(server, await examine(server));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  const bestFirst = BEST_FIRST.flatMap((status) => chosen.filter((server) => findings.get(server)?.status === status));
  return (id) => {
    const server = bestFirst.find((candidate) => serves(candidate, id));
    const finding = server && findings.get(server);
    return finding && { id, ...finding, reason: `MCP server ${server.name} in ${server.file} ${finding.reason}` };
  };
}
