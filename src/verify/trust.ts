// The commands of verify.toml are accepted one by one, as they stand. Only `trust` and `verify` ask about them, since
// nothing else runs them. Discovery is accepted once, apart from the repository, which `init` may have trusted unasked.
import { toDiagnostic, UserError } from "../base/errors.js";
import { portableRelative } from "../base/paths.js";
import { nameSome, printableLine } from "../base/text.js";
import type { Workspace, WorkspaceOptions } from "../config/workspace.js";
import { type MoreRequests, trustRepository } from "../library/review-trust.js";
import { recordTrust, TRUST_HINT, trustJudge } from "../library/trust.js";
import { isHomeMade } from "../library/trust-identity.js";
import type { ConfirmTrust, TrustRequest } from "../library/trust-request.js";
import { fingerprintOf } from "../library/trust-rules.js";
import { type CheckSet, readCheckSet } from "./check-set.js";
import type { VerifyOptions } from "./types.js";

const runs = (commands: string[]): string => `\`kitbag verify\` runs ${printableLine(commands.join("; "))}`;

export function discoveryRequest(workspace: Workspace, kind: "check" | "render", summary: string): TrustRequest {
  const { judge, trusted } = trustJudge(workspace);
  const request = judge({ kind, name: "discovered", summary, fingerprint: "any" });
  return { ...request, accepted: request.accepted || (trusted && isHomeMade(workspace.project)) };
}

function checkRequests(workspace: Workspace, { path, folder, checks }: CheckSet): TrustRequest[] {
  const { judge } = trustJudge(workspace);
  if (checks.length === 0) return [];
  if (!path) return [discoveryRequest(workspace, "check", runs(checks.map(({ command }) => command)))];
  const place = portableRelative(workspace.project.repositoryRoot, folder);
  return checks.map(({ id, command }) => {
    const name = place ? `${id} in ${place}` : id;
    return judge({ kind: "check", name, summary: runs([command]), fingerprint: fingerprintOf(command) });
  });
}

export const requestsOfChecks: MoreRequests = (workspace) => {
  try {
    return { requests: checkRequests(workspace, readCheckSet(workspace.project)), diagnostics: [] };
  } catch (error) {
    // What cannot be read is not accepted, and costs nothing else its answer.
    return { requests: [], diagnostics: [toDiagnostic(error)] };
  }
};

/** Asks about the repository with `all` its commands or, if it is trusted already, about the `unaccepted` ones. */
export async function askAboutCommands(
  workspace: Workspace,
  options: WorkspaceOptions & { confirm: ConfirmTrust },
  { all, unaccepted }: { all: MoreRequests; unaccepted: () => TrustRequest[] },
): Promise<void> {
  // A yes to the repository covers its skills too, so the question shows them.
  if (!trustJudge(workspace).trusted) return void (await trustRepository(options, all));
  const asked = unaccepted();
  if (asked.length > 0 && (await options.confirm(workspace.project.repositoryRoot, asked)))
    await recordTrust(workspace, asked);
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
  if (confirm) await askAboutCommands(workspace, { ...options, confirm }, { all: requestsOfChecks, unaccepted });
  refuseUntrusted(workspace);
  const names = unaccepted().map(({ name }) => name);
  if (names.length === 0) return;
  const what = set.path ? `the present command of ${nameSome(names)}` : "this repository's checks";
  const message = `No check ran, since you have not accepted ${what}`;
  throw new UserError("CHECKS_UNTRUSTED", message, { path: set.path, hint: TRUST_HINT });
}
