import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { openLibrary } from "../../../src/index.js";
import { readSkill } from "../../../src/skill/read-skill.js";
import { sandbox } from "../../support/sandbox.js";
import { skill, writeTree } from "../../support/tree.js";

vi.mock("../../../src/skill/read-skill.js", { spy: true });

async function everything(options) {
  const library = await openLibrary(options);
  return {
    skills: await library.listInFull(),
    digests: await library.list(),
    matches: await library.match("apples pears"),
    diagnostics: library.diagnostics,
  };
}

async function warmed() {
  const box = sandbox({
    home: {
      ".claude/skills/x/SKILL.md": skill("x", { description: "About apples." }),
      ".claude/skills/x/references/a.md": "one",
      ".claude/skills/y/SKILL.md": skill("y", { description: "Pears: ripe ones" }),
      ".claude/skills/z/SKILL.md": skill("z"),
    },
  });
  // Files younger than a tick of the clock are never cached.
  await sleep(80);
  const cache = join(box.home, ".cache/kitbag");
  const cacheFiles = () =>
    readdirSync(cache, { recursive: true })
      .map((name) => join(cache, name))
      .filter((path) => statSync(path).isFile());
  return { ...box, before: await everything(box.options), cache, cacheFiles, folder: join(box.home, ".claude/skills") };
}

function editKeepingSizeAndTime(path, from, to) {
  const { atime, mtimeMs } = statSync(path);
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  utimesSync(path, atime, mtimeMs / 1000);
}

test("a second opening parses only what changed, and repeats the warnings of the rest", async () => {
  const box = await warmed();
  writeTree(box.folder, { "z/SKILL.md": skill("z", { body: "New." }) });
  vi.mocked(readSkill).mockClear();
  expect((await openLibrary(box.options)).diagnostics).toMatchObject([{ code: "FRONTMATTER_REPAIRED", line: 3 }]);
  expect(vi.mocked(readSkill).mock.calls.map(([entry]) => entry.name)).toEqual(["z"]);
});

test.each([
  [
    "a description of the same size and time",
    (dir) => editKeepingSizeAndTime(join(dir, "x/SKILL.md"), "apples", "grapes"),
  ],
  [
    "a resource of the same size and time",
    (dir) => editKeepingSizeAndTime(join(dir, "x/references/a.md"), "one", "two"),
  ],
  ["a new resource", (dir) => writeTree(dir, { "x/references/deep/b.md": "new" })],
  ["a deleted resource", (dir) => rmSync(join(dir, "x/references/a.md"))],
  ["a renamed resource", (dir) => renameSync(join(dir, "x/references"), join(dir, "x/assets"))],
  ["a resource made executable", (dir) => chmodSync(join(dir, "x/references/a.md"), 0o755)],
  ["a renamed skill", (dir) => renameSync(join(dir, "x"), join(dir, "w"))],
  ["a deleted skill", (dir) => rmSync(join(dir, "x"), { recursive: true })],
  [
    "a lowered limit",
    (dir) => writeTree(dir, { "../../.config/kitbag/config.json": '{ "limits": { "resourceBytes": 2 } }' }),
  ],
])("%s is noticed", async (_, edit) => {
  const box = await warmed();
  edit(box.folder);
  const cached = await everything(box.options);
  rmSync(box.cache, { recursive: true });
  expect(cached).toEqual(await everything(box.options));
  expect(cached).not.toEqual(box.before);
});

test.each([
  ["emptied", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["altered in one word", (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("appl", "mapl"), "latin1")],
])("a cache that was %s changes nothing", async (_, damage) => {
  const box = await warmed();
  expect(box.cacheFiles()).not.toEqual([]);
  for (const path of box.cacheFiles()) writeFileSync(path, damage(readFileSync(path)));
  expect(await everything(box.options)).toEqual(box.before);
});

test("a cache that cannot be written changes nothing", async () => {
  const box = await warmed();
  rmSync(box.cache, { recursive: true });
  writeFileSync(box.cache, "a file in the folder's place");
  expect(await everything(box.options)).toEqual(box.before);
});
