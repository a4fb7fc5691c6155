import { hasErrors } from "../../base/diagnostics.js";
import { UsageError } from "../../base/errors.js";
import { advanceWorkflow } from "../../workflow/advance.js";
import { approveWorkflow } from "../../workflow/approve.js";
import { INFERRED_KINDS } from "../../workflow/classify/levels.js";
import { closeWorkflow } from "../../workflow/close.js";
import { resumeWorkflow } from "../../workflow/resume.js";
import { startWorkflow } from "../../workflow/start.js";
import { listWorkflows, workflowStatus } from "../../workflow/status.js";
import type { StartWorkflowOptions, WorkflowDocument, WorkflowResult } from "../../workflow/types.js";
import type { Handler, Invocation, Outcome } from "../command.js";
import { describeList, describeMove, describePreview, describeStatus } from "../describe/workflow.js";
import type { Line } from "../terminal.js";

type StartFlags = Pick<StartWorkflowOptions, "base" | "risk" | "complexity" | "frontend" | "builtInOnly" | "dryRun">;

function outcome(json: WorkflowResult, describe: (result: WorkflowResult) => Line[]): Outcome {
  return { json, text: describe(json), failed: hasErrors(json.diagnostics) };
}

/** A refusal's reasons are printed early, so that the next command stays the last line. */
function moveOutcome({ flags, terminal }: Invocation, json: WorkflowResult): Outcome {
  if (flags.json || !hasErrors(json.diagnostics)) return outcome(json, describeMove);
  const lines = describeMove(json);
  terminal.print(lines.slice(0, -1));
  terminal.report(json.diagnostics, { brief: true });
  return { json, text: lines.slice(-1), printed: [], failed: true };
}

function kindAndTask([first = "", second, ...rest]: string[]): { kind?: string; task: string } {
  const hint = 'Put the whole task in quotes: kitbag workflow start [kind] "<task>"';
  if (rest.length > 0) throw new UsageError("USAGE", "There are too many arguments", { hint });
  if (second !== undefined) return { kind: first, task: second };
  if (INFERRED_KINDS.some((kind) => kind === first)) throw new UsageError("USAGE", "The task is missing", { hint });
  return { task: first };
}

export const start: Handler<StartFlags> = async ({ args, flags, workspace }) => {
  const { base, risk, complexity, frontend, builtInOnly, dryRun } = flags;
  const options = { ...workspace, ...kindAndTask(args), base, risk, complexity, frontend, builtInOnly, dryRun };
  return outcome(await startWorkflow(options), dryRun ? describePreview : describeStatus);
};

export const status: Handler = async ({ args: [id], workspace }) =>
  outcome(await workflowStatus({ ...workspace, id }), describeStatus);

export const context: Handler<{ host?: string }> = async ({ args: [id], flags, workspace }) => {
  const { workflowContext } = await import("../../workflow/context.js");
  const json = await workflowContext({ ...workspace, id, host: flags.host });
  return { json, text: json.text, failed: hasErrors(json.diagnostics) };
};

export const approve: Handler<{ document?: WorkflowDocument }> = async (invocation) => {
  const { args, flags, workspace } = invocation;
  return moveOutcome(invocation, await approveWorkflow({ ...workspace, id: args[0], document: flags.document }));
};

export const advance: Handler<{ from?: string }> = async (invocation) => {
  const { args, flags, workspace } = invocation;
  return moveOutcome(invocation, await advanceWorkflow({ ...workspace, id: args[0], from: flags.from }));
};

export const resume: Handler = async ({ args: [id], workspace }) =>
  outcome(await resumeWorkflow({ ...workspace, id }), describeStatus);

export const close: Handler = async ({ args: [id], workspace }) =>
  outcome(await closeWorkflow({ ...workspace, id }), describeMove);

export const list: Handler = async ({ workspace }) => {
  const json = await listWorkflows(workspace);
  return { json, text: describeList(json), failed: hasErrors(json.diagnostics) };
};
