// What `kitbag trust` asks about comes from several jobs. It is put together here, above them all, for both doors.
import type { WorkspaceOptions } from "./config/workspace.js";
import { trustWithServers } from "./disclosure/probe/trust-servers.js";
import { requestsOfRender } from "./frontend/render/permission.js";
import type { TrustResult } from "./library/review-trust.js";
import type { ConfirmTrust } from "./library/trust-request.js";
import { requestsOfChecks } from "./verify/trust.js";

/** Has `confirm` accept what the repository asks for, unless all is accepted already, and records that outside it. */
export function trustRepository(options: WorkspaceOptions & { confirm: ConfirmTrust }): Promise<TrustResult> {
  return trustWithServers(options, (workspace) => {
    const { requests, diagnostics } = requestsOfChecks(workspace);
    return { requests: [...requests, ...requestsOfRender(workspace)], diagnostics };
  });
}
