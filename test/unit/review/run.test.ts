import { mkdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { describeGate } from "../../../src/cli/describe/review.js";
import { readEvents } from "../../../src/stats/log.js";
import { closeWorkflow } from "../../../src/workflow/close.js";
import { addFinding, disposeFindings, listFindings, recordReview } from "../../../src/workflow/review/manage.js";
import { runReview } from "../../../src/workflow/review/run.js";
import { fakeHost } from "../../support/agent.js";
import { thoroughTest } from "../../support/depth.js";
import { reviewReply, underReview } from "../../support/review.js";
import { logOf } from "../../support/stats.js";

const refused = (promise, code, text = "") =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
const outcomes = (box) => readEvents(box.place).records.flatMap(({ event }) => event.outcome ?? []);

test("a refused reply is asked for once and is no round, and a good one is filed", async () => {
  const box = await underReview();
  const found = { severity: "minor", summary: " Off by one ", path: box.at("cart.js"), line: null, repeats: null };
  const replies = [
    `Looks fine! ${reviewReply()}`,
    reviewReply(...Array(17).fill("x".repeat(4000))),
    reviewReply(found),
  ];
  const { calls } = await fakeHost(box, replies);
  await refused(runReview(box.options), "AGENT_REPLY_INVALID", "Looks fine!");
  await refused(runReview(box.options), "AGENT_REPLY_TOO_LARGE", "over the limit of 64 KiB");
  const { run, findings } = await runReview(box.options);

  expect(run).toMatchObject({ round: 1, host: "claude", selfReported: false, findings: ["F1"] });
  expect(findings).toEqual([
    {
      id: "F1",
      severity: "minor",
      summary: "Off by one",
      path: "cart.js",
      disposition: "open",
      foundIn: [run.fingerprint],
    },
  ]);
  await refused(runReview(box.options), "REVIEW_DONE", "in round 1");
  expect(calls.map(({ access, cwd }) => [access, cwd])).toEqual(Array(3).fill(["read", box.project]));
  expect(outcomes(box)).toEqual(["failed", "failed", "reviewed"]);
});

test("a review does not count if a file was edited meanwhile, even one that was put back", async () => {
  const box = await underReview();
  await fakeHost(box, () => {
    box.write({ "cart.js": "three\n", "new.js": "" });
    box.write({ "cart.js": "two\n" });
    return reviewReply("It throws");
  });
  await refused(runReview(box.options), "TREE_CHANGED", "new.js, cart.js");
  expect(await listFindings(box.options)).toMatchObject({ runs: [], findings: [], roundsLeft: 3 });
});

test("a failure says what else to do, or what else went wrong", async () => {
  const box = await underReview();
  const hinted = (code, text) =>
    expect(runReview(box.options)).rejects.toMatchObject({ code, hint: expect.stringContaining(text) });
  await hinted("HOST_MISSING", "kitbag workflow review record");
  await fakeHost(box, ["Looks fine!"]);
  rmSync(logOf(box));
  mkdirSync(logOf(box));
  await hinted("AGENT_REPLY_INVALID", "missing from the workflow stats");
});

test("a pass says that its diff was cut, and a change whose files cannot all be named is refused", async () => {
  const box = await underReview();
  const { calls } = await fakeHost(box, [reviewReply()]);
  const deep = `src/${"deep".repeat(60)}/${"down".repeat(60)}`;
  box.write(Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`${deep}/${at}.js`, `${at}\n`])));
  await refused(runReview(box.options), "REVIEW_TOO_LARGE", "200 source files");
  expect(calls).toEqual([]);

  box.write({ src: null, "huge.js": "line\n".repeat(20_000), "logo.png": "\0" });
  await runReview(box.options);
  expect((await listFindings(box.options)).gate.reason).toBe(
    "Reviewed in round 1 by claude (1 file cut from its diff)",
  );
});

test("the workflow can be changed while the model thinks, and a surplus run files its findings but is not counted", async () => {
  const box = await underReview();
  await fakeHost(box, async () => {
    await recordReview({ ...box.options, model: "quicker" });
    return reviewReply("It throws");
  });
  await refused(runReview(box.options), "REVIEW_DONE", "ended first");
  expect(await listFindings(box.options)).toMatchObject({
    runs: [{ model: "quicker" }],
    gate: { code: "FINDINGS_OPEN" },
  });
});

thoroughTest("critical risk takes two runs on one tree, and of three at once only two count", async () => {
  const box = await underReview({ risk: "critical" });
  const results = await Promise.allSettled([..."abc"].map((model) => recordReview({ ...box.options, model })));
  expect(results.map(({ value, reason }) => (value?.gate ?? reason).code).sort()).toEqual([
    "PASSED",
    "REVIEW_DONE",
    "REVIEW_MISSING",
  ]);
  expect(await listFindings(box.options)).toMatchObject({ runs: [{ round: 1 }, { round: 1 }], roundsLeft: 2 });
});

test("no model is asked about no change, or for a fourth round, and recorded rounds count", async () => {
  const box = await underReview();
  const { calls } = await fakeHost(box, []);
  const record = (...findings) => recordReview({ ...box.options, model: "opus", findings });
  box.write({ "cart.js": "one\n" });
  await refused(runReview(box.options), "NOTHING_CHANGED");
  await refused(record(), "NOTHING_CHANGED");

  box.write({ "cart.js": "first\n" });
  await addFinding({ ...box.options, severity: "major", summary: "It throws" });
  await refused(record("F2"), "FINDING_UNKNOWN");
  await record("F1");
  await refused(record(), "REVIEW_DONE", "reviewed already");
  for (const text of ["second\n", "third\n"]) {
    box.write({ "cart.js": text });
    await disposeFindings({ ...box.options, findings: ["f1"], disposition: "fixed" });
    expect((await record("1")).filed).toMatchObject([{ id: "F1", outcome: "reopened" }]);
  }
  box.write({ "cart.js": "fourth\n" });
  await refused(
    runReview(box.options),
    "REVIEW_ROUNDS_SPENT",
    "still open: F1 (major); changed since the last: cart.js",
  );
  await refused(record(), "REVIEW_ROUNDS_SPENT");
  expect(calls).toEqual([]);
  expect(outcomes(box)).toEqual(Array(3).fill("self-reported"));

  box.write({ "cart.js": "third\n" });
  const answered = await disposeFindings({ ...box.options, findings: ["F1"], disposition: "residual", reason: "Rare" });
  expect(describeGate(answered, "kitbag workflow advance").slice(1)).toEqual([
    "No round is left, so complete the workflow before any further edit or rebase.",
    ["Next: ", { colour: "bold", text: "kitbag workflow advance" }],
  ]);
  await closeWorkflow(box.options);
  expect(describeGate(await listFindings({ ...box.options, id: box.id }))).toEqual([`Workflow ${box.id} is closed.`]);
  await refused(runReview({ ...box.options, id: box.id }), "WORKFLOW_ENDED");
});

test("only an orchestrator is refused, and only its own host", async () => {
  const box = await underReview({ risk: "critical" });
  const hosts = await Promise.all(["claude", "codex"].map((id) => fakeHost(box, [reviewReply()], id)));
  const as = (KITBAG_ROLE, host) =>
    runReview({ ...box.options, host, env: { ...box.env, KITBAG_ROLE, CLAUDECODE: "1" } });
  await refused(as("orchestrator", "claude"), "REVIEW_OWN_HOST");
  await refused(as("orchestrator"), "REVIEW_OWN_HOST");
  await as("orchestrator", "codex");
  expect((await as("worker", "claude")).gate.reason).toBe("Reviewed in round 1 by codex and claude");
  expect(hosts.map(({ calls }) => calls.length)).toEqual([1, 1]);
});

test("a finding's path is from the working directory, and bad input files nothing", async () => {
  const box = await underReview({ files: { "src/tax.js": "" } });
  const add = (more) => addFinding({ ...box.options, cwd: box.at("src"), severity: "note", summary: "Odd", ...more });
  await refused(add({ summary: " \n" }), "USAGE", "blank");
  await refused(add({ summary: "x".repeat(4097) }), "USAGE", "too long");
  await refused(add({ severity: "high" }), "USAGE", "not a severity");
  await refused(add({ line: 3 }), "USAGE", "needs a path");
  await refused(add({ path: "../../other.js" }), "USAGE", "not within the repository");
  await refused(disposeFindings({ ...box.options, findings: [], disposition: "fixed" }), "USAGE", "No finding");
  expect((await add({ path: "./tax.js" })).findings).toMatchObject([{ id: "F1", path: "src/tax.js" }]);
});
