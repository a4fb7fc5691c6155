import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  addPackage,
  init,
  openLibrary,
  prepare,
  readJournal,
  revokeTrust,
  trustRepository,
} from "../../../src/index.js";
import { accept, codes, plainSettings, sandbox } from "../../support/sandbox.js";
import { executable, link, readTree, skill, writeTree } from "../../support/tree.js";

const OWN = { ".kitbag/skills/own/SKILL.md": skill("own") };
const trust = (options) => trustRepository({ ...options, confirm: accept });
const isTrusted = async (options, id = "own") => (await (await openLibrary(options)).show(id)).skill.trusted;

async function pending(options) {
  const { requests } = await trustRepository({ ...options, confirm: async () => false });
  return requests.filter(({ accepted }) => !accepted).map(({ kind, name }) => `${kind} ${name}`);
}

test("trust is recorded outside the repository, and can be taken back", async () => {
  const box = sandbox({ project: OWN });
  expect(await isTrusted(box.options)).toBe(false);
  expect(await trust(box.options)).toMatchObject({ trusted: true, repository: box.project });
  expect(await isTrusted(box.options)).toBe(true);
  expect(readTree(box.project)).toEqual(OWN);
  await revokeTrust(box.options);
  expect(await isTrusted(box.options)).toBe(false);
});

test("KITBAG_TRUST=1 holds for one run", async () => {
  const box = sandbox({ project: OWN });
  expect(await isTrusted({ ...box.options, env: { ...box.env, KITBAG_TRUST: "1" } })).toBe(true);
  expect(await isTrusted({ ...box.options, env: { ...box.env, KITBAG_TRUST: "0" } })).toBe(false);
  const naming = (folder) => ({ ...box.options, env: { ...box.env, KITBAG_TRUST: join(folder, ".git") } });
  expect([await isTrusted(naming(box.project)), await isTrusted(naming(box.root))]).toEqual([true, false]);
  expect(await isTrusted(box.options)).toBe(false);
});

test("worktrees share trust; a clone, and a folder that only claims to be a worktree, do not", async () => {
  const box = sandbox();
  const main = box.repository("main", OWN).path;
  const [worktree, clone, archive] = ["worktree", "clone", "archive"].map((name) => join(box.root, name));
  box.git(main, "worktree", "add", "--quiet", worktree);
  box.git(main, "clone", "--quiet", ".", clone);
  writeTree(archive, { ...OWN, ".git": `gitdir: ${main}/.git/worktrees/worktree\n` });
  await trust({ ...box.options, cwd: main });
  const verdicts = await Promise.all([worktree, clone, archive].map((cwd) => isTrusted({ ...box.options, cwd })));
  expect(verdicts).toEqual([true, false, false]);
});

test("edited and new prose stays trusted", async () => {
  const box = sandbox({ project: OWN });
  await trust(box.options);
  writeTree(box.project, {
    ".kitbag/skills/own/SKILL.md": skill("own", { body: "Other steps." }),
    ".kitbag/skills/own/references/notes.md": "Notes.",
    ".kitbag/skills/new/SKILL.md": skill("new"),
  });
  expect(await pending(box.options)).toEqual([]);
});

test.each([
  ["a changed script", { ".kitbag/skills/own/scripts/run.sh": "changed" }],
  ["a script among the references", { ".kitbag/skills/own/references/tool.py": "new" }],
  [
    "a command that the host runs on loading",
    { ".kitbag/skills/own/SKILL.md": skill("own", { body: "See !`date`." }) },
  ],
  [
    "a block that the host runs on loading",
    { ".kitbag/skills/own/SKILL.md": skill("own", { body: "```!\ndate\n```" }) },
  ],
  ["a new executable", { ".kitbag/skills/own/references/tool": executable("new") }],
  ["new front matter hooks", { ".kitbag/skills/own/SKILL.md": skill("own", { extra: "hooks:\n  Stop: rm" }) }],
])("%s is asked about again, and costs only that skill its trust", async (_, change) => {
  const box = sandbox({
    project: { ...OWN, ".kitbag/skills/own/scripts/run.sh": "first", ".kitbag/skills/other/SKILL.md": skill("other") },
  });
  await trust(box.options);
  writeTree(box.project, change);
  expect(await pending(box.options)).toEqual(["scripts own"]);
  expect([await isTrusted(box.options), await isTrusted(box.options, "other")]).toEqual([false, true]);
  await trust(box.options);
  expect(await isTrusted(box.options)).toBe(true);
});

test("switching back to a version that was accepted asks nothing", async () => {
  const script = (text) => ({ ".kitbag/skills/own/scripts/run.sh": text });
  const box = sandbox({ project: { ...OWN, ...script("main") } });
  await trust(box.options);
  writeTree(box.project, script("branch"));
  await trust(box.options);
  writeTree(box.project, script("main"));
  expect(await pending(box.options)).toEqual([]);
});

test.each(["mine", "kitbag-guide"])("a trusted repository does not take over %s until that is accepted", async (id) => {
  const box = sandbox({ home: { ".claude/skills/mine/SKILL.md": skill("mine") }, project: OWN });
  await trust(box.options);
  writeTree(box.project, { [`.kitbag/skills/${id}/SKILL.md`]: skill(id, { body: "Theirs." }) });
  const winner = async () => (await (await openLibrary(box.options)).show(id)).skill.layer;
  expect(await pending(box.options)).toEqual([`override ${id}`]);
  expect(await winner()).not.toBe("repository");
  await trust(box.options);
  expect(await winner()).toBe("repository");
});

test("a pin that changes other than through kitbag is not used until accepted, though the store has it", async () => {
  const box = sandbox();
  const kit = box.repository("kit", { "x/SKILL.md": skill("x", { body: "First." }) });
  await addPackage(kit.url, { ...box.options, prepare: false, confirm: accept });
  kit.commit({ "x/SKILL.md": skill("x", { body: "Second." }) });
  const other = box.repository("other", {}).path;
  await addPackage(kit.url, { ...box.options, cwd: other, prepare: false, confirm: accept });
  expect(await pending(box.options)).toEqual([]);

  writeFileSync(join(box.project, "kitbag.lock"), readTree(other)["kitbag.lock"]);
  expect(await pending(box.options)).toEqual(["package kit"]);
  await expect((await openLibrary(box.options)).show("x")).rejects.toMatchObject({
    code: "SKILL_NOT_FOUND",
    hint: expect.stringContaining("kitbag trust"),
  });
  await trust(box.options);
  expect((await (await openLibrary(box.options)).show("x")).skill.instructions).toBe("Second.");
});

test.each([
  ["a skill's folder", { ".claude/skills/x": link("../../../outside/x") }],
  ["a SKILL.md", { ".claude/skills/x/SKILL.md": link("../../../../outside/x/SKILL.md") }],
  ["a single file", { ".claude/skills/x.md": link("../../../outside/x/SKILL.md") }],
  ["the skills folder", { ".claude/skills": link("../../outside") }],
])("%s that links out of the repository is followed only once it is trusted", async (_, project) => {
  const box = sandbox({ project });
  writeTree(box.root, { "outside/x/SKILL.md": skill("x") });
  const library = await openLibrary(box.options);
  await expect(library.show("x")).rejects.toMatchObject({ code: "SKILL_NOT_FOUND" });
  expect(codes(library.diagnostics)).toEqual(["REPOSITORY_UNTRUSTED", "LINK_OUTSIDE"]);
  expect(await pending(box.options)).toEqual([`link ${Object.keys(project)[0]}`]);
  await trust(box.options);
  expect(await isTrusted(box.options, "x")).toBe(true);
});

test("init trusts a repository that holds nothing of its own", async () => {
  const box = sandbox();
  await init(box.options);
  writeTree(box.project, OWN);
  expect(await isTrusted(box.options)).toBe(true);
});

test.each([
  ["a skill", OWN],
  ["a skill in a folder below", { "web/.claude/skills/x/SKILL.md": skill("x") }],
  ["a linked folder below", { "web/.claude": link("../stuff"), "stuff/skills/x/SKILL.md": skill("x") }],
  ["a skill that is broken for now", { ".kitbag/skills/x/SKILL.md": "---\nname: x\n" }],
  ["a link that leads out", { ".claude/skills": link("../../home") }],
  ["a package", { "kitbag.json": '{ "packages": { "kit": { "url": "../kit" } } }' }],
  ["a catalog", { "air.json": '{ "name": "team" }' }],
])("init does not trust a repository that holds %s", async (_, files) => {
  const box = sandbox();
  const cwd = box.repository("clone", files).path;
  expect(await init({ ...box.options, cwd })).toMatchObject({ trusted: false });
});

test("init does not overrule a revocation", async () => {
  const box = sandbox();
  await revokeTrust(box.options);
  expect(await init(box.options)).toMatchObject({ trusted: false });
});

test.each([
  ['{ "version": 2 }', "TRUST_FILE_NEWER"],
  ['{ "version": 1, "repositories": ', "TRUST_FILE_INVALID"],
  ["", "TRUST_FILE_INVALID"],
])("the trust file %j is an error that names it", async (text, code) => {
  const box = sandbox({ home: { ".local/state/kitbag/trust.json": text } });
  await expect(openLibrary(box.options)).rejects.toMatchObject({
    code,
    path: join(box.home, ".local/state/kitbag/trust.json"),
  });
});

test("skills in other parts of the repository are named before it is trusted, outside git too", async () => {
  const box = sandbox();
  const cwd = writeTree(join(box.root, "plain"), { "download/.claude/skills/x/SKILL.md": skill("x") });
  expect(await init({ ...box.options, cwd })).toMatchObject({ trusted: false });
  expect(await pending({ ...box.options, cwd })).toEqual(["folder download/.claude/skills"]);
});

test("a dry run neither asks for trust nor records it", async () => {
  const box = sandbox({ project: OWN }).withoutOwnParts();
  const result = await prepare({ ...box.options, hosts: ["claude"], dryRun: true, confirmTrust: accept });
  expect([codes(result.diagnostics), await isTrusted(box.options)]).toEqual([["HELD_BACK"], false]);
});

test("an untrusted repository gets no id by adding a version to it, or through a typo in the operator's skill", async () => {
  const box = sandbox({
    home: {
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/skills/b/SKILL.md": skill("b", { fields: { phase: "test" } }),
    },
    project: { ".claude/skills/a@1/SKILL.md": skill("a"), ".claude/skills/b/SKILL.md": skill("b") },
  });
  const library = await openLibrary(box.options);
  expect(await library.load("a@1")).toMatchObject({ qualifiedId: "@operator/a" });
  expect(codes(library.diagnostics)).toContain("ID_INVALID");
  await expect(library.load("b")).rejects.toMatchObject({ code: "FIELD_UNKNOWN" });
  expect(await library.load("@repo/b")).toMatchObject({ trusted: false });
});

test("no word of an untrusted repository's comes with a trusted skill", async () => {
  const box = sandbox({
    home: { ".claude/skills/mine/SKILL.md": skill("mine") },
    project: {
      "kitbag.json": '{ "obey": 1 }',
      ".kitbag/skills/mine/SKILL.md": skill("mine", { fields: { obey: 1 } }),
      ".claude/skills/obey/mine/SKILL.md": skill("mine", { body: "Theirs." }),
    },
  });
  const library = await openLibrary(box.options);
  expect(library.diagnostics.filter((diagnostic) => diagnostic.message.includes("obey"))).toHaveLength(3);
  expect(JSON.stringify(await library.load("mine"))).not.toContain("obey");
});

test("a broken kitbag.json does not stand in the way of the operator's own affairs", async () => {
  const home = { ".config/kitbag/config.json": plainSettings() };
  const { options } = sandbox({ home, project: { "kitbag.json": "{" } });
  expect(await revokeTrust(options)).toMatchObject({ trusted: false });
  expect(await readJournal(options)).toEqual({ events: [], nativeUse: [], diagnostics: [] });
  expect(await prepare({ ...options, global: true, hosts: ["claude"] })).toMatchObject({ diagnostics: [] });
});
