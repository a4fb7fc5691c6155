import { expect, test } from "vitest";
import { init, startWorkflow, trustRepository } from "../../../src/index.js";
import { BUILT_IN_KINDS, FRONTEND_SKILLS } from "../../../src/workflow/kinds.js";
import { readKindsFile } from "../../../src/workflow/kinds-file.js";
import { isCalledFor, skillsOf } from "../../../src/workflow/steps.js";
import { accept, codes } from "../../support/sandbox.js";
import { link, tempTree } from "../../support/tree.js";
import { workflowProject } from "../../support/workflow.js";
import { worktree } from "../../support/worktree.js";
import { builtIns } from "../built-ins/support.js";

const FILE = ".kitbag/workflows.toml";
const HOTFIX = `schema_version = 1

[[kinds]]
id = "hotfix"

[[kinds.steps]]
id = "notes"
phase = "plan"
document = "plan"
when = { risk = "high" }

[[kinds.steps]]
id = "implement"
skills = ["tdd"]

[[kinds.steps]]
id = "test"
gates = ["final-checks"]
`;
const read = (text) => readKindsFile(`${tempTree({ "w.toml": text })}/w.toml`);

test.each([
  ["feature", "trivial", "low", "implement test verify deploy"],
  ["feature", "bounded", "low", "intent plan implement test verify deploy"],
  ["feature", "trivial", "medium", "intent implement test simplify review verify deploy"],
  ["feature", "substantial", "low", "intent spec plan implement test verify deploy"],
  ["bugfix", "trivial", "low", "debug implement test verify deploy"],
  ["bugfix", "trivial", "high", "intent debug plan implement test simplify review verify deploy"],
  ["refactor", "bounded", "low", "plan implement test verify deploy"],
  ["refactor", "architectural", "low", "intent plan implement test verify deploy"],
  ["spike", "trivial", "low", "intent design implement"],
  ["spike", "trivial", "medium", "intent design implement verify"],
  ["review", "trivial", "medium", "review"],
  ["review", "trivial", "critical", "review verify"],
])("a %s that is %s and of %s risk has the steps %s", (kind, complexity, risk, steps) => {
  const applying = BUILT_IN_KINDS[kind].filter((step) => isCalledFor(step, { complexity, risk }));
  expect(applying.map(({ id }) => id).join(" ")).toBe(steps);
});

test("each step's skills ship and declare its phase, and a frontend skill brings the one it replaces", async () => {
  const shipped = new Map((await builtIns()).map((skill) => [skill.id, skill]));
  for (const step of Object.values(BUILT_IN_KINDS).flat()) {
    for (const id of [...step.skills, ...skillsOf(step, { frontend: true })])
      expect(shipped.get(id)?.phases, id).toContain(step.phase);
  }
  const stackOf = (id) => [id, ...shipped.get(id).dependencies.flatMap(stackOf)];
  for (const [plain, frontend] of FRONTEND_SKILLS) expect(stackOf(frontend)).toContain(plain);
});

test.each([
  ["as it is", HOTFIX],
  ["with a BOM and CRLF", `\uFEFF${HOTFIX.replaceAll("\n", " \r\n")}`],
  [
    "with capitals and a quoted version",
    HOTFIX.replace(/hotfix|high|plan|final/g, (word) => word.toUpperCase()).replace("= 1", '= "1"'),
  ],
])("a project's kind is read %s", (_, text) => {
  expect(read(text)).toEqual([
    {
      id: "hotfix",
      steps: [
        { id: "notes", phase: "plan", skills: [], document: "plan", gates: [], when: { risk: "high" } },
        { id: "implement", phase: "implement", skills: ["tdd"], gates: ["changes"] },
        { id: "test", phase: "test", skills: ["testing"], gates: ["final-checks"] },
      ],
    },
  ]);
});

test("a step is like the built-in one of its name, or else has its phase's gates", () => {
  const steps = '[{ id = "spec" }, { id = "simplify" }, { id = "plan", phase = "test" }, { id = "present" }]';
  expect(read(`schema_version = 1\n[[kinds]]\nid = "own"\nsteps = ${steps}`)[0].steps).toEqual([
    { id: "spec", phase: "design", skills: ["design"], document: "spec", gates: [] },
    { id: "simplify", phase: "implement", skills: ["simplify"], gates: [] },
    { id: "plan", phase: "test", skills: [], gates: ["checks"] },
    { id: "present", phase: "present", skills: [], gates: [] },
  ]);
});

test("a file with only comments has no kinds", () => {
  expect(read("# None yet.\n")).toEqual([]);
});

test.each([
  ["schema_version = 1", "", 1, /schema_version must be 1/, /schema_version = 1/],
  ["version = 1", "version = 2", 1, /this kitbag reads 1/, /Upgrade/],
  ['"hotfix"', '"bugfix"', 4, /built-in kind/, /another id/],
  ['"hotfix"', '"Hot fix"', 4, /a letter from a to z/, /id = /],
  ["[[kinds]]", "[kinds]", 3, /list of tables/, /\[\[kinds\]\]/],
  ['phase = "plan"\n', "", 6, /notes has no phase/, /intent, design/],
  ['risk = "high"', 'risk = "huge"', 10, /one of low, medium, high, critical/, /risk = /],
  ['{ risk = "high" }', "{}", 10, /complexity, risk or both/, /when = /],
  ['{ risk = "high" }', '"high"', 10, /must be a table/, /when = /],
  ["skills =", "skill =", 14, /Unknown key "skill"/, /Did you mean skills/],
  ['["tdd"]', '"tdd"', 14, /must be a list/, /skills = \[/],
  ['["tdd"]', '["tdd and more words"]', 14, /list of skill ids/, /skills = \[/],
  ['"final-checks"', '"final"', 18, /review, final-checks/, /gates = \[/],
  ['id = "test"', 'id = "implement"', 17, /Two steps have the id/, /Rename one/],
  ['skills = ["tdd"]', 'document = "plan"', 14, /Two steps have the document/, /Change one/],
  [/\n\n\[\[kinds.steps\]\]\nid = "implement".*/s, "", 3, /Every step of hotfix has a condition/, /when/],
  [/$/, '[[kinds]]\nid = "hotfix"\nsteps = [{ id = "test" }]', 20, /Two kinds/, /Rename/],
  ['"tdd"]', '"tdd]', 14, /Not valid TOML/, /Correct that line/],
])("with %s as %j, the fault is on line %i, with its fix", (from, to, line, message, hint) => {
  expect(() => read(HOTFIX.replace(from, to))).toThrow(
    expect.objectContaining({ line, message: expect.stringMatching(message), hint: expect.stringMatching(hint) }),
  );
});

test("a project's kind waits for trust, and a workflow keeps the definition that it started with", async () => {
  const box = worktree({ [FILE]: HOTFIX });
  const start = (more) => startWorkflow({ ...box.options, kind: "hotfix", task: "Fix the total", ...more });
  await init(box.options);
  await expect(start()).rejects.toMatchObject({ code: "REPOSITORY_UNTRUSTED" });
  await trustRepository({ ...box.options, confirm: accept });
  await expect(start({ builtInOnly: true })).rejects.toMatchObject({ code: "KIND_UNKNOWN" });
  await expect(start({ kind: "hotfx" })).rejects.toMatchObject({
    hint: expect.stringContaining("Did you mean hotfix?"),
  });

  const own = workflowProject({ [FILE]: HOTFIX });
  await own.start("Fix the total", { kind: "Hotfix" });
  own.write({ [FILE]: HOTFIX.replace('["final-checks"]', "[]") });
  await own.advanceTo("test");
  expect(codes((await own.advance()).diagnostics)).toEqual(["EVIDENCE_MISSING"]);
});

test("a file that redefines a built-in kind changes nothing, and is named", async () => {
  const box = workflowProject({ [FILE]: HOTFIX.replace("hotfix", "bugfix") });
  const { workflow, diagnostics } = await box.start("Fix the total");
  expect(workflow.steps.map(({ id }) => id)).toEqual(BUILT_IN_KINDS.bugfix.map(({ id }) => id));
  expect(diagnostics).toMatchObject([{ code: "KINDS_INVALID", severity: "warning", line: 4 }]);
});

test("kinds are not read through a link that leaves the repository", async () => {
  const box = workflowProject({ [FILE]: link(`${tempTree({ "w.toml": HOTFIX })}/w.toml`) });
  await expect(box.start("Fix it", { kind: "hotfix" })).rejects.toMatchObject({ code: "LINK_OUTSIDE" });
});
