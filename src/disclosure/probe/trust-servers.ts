import { openWorkspace, type WorkspaceOptions } from "../../config/workspace.js";
import { HOSTS } from "../../hosts/hosts.js";
import { resolveLibrary } from "../../library/resolve.js";
import { type MoreRequests, type TrustResult, trustRepository } from "../../library/review-trust.js";
import { recordTrust } from "../../library/trust.js";
import type { ConfirmTrust, TrustRequest } from "../../library/trust-request.js";
import { configuredServers } from "../configured-servers.js";
import { serverRequests } from "./repository-servers.js";

/** `trustRepository`, and then the same for the servers in the repository's host files. */
export async function trustWithServers(
  options: WorkspaceOptions & { confirm: ConfirmTrust },
  more?: MoreRequests,
): Promise<TrustResult> {
  const result = await trustRepository(options, more);
  if (!result.trusted) return result;
  const workspace = { ...openWorkspace(options), trustedForThisRun: false, namedCatalog: {} };
  const servers = configuredServers(await resolveLibrary(workspace), HOSTS, []);
  const requests = (): TrustRequest[] => [...serverRequests(workspace, servers).values()];
  const asked = requests();
  const trusted = asked.every(({ accepted }) => accepted) || (await options.confirm(result.repository, asked));
  if (trusted && asked.length > 0) await recordTrust(workspace, asked);
  return { ...result, trusted, requests: [...result.requests, ...requests()] };
}
