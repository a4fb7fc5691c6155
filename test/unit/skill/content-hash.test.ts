import { expect, test } from "vitest";
import { addPackage, openLibrary } from "../../../src/index.js";
import { accept, sandbox } from "../../support/sandbox.js";
import { executable, skill } from "../../support/tree.js";
import { read } from "./reading.js";

const text = (fields = {}, extra = "license: MIT") => skill("x", { extra, fields: { triggers: "a, b", ...fields } });
const BUNDLE = { "x/SKILL.md": text(), "x/scripts/run.sh": "echo hi\n" };
const hashOf = async (files) => (await read(files)).skills[0].hash;

test("the hash never changes between releases, since journals store it", async () => {
  expect(await hashOf(BUNDLE)).toBe("259a44e761547b0962aa069f8718bc31d4868b0718536ab5bb9e4b6678595f52");
});

test("the hash is the same in every layer", async () => {
  const under = (folder) => Object.fromEntries(Object.entries(BUNDLE).map(([path, v]) => [`${folder}/${path}`, v]));
  const box = sandbox({ home: under(".claude/skills"), project: under(".kitbag/skills") });
  const source = box.repository("kit", under("skills")).url;
  await addPackage(source, { ...box.options, global: true, prepare: false, confirm: accept });
  const library = await openLibrary(box.options);
  const shown = await Promise.all(["@repo/x", "@operator/x", "@kit/x"].map((id) => library.show(id)));
  expect(shown.map(({ skill }) => skill.hash)).toEqual(Array(3).fill(await hashOf(BUNDLE)));
});

test("each part of a skill changes the hash", async () => {
  const fields = [
    { name: "X" },
    { version: 2 },
    { triggers: "a" },
    { phases: "test" },
    { "required-capabilities": "test.run" },
    { "optional-capabilities": "test.run" },
    { "required-integrations": "linear" },
    { "required-integrations": "linear", "external-writes": true },
    { "implicit-activation": false },
    { dependencies: "y" },
    { "context-budget-bytes": 99 },
  ];
  const extras = ["compatibility: git", "allowed-tools: Read", "model: fast", "model: slow"];
  const texts = [
    ...fields.map((changed) => text(changed)),
    ...extras.map((extra) => text({}, `license: MIT\n${extra}`)),
    text({}, "license: ISC"),
    text().replace("Use for", "Good for"),
    text().replace("Steps", "Stages"),
  ];
  const variants = [
    BUNDLE,
    ...texts.map((changed) => ({ ...BUNDLE, "x/SKILL.md": changed })),
    { ...BUNDLE, "x/scripts/run.sh": "echo ho\n" },
    { ...BUNDLE, "x/empty.txt": "" },
    { "x/SKILL.md": text(), "x/scripts/go.sh": "echo hi\n" },
    { "x/SKILL.md": text(), "x/assets/run.sh": "echo hi\n" },
    { "y/SKILL.md": text().replace("name: x", "name: y"), "y/scripts/run.sh": "echo hi\n" },
  ];
  expect(new Set(await Promise.all(variants.map(hashOf))).size).toBe(variants.length);
});

test.each([
  ["fields written at their default", { "x/SKILL.md": text({ version: 1, id: "x", "external-writes": false }) }],
  ["comments and quotes", { "x/SKILL.md": text({}, '# A note\nlicense: "MIT"') }],
  ["file modes, which Windows does not keep", { "x/scripts/run.sh": executable("echo hi\n") }],
  ["litter", { "x/.DS_Store": "a", "x/scripts/__pycache__/a.pyc": "a", "x/node_modules/a.js": "a" }],
])("the hash ignores %s", async (_, changes) => {
  expect(await hashOf({ ...BUNDLE, ...changes })).toBe(await hashOf(BUNDLE));
});
