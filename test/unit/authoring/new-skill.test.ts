import { expect, test } from "vitest";
import { newSkill, openLibrary, validate } from "../../../src/index.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { link, readTree, skill } from "../../support/tree.js";

test.each([
  [{}, "project/.kitbag/skills", []],
  [{ global: true }, "home/.config/kitbag/skills", []],
  [{ dir: "skills" }, "project/skills", []],
])("with %j, a skill that passes --strict is written to %s", async (where, folder, warnings) => {
  const { root, options } = sandbox();
  const { kind, path, diagnostics } = await newSkill("ship", { ...options, ...where });
  expect([kind, path, codes(diagnostics)]).toEqual(["skill", `${root}/${folder}/ship/SKILL.md`, warnings]);
  expect(await validate({ ...options, path, strict: true })).toMatchObject({ valid: true, diagnostics: [] });
});

test.each(["Use when: shipping #12", '"Quoted" --- and dashed', "true"])(
  "the description %j is kept exactly, and conforms",
  async (description) => {
    const { options } = sandbox();
    await newSkill("ship", { ...options, global: true, description });
    expect((await (await openLibrary(options)).show("ship")).skill.description).toBe(description);
    expect((await validate({ ...options, strict: true })).diagnostics).toEqual([]);
  },
);

test.each([
  ["../ship", {}, {}, "ID_INVALID"],
  ["Ship It", {}, {}, "ID_INVALID"],
  ["ship", { description: "a".repeat(1025) }, {}, "LIMIT_EXCEEDED"],
  ["ship", {}, { ".kitbag/skills/ship/notes.txt": "Mine." }, "SKILL_EXISTS"],
  ["ship", {}, { ".kitbag/skills/ship.md": "Mine." }, "SKILL_EXISTS"],
  ["ship", {}, { ".kitbag/skills": link("../../home") }, "LINK_OUTSIDE"],
])("a refusal writes nothing (%#: %s)", async (id, extra, project, code) => {
  const box = sandbox({ project });
  await expect(newSkill(id, { ...box.options, ...extra })).rejects.toMatchObject({ code });
  expect([readTree(box.project), readTree(box.home)]).toEqual([project, {}]);
});

test("an id that another layer has gets a warning", async () => {
  const { options } = sandbox({ home: { ".claude/skills/ship/SKILL.md": skill("ship") } });
  expect((await newSkill("ship", { ...options, global: true })).diagnostics).toMatchObject([
    { code: "SKILL_SHADOWED", message: "@operator/ship has the same id" },
  ]);
});

test.each([
  ["holds nothing else", {}, true, []],
  ["holds other skills", { ".claude/skills/theirs/SKILL.md": skill("theirs") }, false, ["REPOSITORY_UNTRUSTED"]],
])("a new skill in a repository that %s", async (_, project, trusted, warnings) => {
  const { options } = sandbox({ project });
  expect(codes((await newSkill("ship", options)).diagnostics)).toEqual(warnings);
  expect((await (await openLibrary(options)).show("ship")).skill.trusted).toBe(trusted);
});
