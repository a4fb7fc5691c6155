import { join } from "node:path";
import { expect, test } from "vitest";
import { addFinding, disposeFindings, resumeWorkflow } from "../../../src/index.js";
import { readEvents } from "../../../src/stats/log.js";
import { judgeUpTo } from "../../../src/workflow/judge.js";
import { currentStep } from "../../../src/workflow/steps.js";
import { findWorkflow } from "../../../src/workflow/store.js";
import { CHECKS_FILE, checksToml } from "../../support/checks.js";
import { writeTree } from "../../support/tree.js";
import { refusals, workflowProject } from "../../support/workflow.js";

const FIX = "Fix the total of an empty cart";

test("a bugfix is held until it has a change and fresh passing checks, and each hold is counted", async () => {
  const box = workflowProject();
  const held = async () => {
    const result = await box.advance();
    return [result.workflow.step, ...refusals(result), result.next];
  };
  await box.start(FIX);
  await box.advanceTo("implement");
  expect(await held()).toEqual(["implement", "NOTHING_CHANGED", "kitbag workflow advance --from implement"]);
  box.write({ "cart.txt": "2\n", broken: "" });
  await box.advanceTo("test");
  expect(await held()).toEqual(["test", "EVIDENCE_MISSING", "kitbag verify"]);
  await box.verify();
  expect(await held()).toEqual(["test", "CHECKS_FAILED", "kitbag verify"]);
  box.write({ broken: null });
  await box.verify();
  await box.advanceTo("deploy");

  box.write({ "cart.txt": "3\n" });
  expect(await held()).toEqual(["deploy", "EVIDENCE_STALE", "kitbag verify"]);
  box.write({ "cart.txt": "2\n" });
  box.commit();
  expect(await box.advance()).toMatchObject({ workflow: { state: "completed", step: null }, diagnostics: [] });

  const events = readEvents(box.place).records.map(({ event }) => `${event.type} ${event.phase ?? event.reason}`);
  expect(events.filter((event) => !event.startsWith("checks")).join(", ")).toBe(
    "entered debug, entered implement, refused implement, entered test, refused test, refused test, " +
      "entered verify, entered deploy, refused test, stopped completed",
  );
});

test("a run with --changed opens the test gate, but not the final one", async () => {
  const checks = checksToml({ unit: "true", slow: { command: "true", changed: false } });
  const box = workflowProject({ [CHECKS_FILE]: checks });
  await box.start(FIX);
  box.write({ "cart.txt": "2\n" });
  await box.verify({ changed: true });
  await box.advanceTo("verify");
  expect(refusals(await box.advance())).toEqual(["EVIDENCE_PARTIAL"]);
});

test("risk that rises during the work adds the review, and does not fall again", async () => {
  const box = workflowProject();
  await box.start(FIX);
  // A probe that is left while debugging is not yet the change.
  box.write({ "auth/login.txt": "probe\n" });
  expect((await box.advance()).workflow.classification.risk).toBe("low");
  box.write({ "cart.txt": "2\n" });
  const risen = await box.advance();
  expect(risen.notes).toEqual([
    "Risk rose from low to high: auth/login.txt changed (security).",
    "Steps added: simplify, review.",
    "Not added, since their place is passed: intent, plan.",
    "Passed implement.",
  ]);

  box.write({ auth: null });
  await box.verify();
  const later = await box.advanceTo("review");
  expect(later).toMatchObject({ notes: ["Passed simplify."], workflow: { classification: { risk: "high" } } });
  expect(later.next).toBe("kitbag workflow review run");
});

test("the last step measures the change, whatever its phase", async () => {
  const steps = '[{ id = "debug" }, { id = "review", when = { complexity = "bounded" } }]';
  const box = workflowProject({
    ".kitbag/workflows.toml": `schema_version = 1\n[[kinds]]\nid = "own"\nsteps = ${steps}`,
  });
  await box.start(FIX, { kind: "own" });
  box.write({ "cart.txt": "2\n".repeat(40) });
  expect((await box.advance()).notes).toEqual([
    "Complexity rose from trivial to bounded: 41 lines changed in 1 file.",
    "Steps added: review.",
    "Passed debug.",
  ]);
});

test("a risky edit just before finishing sends the workflow back to a review that was left out", async () => {
  const box = workflowProject();
  await box.start(FIX);
  box.write({ "cart.txt": "2\n" });
  await box.verify();
  await box.advanceTo("deploy");
  box.write({ "auth/login.txt": "late\n" });
  await box.verify();
  const held = await box.advance({ from: "deploy" });
  expect([held.workflow.step, ...refusals(held)]).toEqual(["review", "REVIEW_MISSING"]);
  await expect(box.advance({ from: "deploy" })).rejects.toMatchObject({ code: "STEP_NOT_REACHED" });
  await box.reviewed();
  expect((await box.advance()).workflow.step).toBe("deploy");
  expect((await box.advance()).workflow.state).toBe("completed");
});

test("an edit after review needs the checks and then a review again, until the rounds are spent", async () => {
  const box = workflowProject();
  await box.start(FIX, { kind: "review", risk: "high" });
  expect((await box.advance()).diagnostics[0]).toMatchObject({
    code: "NOTHING_CHANGED",
    hint: expect.stringContaining("--base"),
  });
  for (const round of [1, 2, 3]) {
    box.write({ "cart.txt": `round ${round}\n` });
    if (round === 2) expect(refusals(await box.advance())).toEqual(["REVIEW_STALE", "EVIDENCE_STALE"]);
    await box.reviewed();
    if (round !== 2) await box.verify();
    if (round === 1) await box.advanceTo("verify");
  }
  box.write({ "cart.txt": "round 4\n" });
  expect(await box.status()).toMatchObject({ next: "kitbag workflow close" });
  box.write({ "cart.txt": "round 3\n" });
  expect((await box.advance()).workflow.state).toBe("completed");
});

test("where no review step applies, a finding still holds the work before it ships, until a fix that stays", async () => {
  const box = workflowProject();
  await box.start(FIX);
  box.write({ "cart.txt": "2\n" });
  await box.verify();
  await box.advanceTo("verify");
  await addFinding({ ...box.options, severity: "major", summary: "Wrong" });
  expect(refusals(await box.advance())).toEqual(["FINDINGS_OPEN"]);
  box.write({ "cart.txt": "3\n" });
  await disposeFindings({ ...box.options, findings: ["F1"], disposition: "fixed" });
  expect(refusals(await box.advance())).toEqual(["EVIDENCE_STALE"]);
  box.write({ "cart.txt": "2\n" });
  expect(refusals(await box.advance())).toEqual(["FINDINGS_NOT_FIXED"]);
});

test("what a rebase brings in is not the change, unless the base was named", async () => {
  const box = workflowProject();
  box.run("switch", "--quiet", "--create", "fix");
  const { id } = (await box.start(FIX, { base: "main" })).workflow;
  await box.start(FIX);
  box.write({ "cart.txt": "2\n" });
  box.commit();
  const theirs = join(box.root, "theirs");
  box.run("worktree", "add", "--quiet", theirs, "main");
  const upstream = box.commit(writeTree(theirs, { "auth/login.txt": "theirs\n" }));
  box.run("rebase", "--quiet", "main");
  expect((await box.advanceTo("test")).workflow).toMatchObject({ base: upstream, classification: { risk: "low" } });
  await resumeWorkflow({ ...box.options, id });
  expect((await box.advanceTo("test")).workflow).toMatchObject({ base: box.base, classification: { risk: "high" } });
});

test.each([
  ["pushed", (commit) => ["update-ref", "refs/remotes/origin/main", commit]],
  ["left behind by a new branch", () => ["switch", "--quiet", "--create", "fix"]],
])("the workflow's own commit on the trunk is still the change once it is %s", async (_, command) => {
  const box = workflowProject();
  await box.start(FIX);
  box.write({ "auth/login.txt": "ours\n" });
  box.run(...command(box.commit()));
  box.write({ "cart.txt": "2\n" });
  box.commit();
  expect((await box.advanceTo("test")).workflow).toMatchObject({ base: box.base, classification: { risk: "high" } });
});

test("evidence that cannot be read closes its gate, and no other", async () => {
  const box = workflowProject();
  await box.start(FIX);
  box.write({ [CHECKS_FILE]: "schema_version = 1\nchecks = 3\n" });
  const { workflow, next } = await box.advanceTo("test");
  expect(workflow.gates.map(({ code }) => code)).toEqual(["PASSED", "CHECKS_INVALID"]);
  expect([workflow.gates[1].reason, next]).toEqual([
    expect.stringContaining("verify.toml:2"),
    "kitbag workflow advance --from test",
  ]);
});

test("only the evidence that a reached gate needs is gathered", async () => {
  const box = workflowProject();
  await box.start("Add coupons");
  const workflow = findWorkflow(box.place);
  const asked = [];
  await judgeUpTo(workflow, currentStep(workflow), async (name) => asked.push(name) && { state: "missing" });
  expect(asked).toEqual(["intent"]);
});
