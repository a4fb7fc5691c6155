import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { approveWorkflow } from "../../../src/index.js";
import { readEvents } from "../../../src/stats/log.js";
import { TEMPLATES } from "../../../src/workflow/templates.js";
import { link, tempTree } from "../../support/tree.js";
import { refusals, workflowProject } from "../../support/workflow.js";

const INTENT = "# Intent\n\nA coupon lowers the total.\n";

/** A feature with the documents intent and plan. */
async function feature(files) {
  const box = workflowProject(files);
  const started = await box.start("Add coupons");
  const [intent, plan] = ["intent", "plan"].map((name) => `.kitbag/work/${started.workflow.id}/${name}.md`);
  return { ...box, started, intent, plan, approve: (more) => approveWorkflow({ ...box.options, ...more }) };
}

test("a template appears when its step is reached, and never replaces what is there", async () => {
  const box = await feature();
  expect([readFileSync(box.at(box.intent), "utf8"), existsSync(box.at(box.plan))]).toEqual([TEMPLATES.intent, false]);
  box.write({ [box.intent]: INTENT, [box.plan]: "Mine.\n" });
  expect(refusals(await box.advance())).toEqual(["APPROVAL_MISSING"]);
  expect(await box.approve()).toMatchObject({
    workflow: { step: "plan" },
    next: "kitbag workflow approve --document plan",
  });
  expect(readFileSync(box.at(box.plan), "utf8")).toBe("Mine.\n");
  // A repeat that names its document does not go on to approve the next one.
  expect(await box.approve({ document: "intent" })).toMatchObject({ workflow: { step: "plan" }, diagnostics: [] });
  expect(readEvents(box.place).records.filter(({ event }) => event.type === "approved")).toHaveLength(1);
});

test("an approval that completes the workflow can be repeated too", async () => {
  const kinds = 'schema_version = 1\n[[kinds]]\nid = "own"\nsteps = [{ id = "plan" }]';
  const box = workflowProject({ ".kitbag/workflows.toml": kinds });
  const plan = `.kitbag/work/${(await box.start("Add coupons", { kind: "own" })).workflow.id}/plan.md`;
  box.write({ [plan]: "Do it.\n" });
  const approve = () => approveWorkflow({ ...box.options, document: "plan" });
  expect((await approve()).workflow.state).toBe("completed");
  expect(await approve()).toMatchObject({ notes: [`${plan} was approved already, so nothing was done.`] });
});

test("a document that is missing, empty or still its template is not approved", async () => {
  const box = await feature();
  const resaved = `\uFEFF${TEMPLATES.intent.replaceAll("\n", " \r\n")}`;
  for (const text of [TEMPLATES.intent, resaved, TEMPLATES.intent.replace(/<!--.*/g, ""), "\n", null]) {
    box.write({ [box.intent]: text });
    expect(refusals(await box.approve())).toEqual([text === null ? "DOCUMENT_MISSING" : "DOCUMENT_UNWRITTEN"]);
  }
  await expect(box.approve({ document: "plan" })).rejects.toMatchObject({ code: "NOTHING_TO_APPROVE" });
});

test("an edit reopens the gate at any later step, but new line endings do not", async () => {
  const box = await feature();
  box.write({ [box.intent]: INTENT, [box.plan]: "Do it.\n" });
  await box.approve();
  await box.approve();
  await expect(box.approve()).rejects.toMatchObject({ code: "NOTHING_TO_APPROVE" });
  // The documents are not the change.
  box.write({ [box.intent]: `\uFEFF${INTENT.replaceAll("\n", "\r\n").trimEnd()}` });
  expect(refusals(await box.advance())).toEqual(["NOTHING_CHANGED"]);

  box.write({ "cart.txt": "2\n", [box.plan]: "Do something else.\n" });
  const held = await box.advance();
  expect([...refusals(held), held.next]).toEqual(["APPROVAL_STALE", "kitbag workflow approve --document plan"]);
  expect(await box.approve()).toMatchObject({ notes: [`Approved ${box.plan}.`], workflow: { step: "implement" } });
  expect((await box.advance()).workflow.step).toBe("test");
});

test("no document is written or read through a link that leaves the repository", async () => {
  const outside = tempTree();
  const box = await feature({ ".kitbag/work": link(outside) });
  expect(box.started.diagnostics).toMatchObject([{ code: "TEMPLATE_NOT_WRITTEN" }]);
  expect(readdirSync(outside)).toEqual([]);
  await expect(box.approve()).rejects.toMatchObject({ code: "LINK_OUTSIDE" });
});
