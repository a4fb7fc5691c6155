import { readFileSync } from "node:fs";
import fc from "fast-check";
import yaml from "js-yaml";
import { expect, test } from "vitest";
import { STRICT_LIMITS } from "../../../src/config/settings.js";
import { exportSkill, validate } from "../../../src/index.js";
import { CAPABILITIES, PHASES } from "../../../src/skill/manifest.js";
import { readSkillFile } from "../../../src/skill/skill-file.js";
import { costlyRuns } from "../../support/depth.js";
import { codes } from "../../support/sandbox.js";
import { executable, link, readTree, skill, writeTree } from "../../support/tree.js";
import { discover, readHome, skillsHome } from "../skill/reading.js";

async function exported(files, id = "x") {
  const [from, to] = [skillsHome(files), skillsHome()];
  return { from, to, ...(await exportSkill(id, { ...from.options, dir: to.folder })) };
}

test("a loose skill is written as the spec wants it, with its resources' bytes and modes", async () => {
  const frontMatter = [
    "name: My Skill",
    "description: Use when: reviewing",
    "allowed-tools: [Read, Bash(git add:*)]",
    "model: fast",
    "metadata:",
    "  tags: [a, b]",
    "  x-zirv-version: 2",
  ];
  const resources = { "x/assets/a.bin": Buffer.from([0xff, 0]), "x/scripts/run": executable("echo") };
  const text = `---\n${frontMatter.join("\n")}\n---\nSteps.`;
  const { to, diagnostics } = await exported({ "x/SKILL.md": text, "x/alias": link("scripts/run"), ...resources });

  expect(readTree(to.folder)).toEqual({
    ...resources,
    "x/alias": executable("echo"),
    "x/SKILL.md": `---
name: x
description: "Use when: reviewing"
allowed-tools: Read Bash(git add:*)
metadata:
  model: fast
  tags: a, b
  x-kitbag-name: My Skill
  x-kitbag-version: "2"
---

Steps.
`,
  });
  expect(codes(diagnostics)).toEqual(["FRONTMATTER_REPAIRED", "KEYS_MOVED"]);
  expect(await validate({ ...to.options, strict: true })).toMatchObject({ valid: true, diagnostics: [] });
});

test.each(["Before --- after", "Set it so:\\ndisable-model-invocation: true"])(
  "the description %j, which could be misread, survives and conforms",
  async (description) => {
    const { from, to } = await exported({ "x.md": skill("x", { description: `"${description}"` }) });
    expect(await readHome(to)).toEqual(await readHome(from));
    expect((await validate({ ...to.options, strict: true })).diagnostics).toEqual([]);
  },
);

test("a hidden skill stays hidden in kitbag, with a warning about other readers", async () => {
  const { to, diagnostics } = await exported({ "x.md": skill("x", { extra: "disable-model-invocation: true" }) });
  expect(codes(diagnostics)).toEqual(["HIDDEN_SKILL_SHOWN"]);
  expect((await readHome(to)).skills).toMatchObject([{ implicitActivation: false }]);
});

test("what cannot be made to conform is a warning", async () => {
  const { diagnostics } = await exported({ "My_Skill.md": skill("x") }, "My_Skill");
  expect(diagnostics).toMatchObject([{ code: "SPEC_NAME", severity: "warning", line: 2 }]);
});

test.each([[{ "x/mine.txt": "mine" }], [{ x: "a file" }], [{ x: link("nowhere") }]])(
  "nothing is overwritten: %j",
  async (there) => {
    const { root, options } = skillsHome({ "x.md": skill("x") });
    const dir = writeTree(`${root}/out`, there);
    await expect(exportSkill("x", { ...options, dir })).rejects.toMatchObject({ code: "TARGET_NOT_EMPTY" });
    expect(readTree(dir)).toEqual(there);
  },
);

test("an empty folder is no obstacle", async () => {
  const { root, options } = skillsHome({ "x.md": skill("x") });
  const dir = writeTree(`${root}/out`, { "x/": "" });
  await exportSkill("x", { ...options, dir });
  expect(readTree(dir)).toEqual({ "x/SKILL.md": skill("x") });
});

test("any skill reads back with the same manifest and hash, from the spec's six keys alone", async () => {
  const awkward = fc.constantFrom(
    ..."\n\r\t \"'\\#,()[{|>*&\0\u0085\u2028\uFEFF",
    ...["\n---\n", "\r\n", ": ", " #1", "null", "true", "1.10", "\nx-kitbag-id: y"],
  );
  const text = fc
    .array(fc.oneof(awkward, fc.string({ unit: "grapheme", maxLength: 4 })), { maxLength: 6 })
    .map((p) => p.join(""));
  const prose = text.filter((value) => value.trim() !== "");
  const some = (required, optional) => fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });
  const fields = some(
    {},
    {
      name: text,
      version: fc.integer({ min: 1, max: 99 }),
      triggers: fc.array(text, { maxLength: 3 }),
      phases: fc.subarray([...PHASES]),
      "required-capabilities": fc.subarray(CAPABILITIES.slice(0, 4)),
      "optional-capabilities": fc.subarray(CAPABILITIES.slice(4)),
      "external-writes": fc.boolean(),
      "implicit-activation": fc.boolean(),
      dependencies: fc.subarray(["a", "@kit/b@2"]),
      "context-budget-bytes": fc.integer({ min: 4000, max: 9000 }),
    },
  ).map((own) => Object.entries(own["external-writes"] ? { ...own, "required-integrations": "linear" } : own));
  const value = fc.oneof(
    text,
    fc.array(text, { maxLength: 2 }),
    fc.record({ a: text }),
    fc.integer(),
    fc.constant(null),
  );
  const foreign = fc.dictionary(fc.oneof(fc.constantFrom("model", "a---b", "1", "~"), fc.string()), value, {
    maxKeys: 3,
  });
  const top = some(
    { description: prose },
    {
      name: text,
      license: text,
      compatibility: text,
      "allowed-tools": value,
      model: value,
      "disable-model-invocation": fc.boolean(),
    },
  );
  const resources = fc.dictionary(
    fc.constantFrom("x/scripts/a.sh", "x/references/é b.md", "x/.env.example"),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );
  // Inputs are written as JSON, which is YAML too, so that they owe nothing to the code under test.
  const bundle = fc.tuple(top, foreign, fields, text, resources).map(([keys, others, own, body, files]) => {
    const metadata = { ...others, ...Object.fromEntries(own.map(([key, v]) => [`x-zirv-${key}`, v])) };
    return { ...files, "x/SKILL.md": `---\n${asYaml({ ...keys, metadata })}\n---\n${body}` };
  });
  const flat = fc.tuple(prose, prose, fields).map(([description, instructions, own]) => {
    const keys = Object.fromEntries(own.map(([key, v]) => [key.replaceAll("-", "_"), v]));
    return { "flat.yaml": asYaml({ id: "x", description, instructions, ...keys }) };
  });
  const asYaml = (data) =>
    JSON.stringify(data).replace(
      /[\u007f-\u009f\u2028\u2029]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  const manifestIn = ({ folder }) =>
    readSkillFile(discover(folder, { layout: "folder" }).entries[0], STRICT_LIMITS).manifest;

  await fc.assert(
    fc.asyncProperty(fc.oneof(bundle, flat), async (files) => {
      const { from, to, path, skill } = await exported(files);
      expect(manifestIn(to)).toEqual(manifestIn(from));
      expect(await readHome(to)).toMatchObject({ skills: [{ hash: skill.hash }], problems: [] });

      const written = yaml.load(readFileSync(`${path}/SKILL.md`, "utf8").split(/^---\n/m)[1]);
      const { name, description, license, compatibility, "allowed-tools": tools, metadata = {}, ...rest } = written;
      expect([name, rest]).toEqual(["x", {}]);
      const values = [description, license ?? "", compatibility ?? "", tools ?? "", ...Object.values(metadata)];
      expect(values.filter((each) => typeof each !== "string")).toEqual([]);
    }),
    { seed: 2, ...costlyRuns(150) },
  );
});
