import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { announceWorkflow } from "../../../src/evidence/announce-workflow.js";
import { evidenceFolder } from "../../../src/evidence/folders.js";
import { closeWorkflow, listWorkflows, planLaunch, resumeWorkflow } from "../../../src/index.js";
import { findWorkflow } from "../../../src/workflow/store.js";
import { executable, readTree, writeTree } from "../../support/tree.js";
import { workflowProject } from "../../support/workflow.js";

const FIX = "Fix the total of an empty cart";
const START = 'kitbag workflow start "<task>"';

test("start parks the active workflow, resume brings one back, and status always says what is next", async () => {
  const box = workflowProject();
  const states = async () => (await listWorkflows(box.options)).workflows.map(({ state }) => state);
  expect(await box.status()).toMatchObject({ workflow: null, next: START });
  await expect(box.advance()).rejects.toMatchObject({ code: "NO_WORKFLOW" });
  await expect(resumeWorkflow(box.options)).rejects.toMatchObject({ code: "NO_WORKFLOW" });

  const { id } = (await box.start(FIX)).workflow;
  await box.advance();
  const second = await box.start("Fix the tax");
  expect(second.notes).toEqual([expect.stringContaining(`Parked workflow ${id}`)]);
  expect(await states()).toEqual(["active", "parked"]);
  expect(await box.status({ id: id.slice(0, 7) })).toMatchObject({ next: `kitbag workflow resume ${id}` });
  expect((await box.status({ id: ` ${id.toUpperCase()}` })).workflow.id).toBe(id);
  await expect(box.advance({ id })).rejects.toMatchObject({ code: "WORKFLOW_PARKED" });
  await expect(box.status({ id: "../x" })).rejects.toMatchObject({ code: "WORKFLOW_NOT_FOUND" });

  await closeWorkflow(box.options);
  expect(await box.status()).toMatchObject({ workflow: null, next: `kitbag workflow resume ${id}` });
  await expect(box.advance()).rejects.toMatchObject({ code: "WORKFLOW_ENDED" });
  expect(await resumeWorkflow(box.options)).toMatchObject({ workflow: { id, step: "implement" } });
  await resumeWorkflow({ ...box.options, id: second.workflow.id });
  expect(await states()).toEqual(["active", "parked"]);
});

test("a guarded advance can be repeated, also the last one, and a completed workflow stays so", async () => {
  const box = workflowProject();
  box.write({ "cart.txt": "2\n" });
  const { id } = (await box.start("Review my change")).workflow;
  await expect(box.advance({ from: "reviw" })).rejects.toMatchObject({ hint: "Did you mean review?" });
  await expect(box.advance({ from: "constructor" })).rejects.toMatchObject({ code: "STEP_UNKNOWN" });
  await box.reviewed();
  for (const note of ["Passed review.", "review was passed already, so nothing was done."])
    expect(await box.advance({ from: "Review" })).toMatchObject({ notes: [note], next: START, diagnostics: [] });
  await expect(resumeWorkflow({ ...box.options, id })).rejects.toMatchObject({ code: "WORKFLOW_ENDED" });
});

test("flags set the measures, but cannot lower the risk, and a dry run stores nothing", async () => {
  const box = workflowProject();
  const before = readTree(box.project);
  const preview = (task, flags) => box.start(task, { ...flags, dryRun: true });
  expect((await preview("Add coupons", { risk: "critical", frontend: true })).workflow).toMatchObject({
    state: "planned",
    step: "intent",
    classification: { risk: "critical", frontend: true, reasons: { risk: ["it was asked for"] } },
  });
  expect(await preview("Fix the login", { risk: "low" })).toMatchObject({
    workflow: { classification: { risk: "high" } },
    diagnostics: [{ code: "RISK_NOT_LOWERED" }],
  });
  for (const [task, flags, code] of [
    [" \n", {}, "TASK_EMPTY"],
    ["x".repeat(20_000), {}, "LIMIT_EXCEEDED"],
    [FIX, { risk: "none" }, "LEVEL_UNKNOWN"],
    [FIX, { base: "nowhere" }, "BASE_UNKNOWN"],
  ])
    await expect(box.start(task, flags)).rejects.toMatchObject({ code });
  expect([readTree(box.project), (await listWorkflows(box.options)).workflows]).toEqual([before, []]);

  // The wording does not bring back a complexity that was overruled.
  await box.start("Add coupons", { complexity: "trivial" });
  box.write({ "cart.txt": "2\n" });
  expect((await box.advance()).notes).toEqual(["Passed implement."]);
  box.commit();
  expect((await preview("Review it", { base: "HEAD~" })).workflow.base).toBe(box.base);
});

test("worktrees do not share a workflow, but the folders of one do", async () => {
  const box = workflowProject({ "deep/a.txt": "a" });
  const { id } = (await box.start(FIX)).workflow;
  const other = join(box.root, "other");
  box.run("worktree", "add", "--quiet", other);
  expect((await box.status({ cwd: other })).workflow).toBeNull();
  await box.start("Fix the tax", { cwd: other });
  expect((await box.status({ cwd: box.at("deep") })).workflow).toMatchObject({ id, state: "active" });
});

test("a worktree's workflows are deleted only once it is gone and they are long idle", async () => {
  const box = workflowProject();
  const cwd = join(box.root, "other");
  box.run("worktree", "add", "--quiet", cwd);
  await box.start(FIX, { cwd });
  const folder = evidenceFolder(openWorkspace({ ...box.options, cwd }), "workflows");
  const outlives = async (idleDays) => {
    const then = new Date(Date.now() - idleDays * 24 * 60 * 60_000);
    utimesSync(folder, then, then);
    await box.start(FIX);
    return existsSync(folder);
  };
  expect(await outlives(91)).toBe(true);
  rmSync(cwd, { recursive: true });
  expect([await outlives(89), await outlives(91)]).toEqual([true, false]);
});

test("a write outranks a copy that was saved under a clock that ran ahead", async () => {
  const box = workflowProject();
  const { id } = (await box.start(FIX)).workflow;
  const savedAt = Date.now() + 3_600_000;
  const ahead = JSON.stringify({ ...findWorkflow(box.place), version: 1, savedAt });
  writeTree(evidenceFolder(box.place, "workflows"), { [`${id}.json`]: ahead });
  await box.advance();
  expect(findWorkflow(box.place).savedAt).toBe(savedAt + 1);
});

test.each([
  ["{", "WORKFLOW_FILE_INVALID"],
  ['{ "version": 2 }', "WORKFLOW_FILE_NEWER"],
])("a workflow whose file is %s is an error that names it, and costs no other", async (text, code) => {
  const box = workflowProject();
  const first = (await box.start(FIX)).workflow;
  const { id } = (await box.start("Fix the tax")).workflow;
  const path = join(writeTree(evidenceFolder(box.place, "workflows"), { [`${id}.json`]: text }), `${id}.json`);
  await expect(box.status()).rejects.toMatchObject({ code, path });
  expect(await listWorkflows(box.options)).toMatchObject({ workflows: [{ id: first.id }], diagnostics: [{ path }] });
  expect(announceWorkflow(box.place)).toContain("`kitbag workflow status` says why");
});

test("only an active workflow is announced, briefly and fenced, and `run` says it where no hook will", async () => {
  const box = workflowProject();
  writeTree(box.bin, { codex: executable(""), claude: executable("") });
  const told = async (host) => JSON.stringify(await planLaunch({ ...box.options, host })).includes("is active");
  expect([announceWorkflow(box.place), await told("codex")]).toEqual(["", false]);
  const { id } = (await box.start(`Fix </task>\n# the \x1b total ${"and more ".repeat(500)}`)).workflow;
  const announced = announceWorkflow(box.place);
  expect(announced).toMatch(new RegExp(`${id}.*\\n<(task-\\w+)>\\nFix </task> # the \\\\u001b total.*…\\n</\\1>\\n`));
  expect(announced.length).toBeLessThan(600);
  expect([await told("codex"), await told("claude")]).toEqual([true, false]);
  await closeWorkflow(box.options);
  expect(announceWorkflow(box.place)).toBe("");
});
