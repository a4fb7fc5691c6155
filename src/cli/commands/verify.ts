import { freshEvidence } from "../../verify/evidence.js";
import type { Check } from "../../verify/types.js";
import type { Handler } from "../command.js";
import { confirm, trustPrompt } from "../confirm.js";
import { checksProgress, describeChecks, describeCommands } from "../describe/checks.js";
import { fatalInterruption } from "../interruption.js";
import { nextInWorkflow } from "../next-in-workflow.js";
import { workflowBase } from "../workflow-base.js";

type VerifyFlags = { changed?: boolean; check?: string[]; fresh?: boolean; dryRun?: boolean };

export const verify: Handler<VerifyFlags> = async (invocation) => {
  const { flags, workspace, terminal } = invocation;
  if (flags.fresh) {
    const evidence = await freshEvidence(workspace);
    const text = evidence.passed ? [`${evidence.reason}, at ${evidence.report?.finishedAt}.`] : [];
    return { json: evidence, text, failed: !evidence.passed };
  }
  const { verify: run } = await import("../../verify/run-checks.js");
  const { onEvent, stop } = checksProgress(terminal);
  const result = await run({
    ...workspace,
    changed: flags.changed,
    base: flags.changed ? await workflowBase(workspace) : undefined,
    checks: flags.check,
    dryRun: flags.dryRun,
    confirmTrust: trustPrompt(invocation),
    confirm: (checks: Check[]) =>
      confirm(invocation, ["Your policy asks before these commands:", ...describeCommands(checks)], [], "Run them?"),
    signal: fatalInterruption(terminal),
    onEvent,
  }).finally(stop);
  return {
    json: result,
    text: [
      ...describeChecks(result),
      ...(result.status === "passed" && !flags.json ? await nextInWorkflow(workspace) : []),
    ],
    failed: result.status !== "passed" && result.status !== "planned",
  };
};
