import { expect, test } from "vitest";
import { workflowStats } from "../../../src/stats/workflow-stats.js";
import { sandbox } from "../../support/sandbox.js";
import { A, B, entered, MINUTE, past, stopped, tokens } from "../../support/stats.js";

function statsOf(events, options = {}) {
  const box = sandbox();
  past(box, events);
  return workflowStats({ ...box.options, ...options });
}

/** Minutes of work and of waiting. */
const minutes = ({ phases }) =>
  Object.fromEntries(
    phases.map(({ phase, workingMs, waitingMs }) => [phase, [workingMs / MINUTE, waitingMs / MINUTE]]),
  );
const approved = (phase, waited) => ({ type: "approved", workflow: A, phase, waitedMs: waited * MINUTE });

const TWO = [
  [0, entered("debug")],
  [10, entered("implement")],
  [12, stopped("parked")],
  [12, entered("implement", B)],
  [42, stopped("closed", B)],
  [100, entered("implement")],
  [103, stopped("completed")],
];

test("the default is the workflow last worked on, and its time parked does not count", async () => {
  const stats = await statsOf(TWO);
  expect(minutes(stats)).toEqual({ debug: [10, 0], implement: [5, 0] });
  expect(stats).toMatchObject({ workflows: [A], slowest: "debug", running: null, total: { workingMs: 15 * MINUTE } });
});

test("the start of an id picks one workflow, and all adds them up", async () => {
  expect(minutes(await statsOf(TWO, { id: "BB" }))).toEqual({ implement: [30, 0] });
  const stats = await statsOf(TWO, { all: true });
  expect(minutes(stats)).toEqual({ debug: [10, 0], implement: [35, 0] });
  expect(stats).toMatchObject({ workflows: [A, B], slowest: "implement" });
});

test("an id that fits none, or several, is refused with those that there are", async () => {
  await expect(statsOf(TWO, { id: "cc" })).rejects.toMatchObject({
    code: "STATS_NONE",
    hint: expect.stringContaining(`${A}, ${B}`),
  });
  await expect(statsOf([...TWO, [200, entered("plan", "aaaa2222")]], { id: "aaaa" })).rejects.toMatchObject({
    code: "WORKFLOW_AMBIGUOUS",
  });
});

test("waiting for approval is apart from work, leaves out a parking, and makes no phase the slowest", async () => {
  const stats = await statsOf([
    [0, entered("plan")],
    [20, stopped("parked")],
    [100, entered("plan")],
    [130, approved("plan", 126)],
    [130, entered("implement")],
    [140, stopped("closed")],
  ]);
  expect(minutes(stats)).toEqual({ plan: [4, 46], implement: [10, 0] });
  expect(stats.slowest).toBe("implement");
});

test("a second approval takes nothing from the time before the first", async () => {
  const stats = await statsOf([
    [0, entered("plan")],
    [10, approved("plan", 2)],
    [10, entered("implement")],
    [20, entered("plan")],
    [23, approved("plan", 500)],
    [23, stopped("closed")],
  ]);
  expect(minutes(stats)).toEqual({ plan: [8, 5], implement: [10, 0] });
});

test("a step under way counts until now, and one whose stop was lost ends where the next begins", async () => {
  const events = [
    [0, entered("debug")],
    [7, entered("test", B)],
    [8, stopped("closed", A)],
  ];
  const stats = await statsOf(events, { all: true });
  expect(minutes(stats)).toEqual({ debug: [7, 0], test: [expect.closeTo(24 * 60 - 7, -1), 0] });
  expect(stats.running).toBe("test");
});

test("checks count for the step under way, refusals for their gate, and reviews with their tokens for review", async () => {
  const checks = (passed) => ({ type: "checks", passed, durationMs: 100 });
  const review = (outcome, findings, tokens) => ({
    type: "review",
    workflow: A,
    outcome,
    findings,
    durationMs: 5,
    tokens,
  });
  const stats = await statsOf([
    [0, checks(false)],
    [1, entered("test")],
    [2, checks(false)],
    [3, checks(true)],
    [3, { ...checks(false), type: "frontend", job: "render" }],
    [4, review("failed", 0, tokens(1, 2, 3, 4))],
    [5, entered("review")],
    [6, review("reviewed", 2, tokens(10, 20, 30, 40))],
    [7, review("self-reported", 1)],
    [8, { type: "refused", workflow: A, phase: "test" }],
    [9, stopped("parked")],
    [10, checks(false)],
  ]);
  expect(stats).toMatchObject({
    phases: [
      { phase: "test", refusals: 1, checks: { runs: 2, failures: 1, durationMs: 200 }, tokens: null },
      {
        phase: "review",
        refusals: 0,
        checks: { runs: 0 },
        reviews: { runs: 3, failures: 1, selfReported: 1, findings: 3, durationMs: 15 },
        tokens: tokens(11, 22, 33, 44),
      },
    ],
    total: {
      checks: { runs: 2 },
      frontend: { runs: 1, failures: 1, durationMs: 100 },
      tokensBySource: { reviewer: tokens(11, 22, 33, 44) },
    },
    mostTokens: "review",
  });
});
