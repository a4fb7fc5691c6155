import { UserError } from "../../base/errors.js";
import type { Workspace } from "../../config/workspace.js";
import { hostsNamed } from "../../hosts/hosts.js";
import { type Agent, openAgent } from "../../launch/agent.js";

/** The way on wherever kitbag cannot start a reviewer. */
export const HOW_TO_RECORD =
  "give `kitbag workflow review package` to a fresh agent, file its findings with `kitbag workflow review add`, and before any edit run `kitbag workflow review record --model <name> [--finding <id>]...`.";

/** `kitbag run` sets the role, and the host its own variable. An orchestrator delegates through its host's own agents. */
function refuseOwnHost({ env }: Workspace, id: string): void {
  const [host] = hostsNamed([id]);
  if (env.KITBAG_ROLE !== "orchestrator" || !host?.sessionVariable || !env[host.sessionVariable]) return;
  throw new UserError("REVIEW_OWN_HOST", `An orchestrator in ${host.name} may not start ${host.name} as its reviewer`, {
    hint: `Name another with --host, or have the user run this in their own terminal. Or ${HOW_TO_RECORD}`,
  });
}

export function openReviewer(workspace: Workspace, host: string | undefined): Agent {
  try {
    const agent = openAgent(workspace, { host });
    refuseOwnHost(workspace, agent.host);
    return agent;
  } catch (error) {
    if (!(error instanceof UserError && error.code === "HOST_MISSING")) throw error;
    throw new UserError(error.code, error.message, { hint: `${error.hint} Or ${HOW_TO_RECORD}`, cause: error });
  }
}
