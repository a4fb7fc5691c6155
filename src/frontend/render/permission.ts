// As with the checks: a configured command is accepted as it stands, and discovery once.
import { UserError, unlessBroken } from "../../base/errors.js";
import { portableRelative } from "../../base/paths.js";
import { printableLine } from "../../base/text.js";
import type { Workspace, WorkspaceOptions } from "../../config/workspace.js";
import { trustWithServers } from "../../disclosure/probe/trust-servers.js";
import type { MoreRequests, TrustResult } from "../../library/review-trust.js";
import { TRUST_HINT, trustJudge } from "../../library/trust.js";
import type { ConfirmTrust, TrustRequest } from "../../library/trust-request.js";
import { fingerprintOf } from "../../library/trust-rules.js";
import { askAboutCommands, discoveryRequest, requestsOfChecks } from "../../verify/trust.js";
import { type App, lookForApp } from "./find-app.js";
import type { FrontendRenderOptions } from "./types.js";

/** None for a static site, nor where no app can be found, which a render says itself. */
function serverRequests(workspace: Workspace, app: App | UserError | undefined): TrustRequest[] {
  if (app instanceof UserError || !app?.command) return [];
  const { command, folder } = app;
  const summary = `\`kitbag frontend render\` runs ${printableLine(command)}`;
  if (workspace.settings["frontend.command"].trim()) {
    const place = portableRelative(workspace.project.repositoryRoot, folder);
    const name = `frontend.command${place && ` in ${place}`}`;
    return [trustJudge(workspace).judge({ kind: "render", name, summary, fingerprint: fingerprintOf(command) })];
  }
  return [discoveryRequest(workspace, "render", summary)];
}

const requestsOfCommands: MoreRequests = (workspace) => {
  const { requests, diagnostics } = requestsOfChecks(workspace);
  const app = unlessBroken(() => lookForApp(workspace));
  return { requests: [...requests, ...serverRequests(workspace, app)], diagnostics };
};

/** Has `confirm` accept what the repository asks for, unless all is accepted already, and records that outside it. */
export function trustWithCommands(options: WorkspaceOptions & { confirm: ConfirmTrust }): Promise<TrustResult> {
  return trustWithServers(options, requestsOfCommands);
}

/** Throws unless the repository is trusted and its server's command, if it has one, may run here and now. */
export async function requirePermission(
  workspace: Workspace,
  app: App | UserError,
  { confirmTrust, confirm }: FrontendRenderOptions,
): Promise<void> {
  const { cwd, env, settings, folders } = workspace;
  const unaccepted = (): TrustRequest[] => serverRequests(workspace, app).filter(({ accepted }) => !accepted);
  if (confirmTrust)
    await askAboutCommands(workspace, { cwd, env, confirm: confirmTrust }, { all: requestsOfCommands, unaccepted });
  if (!trustJudge(workspace).trusted) {
    throw new UserError("REPOSITORY_UNTRUSTED", "This repository is not trusted, so its app is not started", {
      hint: TRUST_HINT,
    });
  }
  if (app instanceof UserError || !app.command) return;
  const { command } = app;
  if (unaccepted().length > 0) {
    throw new UserError("SERVER_UNTRUSTED", `You have not accepted this server's command: ${printableLine(command)}`, {
      hint: TRUST_HINT,
    });
  }
  if (settings["policy.shell"] === "deny") {
    throw new UserError("SERVER_DENIED", 'The server is a shell command, but policy.shell is "deny"', {
      hint: `Policy is set in ${folders.settingsFile}, and narrowed in kitbag.json.`,
    });
  }
  if (settings["policy.shell"] === "ask" && !(await confirm?.(command))) {
    throw new UserError("NOT_CONFIRMED", 'policy.shell is "ask", and the server was not confirmed, so nothing ran', {
      hint: "The user can confirm it on a terminal, or with --yes.",
    });
  }
}
