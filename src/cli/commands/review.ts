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
import type { Handler, Invocation, Outcome } from "../command.js";
import { describeFinding, describeGate, describeReview, describeRound } from "../describe/review.js";
import { fatalInterruption } from "../interruption.js";
import { collect } from "../options.js";
import type { Line } from "../terminal.js";

/** The text names the whole workflow's next command, which takes judging all its gates. The JSON does not. */
async function outcome(
  { workspace, flags }: Invocation,
  json: ReviewReport,
  describe: (next: string) => Line[],
): Promise<Outcome> {
  return { json, text: flags.json ? [] : describe((await workflowStatus({ ...workspace, id: json.workflow })).next) };
}

export const showPackage: Handler = async ({ workspace, args: [id] }) => {
  const result = await buildReviewPackage({ ...workspace, id });
  return { json: result, text: `${result.prompt}\n` };
};

export const run: Handler<{ host?: string; timeout?: number }> = async (invocation) => {
  const { workspace, args, flags, terminal } = invocation;
  const result = await runReview({
    ...workspace,
    id: args[0],
    host: flags.host,
    timeoutSeconds: flags.timeout,
    signal: fatalInterruption(),
    onStart: ({ host, round }) => terminal.tell([`Asking ${host} for review round ${round} of ${MAX_ROUNDS}…`]),
  });
  return outcome(invocation, result, (next) => describeRound(result, next));
};

export const record: Handler<{ model: string; finding?: string[] }> = async (invocation) => {
  const { workspace, args, flags } = invocation;
  const result = await recordReview({ ...workspace, id: args[0], model: flags.model, findings: flags.finding });
  return outcome(invocation, result, (next) => describeRound(result, next));
};

export const list: Handler = async (invocation) => {
  const result = await listFindings({ ...invocation.workspace, id: invocation.args[0] });
  return outcome(invocation, result, (next) => describeReview(result, next));
};

export const add: Handler<NewFinding> = async (invocation) => {
  const { severity, summary, path, line } = invocation.flags;
  const result = await addFinding({ ...invocation.workspace, id: invocation.args[0], severity, summary, path, line });
  const filed = result.filed.flatMap(describeFinding);
  return outcome(invocation, result, (next) => [...filed, "", ...describeGate(result, next)]);
};

export const dispose: Handler<{ as: FindingDisposition; reason?: string }> = async (invocation) => {
  const { workspace, args, flags } = invocation;
  const findings = collect(args.join(","));
  const result = await disposeFindings({ ...workspace, findings, disposition: flags.as, reason: flags.reason });
  const marked = `Marked ${result.disposed.join(", ")} ${flags.as}.`;
  return outcome(invocation, result, (next) => [marked, ...describeGate(result, next)]);
};
