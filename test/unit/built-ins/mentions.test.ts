// Whatever a built-in tells a model to run or open must exist.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SETTING_KEYS } from "../../../src/config/schema.js";
import { EXAMPLES_FILE } from "../../../src/skill/manifest.js";
import { BUILT_IN_KINDS } from "../../../src/workflow/kinds.js";
import { faultOf, INCOMPLETE } from "../../support/command-line.js";
import { builtIns, DOCUMENTS, SKILLS } from "./support.js";

const mentions = (pattern) =>
  DOCUMENTS.flatMap(({ id, text }) => [...text.matchAll(pattern)].map(([, ...found]) => ({ id, found })));

test("every kitbag command and flag exists", async () => {
  const inline = mentions(/`kitbag ([^`\n]+)`/g).map(({ found }) => found[0]);
  const fenced = mentions(/```(.*?)```/gs).flatMap(({ found: [code] }) =>
    [...code.matchAll(/(?<=^ *|&& )kitbag (.+?)(?= [>|&#]|$)/gm)].map(([, line]) => line),
  );
  expect(fenced).not.toEqual([]);
  const lines = new Set([...inline, ...fenced]);
  expect(lines.size).toBeGreaterThan(20);
  expect((await Promise.all([...lines].map((line) => faultOf(line, INCOMPLETE)))).flat()).toEqual([]);
  const misspelt = ["lod review", "list --ful", "workflow review rum", "workflow review dispose F1 --az fixed"];
  expect((await Promise.all(misspelt.map((line) => faultOf(line, INCOMPLETE)))).flat()).toHaveLength(misspelt.length);
});

test("the skill of each workflow step names the command that ends it, and leaves approval to a yes", () => {
  const textOf = (skill) => DOCUMENTS.find(({ id, path }) => id === skill && path === "SKILL.md").text;
  for (const { skills, document, gates } of Object.values(BUILT_IN_KINDS).flat()) {
    for (const text of skills.map(textOf)) {
      if (document) expect(text).toMatch(/`kitbag workflow approve`[^.]* yes/);
      else if (gates.includes("review")) expect(text).toContain("`kitbag workflow review run`");
      else expect(text).toContain("`kitbag workflow advance`");
    }
  }
});

test("every resource that is named exists, and every one that exists is named", async () => {
  const named = mentions(
    /(?:kitbag read (?:@builtin\/)?([\w-]+) |`)((?:references|assets|scripts)\/[\w./-]+\.\w+)/g,
  ).map(({ id, found: [owner = id, path] }) => join(owner, path));
  expect(named.filter((path) => !existsSync(join(SKILLS, path)))).toEqual([]);
  const resources = (await builtIns()).flatMap(({ id, resources }) => resources.map(({ path }) => join(id, path)));
  expect(resources.filter((path) => !named.includes(path) && !path.endsWith(EXAMPLES_FILE))).toEqual([]);
});

test("the three skills for a pull request share one reference", () => {
  const readers = mentions(/references\/git-workflow\.md/g).map(({ id }) => id);
  expect(readers).toEqual(expect.arrayContaining(["open-pr", "sync-docs", "wait-for-ci"]));
  expect(DOCUMENTS.filter(({ path }) => path.endsWith("git-workflow.md"))).toMatchObject([{ id: "open-pr" }]);
});

test("every setting in kitbag-guide's table exists", () => {
  const { text } = DOCUMENTS.find(({ id, path }) => id === "kitbag-guide" && path.endsWith("settings.md"));
  const keys = [...text.matchAll(/`([a-z]+\.(?!json|lock)[a-zA-Z]+)`/g)].map(([, key]) => key);
  expect(keys.length).toBeGreaterThan(10);
  expect(SETTING_KEYS).toEqual(expect.arrayContaining(keys));
});
