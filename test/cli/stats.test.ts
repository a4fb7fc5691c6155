import { expect, test } from "vitest";
import { KEPT } from "../../src/stats/log.js";
import { clearWorkflowStats, workflowStats } from "../../src/stats/workflow-stats.js";
import { bundled } from "../support/bundle.js";
import { canMount, withReadOnlyHome } from "../support/mounts.js";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { A, entered, jsonLines, MINUTE, past, stopped, tokens } from "../support/stats.js";
import { readTree, tempTree, writeTree } from "../support/tree.js";

test("it shows each phase, says what is unknown, writes nothing, and forgets on request", async () => {
  const box = sandbox();
  const at = past(box, [
    [0, entered("plan")],
    [95, { type: "approved", workflow: A, phase: "plan", waitedMs: 90.5 * MINUTE }],
    [95, entered("test")],
    [96, { type: "checks", passed: false, durationMs: 900 }],
    [97, { type: "refused", workflow: A, phase: "test" }],
    [98, { type: "checks", passed: true, durationMs: 900 }],
    [107, entered("review")],
    [
      107,
      { type: "review", workflow: A, outcome: "reviewed", findings: 1, durationMs: 9, tokens: tokens(9000, 0, 0, 500) },
    ],
    [107.5, stopped("completed")],
  ]);
  expect((await box.kitbag("workflow", "stats")).stdout).toContain("No transcript of Claude Code or Codex");

  const usage = { input_tokens: 2000, cache_read_input_tokens: 1_200_000, output_tokens: 31_000 };
  const line = { type: "assistant", timestamp: at(100), cwd: box.project, message: { id: "one", usage } };
  writeTree(box.home, { [`.claude/projects/${box.project.replace(/\W/g, "-")}/one.jsonl`]: jsonLines([line]) });
  const before = readTree(box.home);
  expect(await box.kitbag("workflow", "stats")).toMatchObject({
    status: 0,
    stderr: "",
    stdout: `Workflow ${A}, since ${at(0).slice(0, 10)} ${at(0).slice(11, 16)} UTC

PHASE   TIME    WAITING  REFUSED  CHECKS        TOKENS   CACHED  OUTPUT
plan    4m 30s  1h 30m   -        -             unknown
test    12m 0s  -        1        2 (1 failed)  1.23M    1.2M    31K
review  30s     -        -        -             9.5K     0       500
total   17m 0s  1h 30m   1        2 (1 failed)  1.24M    1.2M    31.5K

Slowest: test. Most tokens: test.
Reviews: 1, with 1 finding.
Tokens: Claude Code 1.23M, reviewer 9.5K.
`,
  });
  expect(readTree(box.home)).toEqual(before);

  for (const flag of ["--all", "--clear"]) expect((await box.kitbag("workflow", "stats", A, flag)).status).toBe(2);
  expect((await box.kitbag("workflow", "stats", "--clear")).status).toBe(0);
  expect(await box.json("workflow stats")).toMatchObject({
    workflows: [],
    phases: [],
    slowest: null,
  });
});

test("with no stats it does not advise a new workflow, which would park the active one", async () => {
  expect((await sandbox().kitbag("workflow", "stats")).stdout).toMatch(/^No stats .*`kitbag workflow status`/);
});

test("an option before the command's name is told where it goes", async () => {
  const { status, stdout, stderr } = await sandbox().kitbag("workflow", "--json", "stats");
  const hint = "Put --json after the command's whole name, as in `kitbag workflow status --json`.";
  expect([status, ...stderr.split("\n", 2)]).toEqual([2, "error: unknown option '--json'", `  ${hint}`]);
  expect(JSON.parse(stdout).diagnostics).toMatchObject([{ code: "USAGE", hint }]);
});

const RECORDER = `
  import { openWorkspace } from "./src/config/workspace.js";
  import { recordEvent } from "./src/stats/log.js";
  const event = { type: "checks", passed: true, durationMs: 1 };
  Promise.all(Array.from({ length: 5 }, () => recordEvent(openWorkspace(), event)))
    .then((warnings) => console.log(JSON.stringify(warnings.flat())));`;

test("processes that record at once lose nothing, while each has to trim the log", async () => {
  const box = sandbox();
  const refusal = { type: "refused", workflow: A, phase: "test" };
  past(box, [...Array(KEPT.events - 1).fill([0, refusal]), [1, entered("test")]]);
  const recorder = bundled(RECORDER);
  const runs = await Promise.all([1, 2, 3].map(() => run(process.execPath, [recorder], box.options)));
  expect(runs.map(({ stdout }) => stdout)).toEqual(["[]\n", "[]\n", "[]\n"]);
  expect((await workflowStats(box.options)).total).toMatchObject({ checks: { runs: 15 }, refusals: KEPT.events - 16 });
});

test.runIf(canMount)(
  "what is recorded with a read-only home joins the rest, and only outside is all cleared",
  async () => {
    const box = sandbox({ env: { TMPDIR: tempTree() } });
    const sandboxed = (...args) => withReadOnlyHome(box.options, ...args);

    // Before the home has any folder of kitbag's.
    expect((await sandboxed(bundled(RECORDER))).stdout).toBe("[]\n");
    past(box, [[0, entered("test")]]);
    expect(await sandboxed(CLI, "workflow", "stats", "--clear")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("outside the sandbox"),
    });
    const counted = { phases: [{ phase: "test", checks: { runs: 5 } }] };
    expect(JSON.parse((await sandboxed(CLI, "workflow", "stats", "--json")).stdout)).toMatchObject(counted);
    expect(await workflowStats(box.options)).toMatchObject(counted);
    await clearWorkflowStats(box.options);
    expect((await workflowStats(box.options)).total.checks.runs).toBe(0);
  },
);
