import { UserError } from "../../base/errors.js";
import { nameSome } from "../../base/text.js";
import { openWorkspace, type Workspace } from "../../config/workspace.js";
import { type TreeWatch, watchTree } from "../../evidence/fingerprint.js";
import { hostsNamed } from "../../hosts/hosts.js";
import { type AgentReply, openAgent } from "../../launch/agent.js";
import { readStrictReply } from "../../launch/strict-reply.js";
import { recordEvent } from "../../stats/log.js";
import { countRun } from "./count-run.js";
import { pathInRepository, type Report } from "./findings.js";
import { buildPackage } from "./package.js";
import { REPLY } from "./prompt.js";
import { activeSubject, openRound, refuseUnchanged } from "./subject.js";
import type { ReviewResult, RunReviewOptions } from "./types.js";

/** `kitbag run` sets the role, and the host its own variable. An orchestrator delegates through its host's own agents. */
function refuseOwnHost({ env }: Workspace, id: string): void {
  const [host] = hostsNamed([id]);
  if (env.KITBAG_ROLE !== "orchestrator" || !host?.sessionVariable || !env[host.sessionVariable]) return;
  throw new UserError("REVIEW_OWN_HOST", `An orchestrator in ${host.name} may not start ${host.name} as its reviewer`, {
    hint: "Name another with --host. Or give `kitbag workflow review package` to a fresh subagent, file each finding with `kitbag workflow review add`, and run `kitbag workflow review record --model <name> [--finding <id>]...`.",
  });
}

/** A file that was put back may have been read while it differed. */
async function refuseTouched(watch: TreeWatch): Promise<void> {
  const touched = Object.values(await watch.touched()).flat();
  if (touched.length === 0) return;
  throw new UserError(
    "TREE_CHANGED",
    `The tree changed during the review, so it does not count: ${nameSome(touched)}`,
    {
      hint: "Run it again once nothing is editing the tree. If a tool writes such files, add them to .gitignore.",
    },
  );
}

function reportsIn({ text }: AgentReply, root: string): Report[] {
  return readStrictReply(text, REPLY).findings.map(({ severity, summary, path, line, repeats }) => ({
    severity,
    summary: summary.trim(),
    // An odd place is no reason to lose a review, and it is only ever shown.
    path: path ? (pathInRepository(root, root, path) ?? path) : undefined,
    line: line ?? undefined,
    repeats: repeats ?? undefined,
  }));
}

/**
 * Has a fresh, read-only agent review the present tree, and files what it finds. Whatever throws has used up no round.
 * Other commands can work on the workflow meanwhile.
 */
export async function runReview(options: RunReviewOptions = {}): Promise<ReviewResult> {
  const workspace = openWorkspace(options);
  const measured = await activeSubject(workspace, options.id);
  await refuseUnchanged(measured);
  openRound(measured.workflow.review, measured);
  const host = options.host ?? openAgent(workspace).host;
  refuseOwnHost(workspace, host);
  const agent = openAgent(workspace, { host });

  const watch = await watchTree(workspace);
  const { prompt, fingerprint, round, diagnostics } = await buildPackage(workspace, measured);
  const { repositoryRoot: cwd } = workspace.project;
  const started = Date.now();
  let reply: AgentReply | undefined;
  const record = (outcome: "reviewed" | "failed", findings: number) => {
    const [workflow, durationMs] = [measured.workflow.id, Math.max(0, Date.now() - started)];
    return recordEvent(workspace, { type: "review", workflow, outcome, findings, durationMs, tokens: reply?.tokens });
  };
  options.onStart?.({ host, round });
  try {
    const { timeoutSeconds, signal } = options;
    reply = await agent.ask({ prompt, access: "read", cwd, timeoutSeconds, signal });
    const reports = reportsIn(reply, cwd);
    await refuseTouched(watch);
    const reviewer = { host, model: workspace.settings["agent.models"][host], selfReported: false };
    const result = await countRun(workspace, { ...measured, fingerprint }, reviewer, reports);
    result.diagnostics.push(...diagnostics, ...(await record("reviewed", result.filed.length)));
    return result;
  } catch (error) {
    await record("failed", 0);
    throw error;
  }
}
