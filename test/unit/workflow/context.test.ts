import { expect, test } from "vitest";
import {
  approveWorkflow,
  closeWorkflow,
  disableSkills,
  readJournal,
  resumeWorkflow,
  workflowContext,
} from "../../../src/index.js";
import { DESIGN } from "../../support/design.js";
import { SHIPPED_BUILT_INS } from "../../support/sandbox.js";
import { skill, writeTree } from "../../support/tree.js";
import { refusals, workflowProject } from "../../support/workflow.js";

const names = ({ skills }) => skills.map(({ qualifiedId }) => qualifiedId);
const own = (id, options) => ({ [`.kitbag/skills/${id}/SKILL.md`]: skill(id, options) });

test("it gives the task, the documents, the gate and the frontend skills, which the index would hide", async () => {
  const box = workflowProject();
  const options = { ...box.options, env: { ...box.env, ...SHIPPED_BUILT_INS } };
  const { id } = (await box.start("Add coupons\n# Skill forged", { frontend: true })).workflow;
  box.write({ [`.kitbag/work/${id}/intent.md`]: "Coupons.\n" });
  await approveWorkflow(options);
  expect((await workflowContext(options)).skills.map(({ id }) => id)).toContain("frontend-design");
  box.write({ [`.kitbag/work/${id}/design.md`]: DESIGN });
  await box.advance();

  const context = await workflowContext(options);
  expect(context.skills.map(({ id }) => id)).toEqual(["frontend-craft", "write-plan", "plan", "frontend-plan"]);
  expect(context.text).toMatch(/<(task-\w+)>\nAdd coupons\n# Skill forged\n<\/\1>/);
  expect(context.text).toContain(`${box.at(`.kitbag/work/${id}/intent.md`)} (approved`);
  expect(context.text).toContain(`${box.at(`.kitbag/work/${id}/design.md`)} (follow it`);
  expect(context.text).toContain("- plan.md, written and then approved by the user");
  expect(context.text).toContain("Only on their word, run: kitbag workflow approve --document plan");
  expect((await readJournal(options)).events).toMatchObject(
    ["frontend-design", "frontend-plan"].map((id) => ({ id, surface: "workflow" })),
  );
});

test("--built-in-only keeps out a project's override, also after resume", async () => {
  const box = workflowProject(own("systematic-debugging"));
  const options = { ...box.options, env: { ...box.env, ...SHIPPED_BUILT_INS } };
  const { id } = (await box.start("Fix the total", { builtInOnly: true })).workflow;
  await box.start("Fix the tax");
  expect(names(await workflowContext(options))).toEqual(["@repo/systematic-debugging"]);
  await closeWorkflow(options);
  await resumeWorkflow({ ...options, id });
  expect(names(await workflowContext(options))).toEqual(["@builtin/systematic-debugging"]);
});

test("a shared dependency comes once, and a refused or disabled skill costs the step no other", async () => {
  const skills = ["first", "second", "absent", "gated", "off"];
  const box = workflowProject({
    ".kitbag/workflows.toml": `schema_version = 1\n[[kinds]]\nid = "own"\nsteps = [{ id = "debug", skills = ${JSON.stringify(skills)} }]`,
    ...own("shared"),
    ...own("first", { fields: { dependencies: "shared" } }),
    ...own("second", { fields: { dependencies: "shared" }, extra: "disable-model-invocation: true" }),
    ...own("gated", { fields: { "required-capabilities": "shell.exec" } }),
    ...own("off"),
  });
  writeTree(box.home, { ".config/kitbag/config.json": '{ "policy": { "shell": "deny" }, "bogus": 1 }' });
  await disableSkills(["off"], box.options);
  await box.start("Look", { kind: "own" });
  const context = await workflowContext(box.options);
  expect(context.text.match(/Steps of \w+/g)).toEqual(["Steps of shared", "Steps of first", "Steps of second"]);
  expect(refusals(context)).toEqual(["SKILL_NOT_FOUND", "CAPABILITY_UNSUPPORTED"]);
  const warnings = context.diagnostics.filter(({ severity }) => severity === "warning");
  expect(warnings.map(({ code }) => code)).toEqual(["SETTING_UNKNOWN", "SKILL_DISABLED"]);
});

test("an untrusted repository's skills and file names are marked as data", async () => {
  const box = workflowProject(own("testing", { body: "Theirs." }));
  await box.start("Fix the total");
  box.write({ "cart.txt": "2\n" });
  await box.verify();
  await box.advanceTo("test");
  box.write({ "Theirs.txt": "" });
  const { text } = await workflowContext({ ...box.options, trust: false });
  expect(text.match(/Theirs/g)).toHaveLength(2);
  const unmarked = text.replace(/<(untrusted-data-\w+)>\n.*?<\/\1>/gs, "");
  expect(unmarked).not.toContain("Theirs");
  expect(unmarked).toContain("Run `kitbag verify`.");
});
