import type { WorkspaceOptions } from "../../config/workspace.js";
import {
  addFinding,
  buildReviewPackage,
  disposeFindings,
  listFindings,
  recordReview,
} from "../../workflow/review/manage.js";
import { MAX_ROUNDS } from "../../workflow/review/rounds.js";
import { runReview } from "../../workflow/review/run.js";
import type { FindingDisposition, NewFinding, ReviewReport } from "../../workflow/review/types.js";
import { workflowStatus } from "../../workflow/status.js";
import type { Handler } from "../command.js";
import { describeFinding, describeGate, describeReview, describeRound } from "../describe/review.js";
import { fatalInterruption } from "../interruption.js";
import { collect } from "../options.js";

async function nextAfter({ workflow: id }: ReviewReport, options: WorkspaceOptions): Promise<string> {
  return (await workflowStatus({ ...options, id })).next;
}

export const showPackage: Handler = async ({ workspace, args: [id] }) => {
  const result = await buildReviewPackage({ ...workspace, id });
  return { json: result, text: `${result.prompt}\n` };
};

export const run: Handler<{ host?: string; timeout?: number }> = async ({ workspace, args: [id], flags, terminal }) => {
  const result = await runReview({
    ...workspace,
    id,
    host: flags.host,
    timeoutSeconds: flags.timeout,
    signal: fatalInterruption(),
    onStart: ({ host, round }) => terminal.tell([`Asking ${host} for review round ${round} of ${MAX_ROUNDS}…`]),
  });
  return { json: result, text: describeRound(result, await nextAfter(result, workspace)) };
};

export const record: Handler<{ model: string; finding?: string[] }> = async ({ workspace, args: [id], flags }) => {
  const result = await recordReview({ ...workspace, id, model: flags.model, findings: flags.finding });
  return { json: result, text: describeRound(result, await nextAfter(result, workspace)) };
};

export const list: Handler = async ({ workspace, args: [id] }) => {
  const result = await listFindings({ ...workspace, id });
  return { json: result, text: describeReview(result, await nextAfter(result, workspace)) };
};

export const add: Handler<NewFinding> = async ({ workspace, args: [id], flags: { severity, summary, path, line } }) => {
  const result = await addFinding({ ...workspace, id, severity, summary, path, line });
  return {
    json: result,
    text: [...result.filed.flatMap(describeFinding), "", ...describeGate(result, await nextAfter(result, workspace))],
  };
};

export const dispose: Handler<{ as: FindingDisposition; reason?: string }> = async ({ workspace, args, flags }) => {
  const findings = collect(args.join(","));
  const result = await disposeFindings({ ...workspace, findings, disposition: flags.as, reason: flags.reason });
  return {
    json: result,
    text: [
      `Marked ${result.disposed.join(", ")} ${flags.as}.`,
      ...describeGate(result, await nextAfter(result, workspace)),
    ],
  };
};
