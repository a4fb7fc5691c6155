import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { specProblems } from "../../../src/authoring/spec-check.js";
import { UserError } from "../../../src/base/errors.js";
import { parseDocument } from "../../../src/skill/front-matter.js";
import { manifestFromMarkdown } from "../../../src/skill/markdown-skill.js";
import { skill } from "../../support/tree.js";
import { read, readFrontMatter } from "./reading.js";

describe("descriptions", () => {
  test.each([
    ["description: Use when: reviewing", "Use when: reviewing"],
    ['"description": Use when: reviewing', "Use when: reviewing"],
    ["description: Use when: reviewing\n  or merging", "Use when: reviewing or merging"],
    ["description:\n  Use when: reviewing", "Use when: reviewing"],
    ['description: "Review" a change', '"Review" a change'],
    ["description: 'It's for reviews'", "It's for reviews"],
    ["description: [draft]", "[draft]"],
    ["description: *Always* use it", "*Always* use it"],
    ["description: Closes #12 and more", "Closes #12 and more"],
    ["description: For C# and issue #12", "For C# and issue #12"],
    ["description: #1 for reviews", "#1 for reviews"],
  ])("%j is read as typed, with a warning that gives file and line", async (line, description) => {
    expect(await readFrontMatter(`name: x\n${line}\nlicense: MIT`)).toMatchObject({
      skill: { name: "x", description, license: "MIT" },
      problems: ["warning FRONTMATTER_REPAIRED x/SKILL.md:3"],
    });
  });

  test.each([
    ["description: >\n  One\n  two", "One two"],
    ["description: |-\n  One\n\n  two", "One two"],
    ["description: One # see #12", "One"],
    ['description: "One #1" #two', "One #1"],
    ["description: 1.10", "1.10"],
    ["description: 리뷰 🎒", "리뷰 🎒"],
  ])("%j is listed on one line, as YAML means it", async (line, description) => {
    expect(await readFrontMatter(`name: x\n${line}`)).toMatchObject({ skill: { description }, problems: [] });
  });

  test.each([
    ["no front matter", "# Title\n\nFirst\nparagraph.\n\nSecond."],
    ["no description", "---\nname: x\n---\nFirst paragraph.\n\nSecond."],
    ["an empty description", '---\ndescription: ""\n---\n# Title\nFirst paragraph.\n## Next\nSecond.'],
    ["an underlined title", "Title\n=====\n\nFirst paragraph."],
    ["a comment of several lines", "<!--\nCopyright\n\nnotice\n-->\nFirst paragraph."],
    ["a table first", "| a | b |\n|---|---|\n\nFirst paragraph."],
    ["code first", "````md\n```\ncode\n\n```\n````\n~~~\nmore\n~~~\nFirst paragraph."],
  ])("with %s, the first paragraph serves", async (_, text) => {
    expect(await read({ "x/SKILL.md": text })).toMatchObject({
      skills: [{ id: "x", name: "x", description: "First paragraph." }],
      problems: ["warning DESCRIPTION_MISSING x/SKILL.md:1"],
    });
  });

  test("a first paragraph is cut to the length that the spec allows", async () => {
    const { skills } = await read({ "x.md": "a".repeat(9000) });
    expect(skills[0].description).toBe(`${"a".repeat(1023)}…`);
  });
});

const clean = skill("x", { body: "One.\n\n---\n\nTwo.", extra: "license: MIT" });
test.each([
  ["a BOM", `\uFEFF${clean}`],
  ["CRLF", clean.replaceAll("\n", "\r\n")],
  ["spaces after the delimiters", clean.replace("---", "--- ").replace("MIT\n---", "MIT\n--- \t")],
  ["blank lines first", `\n\n${clean}`],
  ["no name", clean.replace("name: x\n", "")],
])("a file with %s is the same skill as the clean file", async (_, text) => {
  const expected = await read({ "x/SKILL.md": clean });
  expect(expected).toMatchObject({ skills: [{ name: "x", instructions: "One.\n\n---\n\nTwo." }], problems: [] });
  expect(await read({ "x/SKILL.md": text })).toEqual(expected);
});

describe("damage", () => {
  test("under an optional key costs that key only, and the warning names the line", async () => {
    const { skill, problems } = await readFrontMatter("description: D\nmetadata:\n    a: b\n  c: d\nauthor: me");
    expect(skill.metadata).toEqual({ author: "me" });
    expect(problems).toEqual(["warning FRONTMATTER_KEY_SKIPPED x/SKILL.md:5"]);
  });

  test.each([
    ["metadata:\n    a: b\n  x-kitbag-dependencies: y", "FRONTMATTER_INVALID x/SKILL.md:5"],
    ["tags: [a\n disable-model-invocation: true", "FRONTMATTER_INVALID x/SKILL.md:4"],
    ["  disable-model-invocation: true", "FRONTMATTER_INVALID x/SKILL.md:3"],
    ['disable-model-invocation: true\n"disable-model-invocation": false', "FRONTMATTER_INVALID x/SKILL.md:4"],
    ["description: Again", "FRONTMATTER_INVALID x/SKILL.md:3"],
    ["notes: |\n  Text\n  disable-model-invocation: true", "FIELD_MISPLACED x/SKILL.md:5"],
    ["hooks:\n  disable-model-invocation: true", "FIELD_MISPLACED x/SKILL.md:4"],
    ["metadata:\nx-kitbag-dependencies: y", "FIELD_MISPLACED x/SKILL.md:4"],
    ["metadata:\n  a:\n    x-zirv-dependencies: y", "FIELD_MISPLACED x/SKILL.md:5"],
    ["metadata:\n  - x-kitbag-dependencies: y", "FIELD_MISPLACED x/SKILL.md:4"],
    ["metadata:\n  x-kitbag-dependencies:y", "FIELD_MISPLACED x/SKILL.md:4"],
    ["metadata:\n\u00a0\u00a0x-kitbag-dependencies: y", "FIELD_MISPLACED x/SKILL.md:4"],
    ["disable-model-invocation\u00a0: true", "FIELD_MISPLACED x/SKILL.md:3"],
    ["disable-model-invocation: maybe", "FIELD_INVALID x/SKILL.md:3"],
  ])("that could hide a gate refuses the skill: %j", async (lines, problem) => {
    expect(await readFrontMatter(`description: D\n${lines}`)).toMatchObject({
      ids: [],
      problems: [`error ${problem}`],
    });
  });

  test.each([
    ["never closed", "---\nname: x\nSteps.", "FRONTMATTER_INVALID x/SKILL.md:1"],
    ["buried", "# X\n---\ndisable-model-invocation: true\n---\nSteps.", "FRONTMATTER_INVALID x/SKILL.md:3"],
    ["beyond repair", `---\n${"a: b\n".repeat(22)}---\nSteps.`, "FRONTMATTER_INVALID x/SKILL.md:3"],
    ["empty", "", "SKILL_EMPTY x/SKILL.md"],
    ["not UTF-8", Buffer.from("café", "latin1"), "NOT_UTF8 x/SKILL.md"],
  ])("a file that is %s is refused, and costs no other skill", async (_, text, problem) => {
    const result = await read({ "x/SKILL.md": text, "y/SKILL.md": skill("y") });
    expect(result).toMatchObject({ ids: ["y"], problems: [`error ${problem}`] });
  });
});

test.each([
  ["disable-model-invocation: true", false],
  ["disable-model-invocation: Yes", false],
  ["disable-model-invocation: false", true],
  ["disable-model-invocation: false\nmetadata:\n  disable-model-invocation: true", false],
  ["disable-model-invocation: true\nmetadata:\n  x-kitbag-implicit-activation: true", false],
])("%j makes implicit activation %s", async (lines, implicitActivation) => {
  const { skill } = await readFrontMatter(`description: D\n${lines}`);
  expect([skill.implicitActivation, skill.metadata]).toEqual([implicitActivation, {}]);
});

test.each([
  ["Read Bash(git add:*)", ["Read", "Bash(git add:*)"]],
  ["Read, Bash(git add:*),", ["Read", "Bash(git add:*)"]],
  ["\n  - Read\n  - Bash(git add:*)", ["Read", "Bash(git add:*)"]],
  ["Bash(echo $(date), now) Read", ["Bash(echo $(date), now)", "Read"]],
])("allowed-tools: %j is a list of tools", async (value, tools) => {
  expect((await readFrontMatter(`description: D\nallowed-tools: ${value}`)).skill.allowedTools).toEqual(tools);
});

test("other tools' keys are kept as text, from metadata and from the top level", async () => {
  const metadata = "metadata:\n  version: 1.10\n  tags: [a, b]\n  needs: {bins: [git]}\n  __proto__: p";
  const { skill } = await readFrontMatter(`description: D\nversion: 2\nmodel: fast\n${metadata}`);
  expect(Object.entries(skill.metadata)).toEqual([
    ["__proto__", "p"],
    ["model", "fast"],
    ["needs", '{"bins":["git"]}'],
    ["tags", "a, b"],
    ["top-level.version", "2"],
    ["version", "1.10"],
  ]);
});

describe("runaway YAML", () => {
  const bomb = (levels) => {
    const level = (n) => `&a${n + 1} [${Array(9).fill(`*a${n}`)}]`;
    return `[&a0 x, ${Array.from({ length: levels }, (_, n) => level(n)).join(", ")}]`;
  };

  test.each([
    ["an alias bomb", `a: ${bomb(12)}`],
    ["small alias bombs in a damaged file", `a: b: c\nd: ${bomb(5)}\ne: ${bomb(5)}`],
    ["an alias inside its own anchor", "a: &a [*a]"],
    ["deep nesting", `a: ${"[".repeat(100_000)}`],
  ])("%s is refused", async (_, lines) => {
    const { problems } = await readFrontMatter(`description: D\n${lines}`);
    expect(problems).toEqual(["error YAML_TOO_COMPLEX x/SKILL.md"]);
  });

  test("an alias bomb in a flat manifest is refused", async () => {
    expect((await read({ "x.yaml": `id: ${bomb(12)}` })).problems).toEqual(["error YAML_TOO_COMPLEX x.yaml"]);
  });

  test("an ordinary alias works", async () => {
    const { skill } = await readFrontMatter("description: &d Review a change\nsummary: *d");
    expect(skill.metadata).toEqual({ summary: "Review a change" });
  });
});

test("whatever the text, parsing and checking it throws nothing but a UserError", () => {
  const key = fc.constantFrom(
    ...["name", "description", "compatibility", "metadata", "allowed-tools", "disable-model-invocation"],
    ...["x-kitbag-version", "x-zirv-version", "x-kitbag-phases", "__proto__", "toString", "<<", "? [a]", "- a"],
  );
  const piece = fc.constantFrom(
    ..."[]{}\"'|>#:,-?%@`\\\t\r\0\uFEFF\ud800 ",
    ...["&a ", "*a", "!!int ", "!<%> ", " #a", "{toString: a}", "{toString: a, x-zirv-a: b}", "true", "~", "\n...\n"],
  );
  const value = fc.array(fc.oneof(piece, piece, fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 4 });
  const line = fc
    .tuple(fc.constantFrom("", "", "", " ", "  "), key, value)
    .map(([i, k, v]) => `${i}${k}: ${v.join("")}`);
  const file = fc.array(line, { maxLength: 5 }).map((lines) => `---\n${lines.join("\n")}\n---\nSteps.`);
  const outcomes = new Set();

  fc.assert(
    fc.property(fc.oneof(file, file, file, fc.string({ unit: "binary" })), (text) => {
      try {
        specProblems("x", text, parseDocument(text, "typed"));
        manifestFromMarkdown("x", parseDocument(text));
        outcomes.add("read");
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        outcomes.add(error.code);
      }
    }),
    { seed: 2, numRuns: 4000 },
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(["read", "FRONTMATTER_INVALID", "FIELD_MISPLACED"]));
});
