import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addPackage, openLibrary } from "../../../src/index.js";
import { accept, codes, sandbox } from "../../support/sandbox.js";
import { link, skill, writeTree } from "../../support/tree.js";

const guide = (from) => skill("kitbag-guide", { body: `From ${from}.` });
const bodyOf = async (library, id) => (await library.show(id)).skill.instructions;

const added = async (library) => (await library.list()).filter(({ layer }) => layer !== "builtin");

async function everyLayer() {
  const box = sandbox({
    home: { ".claude/skills/kitbag-guide/SKILL.md": guide("operator") },
    project: { ".kitbag/skills/kitbag-guide/SKILL.md": guide("repository") },
  });
  for (const [name, global] of [
    ["personal", true],
    ["team", false],
  ]) {
    const { url } = box.repository(name, { "skills/kitbag-guide/SKILL.md": guide(name) });
    await addPackage(url, { ...box.options, global, prepare: false, confirm: accept });
  }
  return box;
}

const shadowed = ({ diagnostics }) =>
  diagnostics.filter(({ code }) => code === "SKILL_SHADOWED").map(({ message }) => message.match(/@\S+/g));

test("a trusted repository wins, then the operator, the project's packages, global ones and built-ins", async () => {
  const library = await openLibrary({ ...(await everyLayer()).options, trust: true });
  expect(await bodyOf(library, "kitbag-guide")).toBe("From repository.");
  expect(shadowed(library)).toEqual(
    ["operator", "team", "personal", "builtin"].map((scope) => ["@repo/kitbag-guide", `@${scope}/kitbag-guide`]),
  );
});

test("an untrusted repository comes last, and every loser stays reachable by its qualified id", async () => {
  const library = await openLibrary((await everyLayer()).options);
  expect(await added(library)).toMatchObject([
    { qualifiedId: "@operator/kitbag-guide", layer: "operator", trusted: true },
  ]);
  expect(shadowed(library).map(([, loser]) => loser)).toEqual(
    ["team", "personal", "builtin", "repo"].map((scope) => `@${scope}/kitbag-guide`),
  );
  expect(await bodyOf(library, "@team/kitbag-guide")).toBe("From team.");
  expect(await bodyOf(library, "@personal/kitbag-guide")).toBe("From personal.");
  expect((await library.show("@repo/kitbag-guide")).skill).toMatchObject({
    instructions: "From repository.",
    trusted: false,
  });
});

test("built-in only leaves out every other layer", async () => {
  const library = await openLibrary({ ...(await everyLayer()).options, builtInOnly: true, trust: true });
  expect(await added(library)).toEqual([]);
  expect((await library.show("kitbag-guide")).skill.qualifiedId).toBe("@builtin/kitbag-guide");
  expect(library.diagnostics).toEqual([]);
});

test.each([
  [
    "project",
    [".kitbag/skills", ".agents/skills", ".claude/skills", ".zirv/skills", ".revolve/skills", ".codex/skills"],
    "repo",
  ],
  [
    "home",
    [
      ".config/kitbag/skills",
      ".agents/skills",
      ".claude/skills",
      ".zirv/skills",
      ".config/task-agent/skills",
      ".codex/skills",
    ],
    "operator",
  ],
])("the %s folders rank in their fixed order, and each loser has an id of its own", async (place, folders, scope) => {
  const box = sandbox({
    [place]: Object.fromEntries(folders.map((folder) => [`${folder}/x/SKILL.md`, skill("x", { body: folder })])),
  });
  const library = await openLibrary({ ...box.options, trust: true });
  expect(await bodyOf(library, "x")).toBe(folders[0]);
  expect(shadowed(library)).toEqual(folders.slice(1).map((folder) => [`@${scope}/x`, `@${scope}/${folder}/x`]));
  for (const folder of folders.slice(1)) expect(await bodyOf(library, `@${scope}/${folder}/x`)).toBe(folder);
});

test("the nearest folder wins, and nothing above the git root is read", async () => {
  const box = sandbox({
    project: {
      ".kitbag/skills/x/SKILL.md": skill("x", { body: "root" }),
      "web/.claude/skills/x/SKILL.md": skill("x", { body: "web" }),
      "api/.claude/skills/sibling/SKILL.md": skill("sibling"),
      "web/src/": "",
    },
  });
  writeTree(box.root, { ".claude/skills/above/SKILL.md": skill("above") });
  const library = await openLibrary({ ...box.options, cwd: join(box.project, "web/src"), trust: true });
  expect(await added(library)).toMatchObject([{ id: "x" }]);
  expect(await bodyOf(library, "x")).toBe("web");
});

test("in the home folder, and below a home that is a git repository, the operator's skills stay the operator's", async () => {
  const box = sandbox({ home: { ".claude/skills/mine/SKILL.md": skill("mine"), "notes/": "" } });
  box.git(box.home, "init", "--quiet");
  for (const cwd of [box.home, join(box.home, "notes")]) {
    const library = await openLibrary({ ...box.options, cwd });
    expect((await library.show("mine")).skill).toMatchObject({ layer: "operator", trusted: true });
    expect(library.diagnostics).toEqual([]);
  }
});

test("one skill linked into two folders is one skill, with no warning", async () => {
  const box = sandbox({
    home: { ".agents/skills/x/SKILL.md": skill("x"), ".claude/skills/x": link("../../.agents/skills/x") },
  });
  const library = await openLibrary(box.options);
  expect((await library.show("x")).skill.path).toBe(join(box.home, ".agents/skills/x"));
  expect(library.diagnostics).toEqual([]);
});

test.each([
  [{ KITBAG_HOME: "own" }, "own/skills"],
  [{ XDG_CONFIG_HOME: "xdg" }, "xdg/kitbag/skills"],
  [{ CLAUDE_CONFIG_DIR: "claude" }, "claude/skills"],
])("%o moves the operator's skills", async (variables, folder) => {
  const box = sandbox();
  mkdirSync(join(box.root, folder), { recursive: true });
  writeTree(box.root, { [`${folder}/x/SKILL.md`]: skill("x") });
  const env = Object.fromEntries(Object.entries(variables).map(([name, path]) => [name, join(box.root, path)]));
  const library = await openLibrary({ cwd: box.project, env: { ...box.env, ...env } });
  expect((await library.show("x")).skill).toMatchObject({ layer: "operator", source: join(box.root, folder) });
});

test("a digest says where the skill came from, and holds no instructions", async () => {
  const box = sandbox();
  const kit = box.repository("kit", { "x/SKILL.md": skill("x", { body: "Secret steps." }), "x/scripts/go.sh": "go" });
  await addPackage(kit.url, { ...box.options, prepare: false, confirm: accept });
  expect((await (await openLibrary(box.options)).list()).at(-1)).toEqual({
    id: "x",
    qualifiedId: "@kit/x",
    version: 1,
    layer: "package",
    trusted: true,
    source: kit.url,
    path: join(box.home, ".local/share/kitbag/packages/.commits", kit.first, "x"),
    package: { name: "kit", url: kit.url, commit: kit.first, global: false },
    hash: expect.stringMatching(/^[0-9a-f]{64}$/),
    name: "x",
    description: "Use for x.",
    triggers: [],
    phases: [],
    requiredCapabilities: [],
    optionalCapabilities: [],
    requiredIntegrations: [],
    externalWrites: false,
    implicitActivation: true,
    dependencies: [],
    instructionBytes: 13,
    resourceCount: 1,
    scriptCount: 1,
  });
});

test("id@version must name the version that the id resolves to", async () => {
  const box = sandbox({
    home: {
      ".agents/skills/x/SKILL.md": skill("x", { fields: { version: 3 } }),
      ".claude/skills/x/SKILL.md": skill("x", { fields: { version: 2 } }),
    },
  });
  const library = await openLibrary(box.options);
  expect((await library.show("x@3")).skill.version).toBe(3);
  expect((await library.show("@operator/.claude/skills/x@2")).skill.version).toBe(2);
  await expect(library.show("x@2")).rejects.toMatchObject({
    code: "VERSION_MISMATCH",
    hint: "@operator/.claude/skills/x has that version.",
  });
});

test("an unknown id gets the nearest ones, and a refused skill its reason", async () => {
  const box = sandbox({
    home: {
      ".claude/skills/release/SKILL.md": skill("release"),
      ".claude/skills/broken/SKILL.md": skill("broken", { fields: { phases: "later" } }),
    },
  });
  const library = await openLibrary(box.options);
  await expect(library.show("relase")).rejects.toMatchObject({
    code: "SKILL_NOT_FOUND",
    hint: "Did you mean release?",
  });
  await expect(library.load("broken")).rejects.toMatchObject({ code: "FIELD_INVALID", line: 5 });
  expect(codes(library.diagnostics)).toEqual(["FIELD_INVALID"]);
});

test("a repository's link to the operator's skill, under another id, leaves the operator's id alone", async () => {
  const box = sandbox({
    home: { ".claude/skills/mine/SKILL.md": skill("mine") },
    project: { ".kitbag/skills/other": link("../../../home/.claude/skills/mine") },
  });
  const library = await openLibrary({ ...box.options, trust: true });
  expect((await added(library)).map(({ qualifiedId }) => qualifiedId)).toEqual(["@operator/mine", "@repo/other"]);
});

test("a copy with the same content is named, with nothing to do about it", async () => {
  const box = sandbox({ home: { ".agents/skills/x/SKILL.md": skill("x"), ".claude/skills/x/SKILL.md": skill("x") } });
  expect((await openLibrary(box.options)).diagnostics).toEqual([
    { code: "SKILL_REPEATED", severity: "warning", message: expect.stringMatching(/\.agents.* wins over .*\.claude/) },
  ]);
});
