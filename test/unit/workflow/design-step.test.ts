import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DESIGN, designWith } from "../../support/design.js";
import { refusals, workflowProject } from "../../support/workflow.js";

const OWN_KINDS = `schema_version = 1
[[kinds]]
id = "plain"
steps = [{ id = "debug" }, { id = "implement" }]
[[kinds]]
id = "careful"
steps = [{ id = "design", when = { risk = "critical" } }, { id = "implement" }]`;

const applying = ({ workflow }) => workflow.steps.filter(({ state }) => state !== "left-out").map(({ id }) => id);
const designFile = ({ workflow }) => `.kitbag/work/${workflow.id}/design.md`;

test("which frontend work needs a design, and where its step lies", async () => {
  const box = workflowProject({ ".kitbag/workflows.toml": OWN_KINDS });
  const beforeImplement = async (kind, complexity, frontend = true) => {
    const { workflow } = await box.start("Tidy the cart", { kind, complexity, frontend, dryRun: true });
    const steps = workflow.steps.filter(({ state }) => state !== "left-out");
    const named = steps.map(({ id, gates }) => (gates.includes("design") ? id.toUpperCase() : id));
    return named.join(" ").replace(/ ?implement.*/, "");
  };
  for (const [kind, complexity, steps] of [
    ["feature", "trivial", "DESIGN"],
    ["feature", "substantial", "intent DESIGN spec plan"],
    ["spike", "trivial", "intent DESIGN"],
    ["bugfix", "trivial", "debug"],
    ["bugfix", "bounded", "intent debug DESIGN"],
    ["refactor", "trivial", ""],
    ["refactor", "bounded", "DESIGN plan"],
    ["review", "bounded", "review"],
    ["plain", "bounded", "debug DESIGN"],
    ["careful", "bounded", "DESIGN"],
  ])
    expect([kind, complexity, await beforeImplement(kind, complexity)]).toEqual([kind, complexity, steps]);
  expect(await beforeImplement("spike", "trivial", false)).toBe("intent design");
});

test("the design step writes its template, names what is lacking, and reopens when a part is taken out", async () => {
  const box = workflowProject();
  const file = designFile(await box.start("Add a coupon button", { complexity: "trivial" }));
  expect(readFileSync(box.at(file), "utf8")).toContain("## State matrix");
  expect(refusals(await box.advance())).toEqual(["DESIGN_UNWRITTEN"]);
  box.write({ [file]: DESIGN });
  expect((await box.advance()).workflow.step).toBe("implement");

  box.write({ [file]: designWith({ Thesis: undefined, Risk: "" }), "cart.txt": "2\n" });
  expect((await box.advance()).diagnostics).toMatchObject([
    { code: "DESIGN_INCOMPLETE", message: `design: ${file}: Thesis is missing; Risk is empty` },
  ]);
});

test.each([
  ["a task that does not say so", "Add coupons", undefined],
  ["--no-frontend", "Add a coupon button", false],
])("after %s, a changed frontend file sends a feature back to its design", async (_, task, frontend) => {
  const box = workflowProject();
  const started = await box.start(task, { complexity: "trivial", frontend });
  expect(applying(started)).not.toContain("design");
  box.write({ "cart.txt": "2\n" });
  expect((await box.advance()).notes).toEqual(["Passed implement."]);

  box.write({ "cart.css": "a {}\n" });
  const held = await box.advance();
  expect(held.notes).toEqual(["This is frontend work: cart.css changed.", "Steps added: design."]);
  expect([held.workflow.step, refusals(held)[0]]).toEqual(["design", "DESIGN_UNWRITTEN"]);
  expect(readFileSync(box.at(designFile(held)), "utf8")).toContain("## Thesis");
  box.write({ [designFile(held)]: DESIGN });
  const { workflow } = await box.advance();
  expect(workflow.steps.find(({ state }) => state === "current")).toMatchObject({ skills: ["frontend-test"] });
});

test("--no-frontend does not overrule a file that has changed already", async () => {
  const box = workflowProject();
  box.write({ "cart.css": "a {}\n" });
  const { workflow } = await box.start("Add a coupon button", { frontend: false, dryRun: true });
  expect(workflow.classification).toMatchObject({ frontend: true, reasons: { frontend: ["cart.css changed"] } });
});

test("a kind's own design step, passed as other work, is taken again", async () => {
  const box = workflowProject({ ".kitbag/workflows.toml": OWN_KINDS });
  await box.start("Add coupons", { kind: "careful", risk: "critical" });
  await box.advanceTo("implement");
  box.write({ "cart.css": "a {}\n" });
  const held = await box.advance();
  expect([held.workflow.step, refusals(held)[0]]).toEqual(["design", "DESIGN_UNWRITTEN"]);
});
