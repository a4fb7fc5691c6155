import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { readEvents } from "../../../src/stats/log.js";
import { workflowStats } from "../../../src/stats/workflow-stats.js";
import { verify } from "../../../src/verify/run-checks.js";
import { advanceWorkflow } from "../../../src/workflow/advance.js";
import { approveWorkflow } from "../../../src/workflow/approve.js";
import { closeWorkflow } from "../../../src/workflow/close.js";
import { resumeWorkflow } from "../../../src/workflow/resume.js";
import { disposeFindings, recordReview } from "../../../src/workflow/review/manage.js";
import { runReview } from "../../../src/workflow/review/run.js";
import { startWorkflow } from "../../../src/workflow/start.js";
import { fakeHost } from "../../support/agent.js";
import { reviewReply } from "../../support/review.js";
import { entered, jsonLines, logOf, MINUTE, stopped, tokens } from "../../support/stats.js";
import { worktree } from "../../support/worktree.js";

const CHECKS = 'schema_version = 1\n[[checks]]\nid = "plum"\nkind = "unit"\ncommand = "cat plum.txt"\n';

function reviewed(result) {
  const modelUsage = { model: { inputTokens: 100, outputTokens: 7 } };
  return { stdout: jsonLines([{ type: "result", is_error: false, result, modelUsage }]) };
}

test("workflows, checks and reviews record what happens, and none of their text", async () => {
  const box = worktree({ ".kitbag/verify.toml": CHECKS });
  await fakeHost(box, [reviewed("Plums look fine"), reviewed(reviewReply("Drops a plum"))]);
  const options = { ...box.options, trust: true };
  const start = async (kind, more) =>
    (await startWorkflow({ ...options, kind, task: "Count plums", ...more })).workflow.id;

  const id = await start("bugfix", { risk: "medium" });
  await approveWorkflow(options);
  const intent = `.kitbag/work/${id}/intent.md`;
  box.write({ [intent]: "# Intent\n\nEvery plum is counted.\n" });
  const anHourAgo = new Date(Date.now() - 60 * MINUTE);
  utimesSync(join(box.project, intent), anHourAgo, anHourAgo);
  await approveWorkflow(options);
  const other = await start("spike");
  await closeWorkflow(options);
  await resumeWorkflow({ ...options, id });
  await advanceWorkflow(options);
  box.write({ "count.js": "plums\n" });
  await advanceWorkflow(options);
  await verify(options);
  await advanceWorkflow(options);
  box.write({ "plum.txt": "plum\n" });
  await verify(options);
  await advanceWorkflow(options);
  await advanceWorkflow(options);
  await expect(runReview(options)).rejects.toMatchObject({ code: expect.stringContaining("REPLY") });
  await runReview(options);
  box.write({ "count.js": "all plums\n" });
  await disposeFindings({ ...options, findings: ["F1"], disposition: "fixed" });
  await verify(options);
  await recordReview({ ...options, model: "plum" });
  for (const _ of ["review", "verify", "deploy"]) await advanceWorkflow(options);

  const review = (outcome, findings) => ({ type: "review", workflow: id, outcome, findings });
  expect(readEvents(openWorkspace(options)).records.map(({ event }) => event)).toMatchObject([
    entered("intent", id),
    { type: "refused", workflow: id, phase: "intent" },
    { type: "approved", workflow: id, phase: "intent", waitedMs: expect.closeTo(60 * MINUTE, -6) },
    entered("debug", id),
    stopped("parked", id),
    entered("intent", other),
    stopped("closed", other),
    ...["debug", "implement", "test"].map((phase) => entered(phase, id)),
    { type: "checks", passed: false },
    { type: "refused", workflow: id, phase: "test" },
    { type: "checks", passed: true },
    ...["implement", "review"].map((phase) => entered(phase, id)),
    review("failed", 0),
    review("reviewed", 1),
    { type: "checks", passed: true },
    review("self-reported", 0),
    ...["verify", "deploy"].map((phase) => entered(phase, id)),
    stopped("completed", id),
  ]);
  expect(await workflowStats(options)).toMatchObject({
    workflows: [id],
    running: null,
    total: { tokensBySource: { reviewer: tokens(200, 0, 0, 14) } },
    mostTokens: "review",
  });
  expect(readFileSync(logOf(box), "utf8")).not.toMatch(/plum/i);
});
