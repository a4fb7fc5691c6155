import { expect, test } from "vitest";
import { validate } from "../../../src/index.js";
import { alikeGroups } from "../../../src/match/alike.js";
import { sandbox } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";

const REVIEW = "Review a pull request for bugs, style and missing tests.";
const groups = (skills) =>
  alikeGroups(Object.entries(skills).map(([id, description]) => ({ id, description }))).map((group) =>
    group.map(({ id }) => id),
  );

test("rewording hides no likeness, but a subject of its own tells a description apart", () => {
  const template = (name) =>
    `Automate ${name} tasks through the shared connector, after searching its current tool schemas.`;
  expect(
    groups({
      one: REVIEW,
      jira: template("Jira"),
      two: "Reviews pull requests for missing tests, bugs and style problems.",
      slack: template("Slack"),
      three: "Review a pull request for leaked secrets and unsafe queries.",
    }),
  ).toEqual([["one", "two"]]);
});

test("one pair is found among 10,000 descriptions made of the same words", () => {
  const describe = (n) =>
    `Handle the ${[...String(n).padStart(4, "0")].map((digit, at) => `part${at}x${digit}`).join(" ")}`;
  const many = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`s${n}`, `${describe(n)} own${n}`]));
  expect(groups({ ...many, copy: many.s77 })).toEqual([["s77", "copy"]]);
});

test("validate warns once of a group, wherever the others lie, but not of hidden or unchecked skills", async () => {
  const file = (id, description, extra) => [`.claude/skills/${id}/SKILL.md`, skill(id, { description, extra })];
  const { options, project } = sandbox({
    project: Object.fromEntries([
      file("a", REVIEW),
      file("b", REVIEW),
      file("c", REVIEW, "disable-model-invocation: true"),
    ]),
    home: Object.fromEntries([file("mine", REVIEW), file("x", "Brew tea."), file("y", "Brew tea.")]),
  });
  expect(await validate(options)).toMatchObject({
    valid: true,
    diagnostics: [
      {
        code: "DESCRIPTIONS_ALIKE",
        severity: "warning",
        message: "The description of a is too like that of b, mine to tell them apart",
        path: `${project}/.claude/skills/a/SKILL.md`,
      },
    ],
  });
});
