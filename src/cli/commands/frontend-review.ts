import { reviewFrontend } from "../../workflow/frontend/visual-review.js";
import type { Handler } from "../command.js";
import { describeProgress, describeVisualReview } from "../describe/visual-review.js";
import { fatalInterruption } from "../interruption.js";
import { nextInWorkflow } from "../next-in-workflow.js";
import { renderPermission } from "../render-permission.js";

export const review: Handler<{ host?: string; brief?: string; timeout?: number }> = async (invocation) => {
  const { flags, workspace, terminal } = invocation;
  const result = await reviewFrontend({
    ...workspace,
    host: flags.host,
    brief: flags.brief,
    timeoutSeconds: flags.timeout,
    ...renderPermission(invocation),
    signal: fatalInterruption(terminal),
    onEvent: (event) => terminal.tell([describeProgress(event)]),
  });
  const next = result.passed ? await nextInWorkflow(workspace) : [];
  return { json: result, text: [...describeVisualReview(result), ...next], failed: !result.passed };
};
