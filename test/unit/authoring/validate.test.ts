import { describe, expect, test } from "vitest";
import { validate } from "../../../src/index.js";
import { sandbox } from "../../support/sandbox.js";
import { link, skill } from "../../support/tree.js";
import { places, skillsHome } from "../skill/reading.js";

async function check(files, strict = false) {
  const { folder, options } = skillsHome(files);
  const { valid, diagnostics } = await validate({ ...options, strict });
  return { valid, diagnostics, problems: places(diagnostics, folder) };
}

describe("links", () => {
  const withBody = (body) =>
    check({ "x/SKILL.md": skill("x", { body }), "x/references/a b.md": "A", "x/inner/SKILL.md": skill("inner") });

  test("a link to a missing file is named, with its line", async () => {
    expect(await withBody("One.\nSee [it](references/gone.md).")).toMatchObject({
      valid: false,
      problems: ["error RESOURCE_MISSING x/SKILL.md:7"],
      diagnostics: [{ message: "The link to references/gone.md leads to no file of the bundle" }],
    });
  });

  test.each([
    ["[a](references/a%20b.md#top) [b](<./references/a b.md>) [c](references/) [d](SKILL.md)", []],
    ["[a](https://example.com/a.md) [b](#top) [c](url) [d]({base}/a.md)", []],
    ["```\n[a](gone.md)\n```\n`[a](gone.md)`", []],
    ["![a](assets/gone.png)", ["error RESOURCE_MISSING x/SKILL.md:6"]],
    ["[a]: ..gone.md", ["error RESOURCE_MISSING x/SKILL.md:6"]],
    ["Run `scripts/gone.sh`.", ["warning RESOURCE_MISSING x/SKILL.md:6"]],
    ["[a](../y/SKILL.md)", ["warning LINK_LEAVES_BUNDLE x/SKILL.md:6"]],
    ["[a](inner/SKILL.md)", ["warning LINK_LEAVES_BUNDLE x/SKILL.md:6"]],
  ])("%j gives %j", async (body, problems) => {
    expect((await withBody(body)).problems).toEqual(problems);
  });

  test.each([
    ["long", "[a](".repeat(100_000)],
    ["deep", ">".repeat(60_000)],
  ])("the check says where it stopped in too %s a body", async (_, line) => {
    expect((await withBody(`[a](gone.md)\n${line}`)).problems).toEqual([
      "warning INSTRUCTIONS_LONG x/SKILL.md",
      "error RESOURCE_MISSING x/SKILL.md:6",
      "warning LINKS_UNCHECKED x/SKILL.md:7",
    ]);
  });
});

test.each([
  ["y", []],
  ["gone", ["error DEPENDENCY_MISSING x.md"]],
  ["y@2", ["error DEPENDENCY_MISSING x.md"]],
  ["@operator/x", ["error DEPENDENCY_CYCLE x.md"]],
])("a dependency on %s gives %j", async (dependencies, problems) => {
  const result = await check({ "x.md": skill("x", { fields: { dependencies } }), "y.md": skill("y") });
  expect(result.problems).toEqual(problems);
});

describe("--strict", () => {
  const file = (lines) => `---\n${lines}\n---\nSteps.\n`;
  const plus = (lines) => skill("x", { extra: lines });

  test.each([
    plus(`license: MIT\ncompatibility: ${"a".repeat(500)}\nallowed-tools: Read Bash(git:*)\nmetadata:\n  v: "1.0"`),
    file('name: x\ndescription: >\n  [a] and *b*\n  {c}\nlicense: "[MIT]"'),
    skill("x").replaceAll("\n", "\r\n"),
    skill("x", { body: "" }),
  ])("accepts what the spec does (%#)", async (text) => {
    expect(await check({ "x/SKILL.md": text }, true)).toMatchObject({ valid: true, problems: [] });
  });

  test.each([
    ["no front matter", "Steps.", "SPEC_FRONTMATTER:1"],
    ["a BOM", `\uFEFF${skill("x")}`, "SPEC_FRONTMATTER:1"],
    ["a blank first line", `\n${skill("x")}`, "SPEC_FRONTMATTER:1"],
    ["an unquoted colon", file("name: x\ndescription: Use when: a"), "SPEC_FRONTMATTER:3"],
    ["a repeated key", plus("allowed-tools: a\nallowed-tools: b"), "SPEC_FRONTMATTER:5"],
    ["a map in brackets", plus("metadata: {a: b}"), "SPEC_FRONTMATTER:1"],
    ["an anchor", plus("license: &a MIT"), "SPEC_FRONTMATTER:1"],
    ["--- in a value", plus('license: "a --- b"'), "SPEC_FRONTMATTER:1"],
    ["no name", file("description: D"), "SPEC_VALUE:1"],
    ["no description", file("name: x"), "SPEC_VALUE:1"],
    ["a description that is a map", file("name: x\ndescription:\n  Use when: a"), "SPEC_VALUE:3"],
    ["another name than the folder's", skill("y"), "SPEC_NAME:2"],
    ["a key of one host's", plus("disable-model-invocation: true"), "SPEC_KEY:4"],
    ["too long a compatibility", plus(`compatibility: ${"a".repeat(501)}`), "SPEC_VALUE:4"],
    ["an empty compatibility", plus('compatibility: ""'), "SPEC_VALUE:4"],
    ["a compatibility that is a map", plus("compatibility:\n  toString: a"), "SPEC_VALUE:4"],
    ["a list of tools", plus("allowed-tools:\n  - Read"), "SPEC_VALUE:4"],
    ["metadata that is no map", plus("metadata: a"), "SPEC_VALUE:4"],
    ["a number in metadata", plus("metadata:\n  name: 1"), "SPEC_VALUE:5"],
  ])("alone rejects %s", async (_, text, problem) => {
    const { diagnostics } = await check({ "x/SKILL.md": text }, true);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    expect(errors.map(({ code, line }) => `${code}:${line}`)).toEqual([problem]);
    expect((await check({ "x/SKILL.md": text })).valid).toBe(true);
  });

  test.each([
    ["x.md", skill("x"), "SPEC_LAYOUT x.md"],
    ["x/skill.md", skill("x"), "SPEC_LAYOUT x/skill.md"],
    ["x.yaml", "id: x\ndescription: D\ninstructions: I", "SPEC_LAYOUT x.yaml"],
    ["My_Skill/SKILL.md", skill("My_Skill"), "SPEC_NAME My_Skill/SKILL.md:2"],
  ])("rejects the path %s", async (path, text, problem) => {
    expect((await check({ [path]: text }, true)).problems).toEqual([`error ${problem}`]);
  });
});

describe("what is checked", () => {
  const home = { ".agents/skills/docs/SKILL.md": skill("docs"), ".agents/skills/broken/SKILL.md": "---\n" };
  const project = { "skills/a/SKILL.md": skill("a"), "skills/b.md": skill("b"), "docs/guide.txt": "A guide." };
  const verdicts = async (options) => (await validate(options)).skills.map(({ id, valid }) => [id, valid]);

  test.each([
    [undefined, ["a", "b"]],
    ["skills", ["a", "b"]],
    ["skills/a", ["a"]],
    ["skills/a/SKILL.md", ["a"]],
    ["skills/b.md", ["b"]],
    ["@operator/docs", ["docs"]],
    ["docs", ["docs"]],
  ])("%s means %j", async (path, ids) => {
    expect(await verdicts({ ...sandbox({ home, project }).options, path })).toEqual(ids.map((id) => [id, true]));
  });

  test("inside a skill, that skill", async () => {
    const box = sandbox({ project });
    expect(await verdicts({ env: box.env, cwd: `${box.project}/skills/a`, strict: true })).toEqual([["a", true]]);
  });

  test("in a project without skills, the operator's", async () => {
    expect(await verdicts(sandbox({ home }).options)).toEqual([
      ["docs", true],
      ["broken", false],
    ]);
  });

  test("the id of a refused skill gives the reason", async () => {
    expect(await validate({ ...sandbox({ home }).options, path: "broken" })).toMatchObject({
      valid: false,
      skills: [{ id: "broken", valid: false }],
      diagnostics: [{ code: "FRONTMATTER_INVALID", line: 1 }],
    });
  });

  test("an unknown id gets the nearest", async () => {
    await expect(validate({ ...sandbox({ home }).options, path: "doks" })).rejects.toMatchObject({
      code: "PATH_NOT_FOUND",
      hint: "Did you mean docs?",
    });
  });

  test("finding no skill is a failure", async () => {
    await expect(validate({ ...sandbox({ project }).options, path: "docs" })).rejects.toMatchObject({
      code: "NO_SKILLS",
    });
  });

  test("a file of an untrusted repository is not read through a link that leaves it", async () => {
    const { options } = sandbox({ home: { "a.md": skill("a") }, project: { "a.md": link("../home/a.md") } });
    await expect(validate({ ...options, path: "a.md" })).rejects.toMatchObject({ code: "LINK_OUTSIDE" });
  });
});
