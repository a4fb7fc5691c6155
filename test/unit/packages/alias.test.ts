import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { HOSTS } from "../../../src/hosts/hosts.js";
import { aliasSkill } from "../../../src/install/alias-skill.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { accept, codes } from "../../support/sandbox.js";
import { readTree, skill, writeTree } from "../../support/tree.js";
import { packageBox, skills } from "./support.js";

const OTHER_A = { "skills/a/SKILL.md": skill("a", { description: "Use for tide tables.", body: "The second." }) };
const needing = (id, reference) => ({
  [`skills/${id}/SKILL.md`]: skill(id, { extra: `metadata: { x-kitbag-dependencies: "${reference}" }` }),
});
const idsOf = async (box) => (await box.packages()).map(({ skills }) => skills);

async function withFirst(options = {}) {
  const box = packageBox();
  const one = box.repository("one", skills("a"));
  await box.add(one.url, { hosts: ["claude"], ...options });
  return { box, one };
}

test("an alias is offered for a clash, and the skill is listed, matched and loaded under it", async () => {
  const { box } = await withFirst();
  const two = box.repository("two", { ...OTHER_A, ...needing("b", "a"), ...needing("c", "@two/a@1, @one/a") });
  const offered = [];
  const result = await box.add(two.url, { confirmAliases: async (offers) => offered.push(...offers) > 0 });
  expect(offered).toEqual([{ id: "a", heldBy: "@one/a", alias: "two-a", command: "kitbag alias @two/a two-a" }]);
  expect(codes(result.diagnostics)).toEqual(["KITBAG_NOT_ON_PATH"]);
  expect(box.settings().packages.two.aliases).toEqual({ a: "two-a" });

  const library = await openLibrary(box.options);
  const loaded = async (id) => (await library.load(id)).stack.map(({ qualifiedId }) => qualifiedId);
  expect(await library.list()).toContainEqual(expect.objectContaining({ id: "two-a", name: "two-a" }));
  expect((await library.match("tide tables"))[0].id).toBe("two-a");
  expect([await loaded("a"), await loaded("b"), await loaded("c")]).toEqual([
    ["@one/a"],
    ["@two/two-a", "@two/b"],
    ["@two/two-a", "@one/a", "@two/c"],
  ]);
});

test("every host gets the skill in a folder and under a name that are its alias, also in a fresh clone", async () => {
  const { box } = await withFirst({ hosts: HOSTS.map(({ id }) => id) });
  await box.add(box.repository("two", OTHER_A).url, { aliases: { a: "tides" }, skills: ["tides"] });
  const files = Object.entries(readTree(box.project));
  const copies = (id) => files.filter(([path]) => path.endsWith(`/${id}/SKILL.md`));
  expect(copies("a").length).toBeGreaterThan(1);
  expect(copies("tides")).toEqual(
    copies("a").map(([path]) => [
      path.replace("/a/", "/tides/"),
      "---\nname: tides\ndescription: Use for tide tables.\n---\n\nThe second.\n",
    ]),
  );
  expect(box.settings().packages.two).toMatchObject({ skills: ["a"], aliases: { a: "tides" } });

  const mate = packageBox({
    project: { "kitbag.json": box.read("kitbag.json"), "kitbag.lock": box.read("kitbag.lock") },
  });
  await prepare({ ...mate.options, trust: true, frozen: true });
  expect(readTree(mate.project)).toEqual(readTree(box.project));
});

test.each([false, true])("an alias survives adding again and updates (global: %s)", async (global) => {
  const { box } = await withFirst({ global });
  const two = box.repository("two", OTHER_A);
  await box.add(two.url, { global, aliases: { a: "tides" } });
  await box.add(two.url, { global });
  two.commit({ "skills/a/SKILL.md": skill("a", { body: "Later." }) });
  expect((await box.update()).packages[1].skills).toMatchObject([{ id: "tides", change: "changed", aliasOf: "a" }]);
  const copy = join(global ? box.home : box.project, ".claude/skills/tides/SKILL.md");
  expect(readFileSync(copy, "utf8")).toMatch(/name: tides\n.*Later\./s);

  two.commit({ "skills/a": null, ...skills("z") });
  expect(codes((await box.update()).diagnostics)).toEqual(["ALIAS_UNUSED"]);
});

test.each([false, true])("the warning's command works offline, and can be taken back (global: %s)", async (global) => {
  const { box } = await withFirst({ global });
  const two = box.repository("two", OTHER_A);
  const { diagnostics } = await box.add(two.url, { global });
  expect(diagnostics[0].hint).toContain(`\`kitbag alias @two/a two-a${global ? " --global" : ""}\``);
  rmSync(two.path, { recursive: true });
  const delivered = () => box.delivered(join(global ? box.home : box.project, ".claude/skills"));
  expect([(await aliasSkill("@two/a", "two-a", box.options)).diagnostics, delivered()]).toEqual([[], ["a", "two-a"]]);
  await aliasSkill("@two/two-a", "a", box.options);
  expect([delivered(), (await box.packages())[1].aliases]).toEqual([["a"], undefined]);
});

test("a pin follows its skill to the alias, and comments stay", async () => {
  const box = packageBox();
  await box.add(box.repository("kit", skills("a", "b")).url, { aliases: { b: "bee" } });
  const text = box.read("kitbag.json").replace("{", '{ "listing": { "pin": ["@kit/a"] },');
  writeTree(box.project, { "kitbag.json": text.replace('"b"', '/* why */ "b"') });
  await aliasSkill("@kit/a", "ay", box.options);
  expect(box.read("kitbag.json")).toMatch(/"@kit\/ay".*\/\* why \*\//s);
  expect(await idsOf(box)).toEqual([["ay", "bee"]]);
});

test("an alias that is invalid, taken or for no skill is refused, and changes nothing", async () => {
  const { box } = await withFirst();
  const two = box.repository("two", { ...OTHER_A, ...skills("b") });
  await box.add(two.url);
  const before = readTree(box.project);
  const cases = [
    ["a", "../x", "ALIAS_INVALID"],
    ["b", "a", "ALIAS_TAKEN"],
    ["a", "b", "ALIAS_TAKEN"],
    ["constructor", "x", "PACKAGE_SKILL_MISSING"],
  ];
  for (const [id, alias, code] of cases) {
    await expect(box.add(two.url, { aliases: { [id]: alias } })).rejects.toMatchObject({ code });
    await expect(aliasSkill(`@two/${id}`, alias, box.options)).rejects.toMatchObject({ code });
  }
  expect(readTree(box.project)).toEqual(before);
});

test("an alias that someone else wrote waits for trust, and aliasing for one run does not give it", async () => {
  const { box } = await withFirst();
  writeTree(box.project, { "kitbag.json": box.read("kitbag.json").replace('"url"', '"aliases": { "a": "x" }, "url"') });
  expect(await box.packages()).toMatchObject([{ status: "untrusted" }]);
  await aliasSkill("@one/x", "y", { ...box.options, trust: true });
  expect(await box.packages()).toMatchObject([{ status: "untrusted" }]);
});

test("a clash that an update brings to the second package is named, and an alias is offered", async () => {
  const { box } = await withFirst();
  const two = box.repository("two", skills("b"));
  await box.add(two.url);
  two.commit(OTHER_A);
  const [, update] = (await box.update({ confirmAliases: accept })).packages;
  expect(update).toMatchObject({
    aliases: { a: "two-a" },
    skills: [{ id: "a", clash: { qualifiedId: "@one/a", keepsId: true }, suggestedAlias: "two-a" }],
  });
  expect(box.delivered()).toEqual(["a", "b", "two-a"]);
});

test.each([false, true])("an update of the first package takes no id from the second (global: %s)", async (global) => {
  const { box, one } = await withFirst({ global });
  await box.add(box.repository("two", skills("b")).url, { global });
  one.commit({ "skills/b/SKILL.md": skill("b", { body: "A newcomer." }) });
  const { packages, diagnostics } = await box.update();
  expect(packages[0].skills).toMatchObject([{ id: "one-b", aliasOf: "b", clash: { qualifiedId: "@two/b" } }]);
  expect([diagnostics, await idsOf(box)]).toEqual([[], [["a", "one-b"], ["b"]]]);
});
