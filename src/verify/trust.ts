// The commands of verify.toml are accepted one by one, as they stand. Only `trust` and `verify` ask about them, since
// nothing else runs them. Discovered commands are kitbag's own, and trusting the repository covers them.
import { toDiagnostic, UserError } from "../base/errors.js";
import { portableRelative } from "../base/paths.js";
import { nameSome, printableLine } from "../base/text.js";
import type { Workspace, WorkspaceOptions } from "../config/workspace.js";
import { trustWithServers } from "../disclosure/probe/trust-servers.js";
import { type MoreRequests, type TrustResult, trustRepository } from "../library/review-trust.js";
import { recordTrust, TRUST_HINT, trustJudge } from "../library/trust.js";
import type { ConfirmTrust, TrustRequest } from "../library/trust-request.js";
import { fingerprintOf } from "../library/trust-rules.js";
import { type CheckSet, readCheckSet } from "./check-set.js";
import type { VerifyOptions } from "./types.js";

function checkRequests(workspace: Workspace, { path, folder, checks }: CheckSet): TrustRequest[] {
  const { judge } = trustJudge(workspace);
  const place = portableRelative(workspace.project.repositoryRoot, folder);
  return checks.map(({ id, command }) =>
    judge({
      kind: "check",
      name: place ? `${id} in ${place}` : id,
      summary: `\`kitbag verify\` runs ${printableLine(command)}`,
      ...(path && { fingerprint: fingerprintOf(command) }),
    }),
  );
}

const requestsOfChecks: MoreRequests = (workspace) => {
  try {
    return { requests: checkRequests(workspace, readCheckSet(workspace.project)), diagnostics: [] };
  } catch (error) {
    // What cannot be read is not accepted, and costs nothing else its answer.
    return { requests: [], diagnostics: [toDiagnostic(error)] };
  }
};

/** Has `confirm` accept what the repository asks for, unless all is accepted already, and records that outside it. */
export function trustWithChecks(options: WorkspaceOptions & { confirm: ConfirmTrust }): Promise<TrustResult> {
  return trustWithServers(options, requestsOfChecks);
}

export function refuseUntrusted(workspace: Workspace): void {
  if (trustJudge(workspace).trusted) return;
  const message = "This repository is not trusted, so its checks do not run";
  throw new UserError("REPOSITORY_UNTRUSTED", message, { hint: TRUST_HINT });
}

/** Throws unless the repository and these checks are accepted, now or earlier. */
export async function requireTrust(workspace: Workspace, set: CheckSet, options: VerifyOptions): Promise<void> {
  const { confirmTrust: confirm } = options;
  const unaccepted = (): TrustRequest[] => checkRequests(workspace, set).filter(({ accepted }) => !accepted);
  if (confirm && !trustJudge(workspace).trusted) {
    // A yes to the repository covers its skills too, so the question shows them.
    await trustRepository({ ...options, confirm }, requestsOfChecks);
  } else if (confirm && unaccepted().length > 0) {
    const asked = unaccepted();
    if (await confirm(workspace.project.repositoryRoot, asked)) await recordTrust(workspace, asked);
  }
  refuseUntrusted(workspace);
  const names = unaccepted().map(({ name }) => name);
  if (names.length === 0) return;
  const message = `No check ran, since you have not accepted the present command of ${nameSome(names)}`;
  throw new UserError("CHECKS_UNTRUSTED", message, { path: set.path, hint: TRUST_HINT });
}
