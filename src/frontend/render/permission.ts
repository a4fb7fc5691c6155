// As with the checks: a configured command is accepted as it stands, and discovery once.
import { UserError, unlessBroken } from "../../base/errors.js";
import { portableRelative } from "../../base/paths.js";
import { printableLine } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import type { MoreRequests } from "../../library/review-trust.js";
import { TRUST_HINT, trustJudge } from "../../library/trust.js";
import type { TrustRequest } from "../../library/trust-request.js";
import { fingerprintOf } from "../../library/trust-rules.js";
import { requireShellPolicy } from "../../verify/permission.js";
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

export function requestsOfRender(workspace: Workspace): TrustRequest[] {
  return serverRequests(
    workspace,
    unlessBroken(() => lookForApp(workspace)),
  );
}

/** Throws unless the repository is trusted and its server's command, if it has one, may run here and now. */
export async function requirePermission(
  workspace: Workspace,
  app: App | UserError,
  { confirmTrust, confirm }: FrontendRenderOptions,
): Promise<void> {
  const { cwd, env } = workspace;
  const unaccepted = (): TrustRequest[] => serverRequests(workspace, app).filter(({ accepted }) => !accepted);
  // The checks too, or a first yes here would be followed by another question from `verify`.
  const all: MoreRequests = (asked) => {
    const { requests, diagnostics } = requestsOfChecks(asked);
    return { requests: [...requests, ...serverRequests(asked, app)], diagnostics };
  };
  if (confirmTrust) await askAboutCommands(workspace, { cwd, env, confirm: confirmTrust }, { all, unaccepted });
  if (!trustJudge(workspace).trusted) {
    throw new UserError("REPOSITORY_UNTRUSTED", "This repository is not trusted, so its app is not started", {
      hint: TRUST_HINT,
    });
  }
  if (app instanceof UserError || !app.command) return;
  const { command } = app;
  if (unaccepted().length > 0) {
    throw new UserError("APP_UNTRUSTED", `You have not accepted this server's command: ${printableLine(command)}`, {
      hint: TRUST_HINT,
    });
  }
  await requireShellPolicy(workspace, { what: "The server", deniedCode: "APP_DENIED" }, () => confirm?.(command));
}
