import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { exportSkill } from "../../../src/authoring/export-skill.js";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../../support/tree.js";
import { catalog, remoteCatalog, withNamedCatalog } from "./catalog-support.js";

const own = async (library) => (await library.list()).filter(({ layer }) => layer !== "builtin");
const paths = async (library, id) => (await library.show(id)).skill.resources.map(({ path }) => path);

const SHIP = {
  skills: { ship: { path: "bodies/release-steps", references: ["style"] } },
  references: { style: { file: "docs/STYLE.md" } },
  files: { "bodies/release-steps/SKILL.md": skill("release-steps"), "docs/STYLE.md": "Short lines.\n" },
};

test("a catalog's skill goes by its index key, and its references are resources", async () => {
  const box = withNamedCatalog(SHIP);
  const library = await openLibrary(box.named);
  expect(await own(library)).toMatchObject([
    { id: "ship", qualifiedId: "@local/ship", layer: "operator", trusted: true, catalog: true },
  ]);
  expect((await library.match("ship"))[0].qualifiedId).toBe("@local/ship");
  expect((await library.load("@local/ship")).text).toContain("- references/STYLE.md (13 bytes)");
  expect((await library.read("ship", "references/STYLE.md")).content).toBe("Short lines.\n");
  await expect(library.read("ship", "../../docs/STYLE.md")).rejects.toMatchObject({ code: "PATH_OUTSIDE_BUNDLE" });

  const exported = await exportSkill("ship", { ...box.named, dir: ".kitbag/skills" });
  expect(readTree(exported.path)["references/STYLE.md"]).toBe("Short lines.\n");
  expect((await (await openLibrary(box.options)).show("ship")).skill.hash).toBe(exported.skill.hash);
});

test("the cache follows a reference's content, the list of references, and the index's description", async () => {
  const contents = { ...SHIP, files: { ...SHIP.files, "bodies/release-steps/SKILL.md": "Tag it.\n" } };
  const box = withNamedCatalog(contents);
  const look = async () => {
    await sleep(70);
    return (await (await openLibrary(box.named)).show("ship")).skill;
  };
  const first = await look();
  expect(first.description).toBe("Listed ship.");
  expect(await look()).toEqual(first);

  writeTree(box.team, { "docs/STYLE.md": "Other lines.\n" });
  expect((await look()).hash).not.toBe(first.hash);
  const list = (entry) =>
    writeTree(box.team, { "skills.json": JSON.stringify({ ship: { path: "bodies/release-steps", ...entry } }) });
  list({ description: "Anew.", references: ["style"] });
  expect((await look()).description).toBe("Anew.");
  list({ description: "Anew." });
  expect((await look()).resources).toEqual([]);
});

test("two ids may share a folder, each with its own references", async () => {
  const box = withNamedCatalog({ ...SHIP, skills: { ...SHIP.skills, bare: { path: "bodies/release-steps" } } });
  const library = await openLibrary(box.named);
  expect([await paths(library, "ship"), await paths(library, "bare")]).toEqual([["references/STYLE.md"], []]);
});

test.each([
  ["another reference", {}, ["a", "b"], "@local/a is at references/GUIDE.md", "A"],
  ["the skill's own file", { "bodies/x/references/GUIDE.md": "Own" }, ["a"], "its own file is at", "Own"],
])("a reference whose name is taken by %s is named", async (_name, files, references, words, kept) => {
  const box = withNamedCatalog({
    skills: { x: { references } },
    references: { a: { path: "a/GUIDE.md" }, b: { path: "b/guide.md" } },
    files: { "a/GUIDE.md": "A", "b/guide.md": "B", ...files },
  });
  const library = await openLibrary(box.named);
  expect(library.diagnostics).toMatchObject([{ code: "REFERENCE_CLASH", message: expect.stringContaining(words) }]);
  expect(await paths(library, "x")).toEqual(["references/GUIDE.md"]);
  expect((await library.read("x", "references/GUIDE.md")).content).toBe(kept);
});

test("a reference that the skill already holds, or links to, is no clash", async () => {
  const box = withNamedCatalog({
    skills: { x: { references: ["a", "b"] } },
    references: { a: { path: "A.md" }, b: { path: "B.md" } },
    files: {
      "A.md": "A",
      "B.md": "B",
      "bodies/x/references/A.md": "A",
      "bodies/x/references/B.md": link("../../../B.md"),
    },
  });
  const library = await openLibrary(box.named);
  expect([library.diagnostics, await paths(library, "x")]).toEqual([[], ["references/A.md", "references/B.md"]]);
});

test("links in a catalog's skill lead anywhere but in a circle or into .git", async () => {
  const box = withNamedCatalog({
    skills: { x: {} },
    files: {
      "shared/one.md": "One",
      "shared/more": link("../deeper"),
      "deeper/two.md": "Two",
      "deeper/back": link("../shared"),
      ".git/config": "secret",
      "bodies/x/shared": link("../../shared"),
      "bodies/x/config": link("../../.git/config"),
      "bodies/x/inner/SKILL.md": skill("inner"),
    },
  });
  const library = await openLibrary(box.named);
  expect(await paths(library, "x")).toEqual(["inner/SKILL.md", "shared/more/two.md", "shared/one.md"]);
  expect((await library.read("x", "shared/more/two.md")).content).toBe("Two");
  expect(codes(library.diagnostics).sort()).toEqual(["LINK_LOOP", "LINK_OUTSIDE"]);
});

test("an untrusted repository's catalog adds untrusted skills, takes no id, and reads nothing outside", async () => {
  const box = sandbox({
    home: {
      "notes.md": "Private",
      "outside/SKILL.md": skill("outside"),
      ".agents/skills/mine/SKILL.md": skill("mine"),
    },
    project: catalog({
      skills: { x: { references: ["notes"] }, mine: {}, outside: { path: "../home/outside" } },
      references: { notes: { path: "../home/notes.md" } },
      files: { "bodies/x/linked.md": link("../../../home/notes.md") },
    }),
  });
  const library = await openLibrary(box.options);
  expect((await own(library)).map(({ qualifiedId, trusted }) => [qualifiedId, trusted])).toEqual([
    ["@operator/mine", true],
    ["@local/x", false],
  ]);
  expect(await paths(library, "x")).toEqual([]);
  expect(await paths(await openLibrary({ ...box.options, trust: true }), "x")).toEqual([
    "linked.md",
    "references/notes.md",
  ]);
});

test("a broken catalog, or one broken skill, costs no other skill", async () => {
  const box = sandbox({
    home: catalog({ skills: { good: {}, gone: { path: "nowhere" }, "../up": { path: "bodies/good" } } }, ".air/"),
    project: { "air.json": "{ broken", ".kitbag/skills/own/SKILL.md": skill("own") },
  });
  const library = await openLibrary({ ...box.options, trust: true });
  expect((await own(library)).map(({ id }) => id)).toEqual(["good", "own"]);
  expect(library.diagnostics).toContainEqual(expect.objectContaining({ path: join(box.project, "air.json"), line: 1 }));
  await expect(library.load("gone")).rejects.toMatchObject({ code: "BODY_MISSING" });
  await expect(library.load("other")).rejects.toMatchObject({ hint: expect.stringContaining("air.json") });
});

test("the project's catalog keeps @local/id, and the personal one's stays reachable", async () => {
  const box = withNamedCatalog(
    { skills: { x: {} } },
    { home: catalog({ skills: { x: {} }, files: { "bodies/x/SKILL.md": skill("x", { body: "Mine." }) } }, ".air/") },
  );
  const library = await openLibrary(box.named);
  expect((await library.show("@local/x")).skill.instructions).toBe("Listed steps of x.");
  expect((await library.show("@local/personal/x")).skill.instructions).toBe("Mine.");
  expect(codes(library.diagnostics)).toEqual(["SKILL_SHADOWED"]);
});

test("a skill that a folder holds and a catalog lists is one skill, with its references", async () => {
  const box = sandbox({
    project: catalog({
      skills: { x: { path: ".kitbag/skills/x", references: ["style"] } },
      references: SHIP.references,
      files: { ".kitbag/skills/x/SKILL.md": skill("x"), "docs/STYLE.md": "Short lines.\n" },
    }),
  });
  for (const config of [undefined, "air.json"]) {
    const library = await openLibrary({ ...box.options, config, trust: true });
    expect([library.diagnostics, await paths(library, "x")]).toEqual([[], ["references/STYLE.md"]]);
    expect((await library.show("@repo/x")).skill.layer).toBe("repository");
  }
});

test("a remote's skill ranks as a package, stays in its files, and keeps its id from a package's second skill", async () => {
  const box = withNamedCatalog({ manifest: { catalogs: ["github://acme/lib"] } });
  const remote = remoteCatalog(box, "lib", catalog({ skills: { x: {} }, files: { "bodies/x/out": link(box.config) } }));
  const acme = box.repository("acme", {
    "skills/x/SKILL.md": skill("x"),
    "lib/x/SKILL.md": skill("x", { body: "Second." }),
  });
  writeTree(box.project, { "kitbag.json": JSON.stringify({ packages: { acme: { url: acme.url } } }) });
  await prepare({ ...box.named, trust: true, hosts: ["claude"] });

  const library = await openLibrary({ ...box.named, trust: true });
  expect((await library.show("@acme/lib/x")).skill).toMatchObject({
    layer: "package",
    catalog: true,
    package: { name: "acme/lib", commit: remote.first },
    resources: [],
  });
  expect((await library.show("@acme/lib/x/x")).skill.instructions).toBe("Second.");
});

test("an empty SKILL.md is refused, though the index describes it", async () => {
  const box = withNamedCatalog({ skills: { x: {} }, files: { "bodies/x/SKILL.md": "" } });
  await expect((await openLibrary(box.named)).load("x")).rejects.toMatchObject({ code: "SKILL_EMPTY" });
});
