import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepare } from "../../../src/prepare/prepare.js";
import { codes } from "../../support/sandbox.js";
import { readTree, writeTree } from "../../support/tree.js";
import { LIB, PREPARING, remoteBox } from "../remote/support.js";
import { packageBox, skills } from "./support.js";

/** One person adds a package; a teammate gets only kitbag.json and kitbag.lock. */
async function team(editLock = (text) => text) {
  const author = packageBox();
  const kit = author.repository("kit", skills("a"));
  await author.add(kit.url, { hosts: ["claude", "codex"] });
  const project = { "kitbag.json": author.read("kitbag.json"), "kitbag.lock": editLock(author.read("kitbag.lock")) };
  return { author, kit, project, mate: packageBox({ project }) };
}

test("one prepare restores every host's files from the locked commit, though the branch has moved", async () => {
  const { author, kit, mate } = await team();
  kit.commit(skills("b"));
  await prepare({ ...mate.options, trust: true, frozen: true });
  expect(readTree(mate.project)).toEqual(readTree(author.project));
});

test("an untrusted project's package is fetched by neither prepare nor update", async () => {
  const { mate } = await team();
  expect(codes((await prepare(mate.options)).diagnostics)).toContain("HELD_BACK");
  expect(codes((await mate.update()).diagnostics)).toEqual(["HELD_BACK"]);
  expect(await mate.packages()).toMatchObject([{ status: "untrusted", skills: [] }]);
  expect(mate.delivered(mate.store)).toEqual([]);
});

test("content that is not the lock's fails before anything is written", async () => {
  const { mate, project } = await team((text) => text.replace("sha256:", "sha256:0"));
  await expect(prepare({ ...mate.options, trust: true, frozen: true })).rejects.toMatchObject({
    code: "CONTENT_MISMATCH",
  });
  expect([readTree(mate.project), mate.delivered(mate.store)]).toEqual([project, [".incoming", ".projects"]]);
});

test("frozen notices an edit in the store", async () => {
  const { author, kit } = await team();
  writeTree(join(author.store, ".commits", kit.first), skills("planted"));
  await expect(prepare({ ...author.options, frozen: true })).rejects.toMatchObject({ code: "CONTENT_MISMATCH" });
  expect(author.delivered()).toEqual(["a"]);
});

test("a lock for another URL is refused when frozen, and otherwise made anew", async () => {
  const { author, mate } = await team((text) => text.replace(/"url": ".*"/, '"url": "--upload-pack=x"'));
  await expect(prepare({ ...mate.options, trust: true, frozen: true })).rejects.toMatchObject({
    code: "LOCK_OUTDATED",
  });
  await prepare({ ...mate.options, trust: true });
  expect(mate.pins()).toEqual(author.pins());
});

test.each([
  ["is missing", ({ "kitbag.lock": _, ...files }) => files, /no kitbag.lock/],
  ["has an entry too many", (files) => ({ ...files, "kitbag.json": '{ "hosts": ["claude"] }' }), /pins kit, which/],
  [
    "has another commit than the one that is asked for",
    (files) => JSON.parse(JSON.stringify(files).replaceAll('\\"url', `\\"ref\\": \\"${"a".repeat(40)}\\", \\"url`)),
    /no commit for kit/,
  ],
])("frozen refuses a lock that %s, and writes nothing", async (_, edit, message) => {
  const project = edit((await team()).project);
  const mate = packageBox({ project });
  await expect(prepare({ ...mate.options, trust: true, frozen: true })).rejects.toMatchObject({
    code: "LOCK_OUTDATED",
    message: expect.stringMatching(message),
  });
  expect(readTree(mate.project)).toEqual(project);
});

test("frozen leaves the bytes of a lock as they are, though Windows saved it", async () => {
  const { mate, project } = await team((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  await prepare({ ...mate.options, trust: true, frozen: true });
  expect([mate.delivered(), mate.read("kitbag.lock")]).toEqual([["a"], project["kitbag.lock"]]);
});

test("frozen refuses the pin of a catalog that nothing names any more", async () => {
  const box = remoteBox("repository", [LIB], { env: { KITBAG_TRUST: "1" } });
  await box.open(PREPARING);
  box.list([]);
  const before = readTree(box.project);
  const { diagnostics } = await prepare({ ...box.options, hosts: ["claude"], frozen: true });
  expect([codes(diagnostics), readTree(box.project)]).toEqual([["LOCK_OUTDATED"], before]);
});

test("with the source out of reach, what was fetched works and what was not says so", async () => {
  const { author, kit, mate } = await team();
  rmSync(kit.path, { recursive: true });
  rmSync(join(author.project, ".claude"), { recursive: true });
  await prepare(author.options);
  expect(author.delivered()).toEqual(["a"]);
  expect(codes((await prepare({ ...mate.options, trust: true })).diagnostics)).toContain("FETCH_FAILED");
});

const withCommit = (commit) => JSON.stringify({ version: 1, packages: { kit: { url: "../kit", commit, hash: "" } } });

test.each([
  ["", "LOCKFILE_INVALID"],
  ["<<<<<<< HEAD\n{}", "LOCKFILE_INVALID"],
  [withCommit("../../../outside"), "LOCKFILE_INVALID"],
  [withCommit("--upload-pack=x"), "LOCKFILE_INVALID"],
  ['{ "version": 2 }', "LOCKFILE_NEWER"],
])("the lock %j stops every job as %s", async (lock, code) => {
  const project = { "kitbag.json": '{ "packages": { "kit": { "url": "../kit" } } }', "kitbag.lock": lock };
  const box = packageBox({ project });
  const error = { code, path: join(box.project, "kitbag.lock") };
  await expect(box.add(box.repository("other", skills("a")).url)).rejects.toMatchObject(error);
  await expect(box.remove("kit")).rejects.toMatchObject(error);
  await expect(box.packages()).rejects.toMatchObject(error);
  expect((await box.update()).diagnostics).toMatchObject([error]);
  expect(readTree(box.project)).toEqual(project);
});

test("an edit in the store is never delivered: it is set aside, and the commit is fetched again", async () => {
  const { author, kit } = await team();
  const before = readTree(author.project);
  writeTree(join(author.store, ".commits", kit.first), { "skills/a/output.txt": "Mine" });
  await expect(prepare({ ...author.options, dryRun: true })).rejects.toMatchObject({ code: "CONTENT_MISMATCH" });
  const repair = (await prepare(author.options)).diagnostics.find(({ code }) => code === "STORE_REPAIRED");
  expect(readTree(repair.path)).toEqual({ ...skills("a"), "skills/a/output.txt": "Mine" });
  expect([readTree(author.project), readTree(join(author.store, ".commits", kit.first))]).toEqual([
    before,
    skills("a"),
  ]);
});

test("a wrong hash in the lock fails though the store has the commit, and leaves the store alone", async () => {
  const { author, kit } = await team();
  writeTree(author.project, { "kitbag.lock": author.read("kitbag.lock").replace("sha256:", "sha256:0") });
  await expect(prepare(author.options)).rejects.toMatchObject({ code: "CONTENT_MISMATCH" });
  expect(readTree(join(author.store, ".commits", kit.first))).toEqual(skills("a"));
});

test("accepting a package that has no pin accepts one commit, not each that comes later", async () => {
  const { kit, mate } = await team();
  const unlock = () => rmSync(join(mate.project, "kitbag.lock"));
  unlock();
  await prepare({ ...mate.options, confirmTrust: async () => true });
  kit.commit(skills("b"));
  unlock();
  expect(codes((await prepare(mate.options)).diagnostics)).toContain("HELD_BACK");
  expect(mate.delivered()).toEqual(["a"]);
});

test("remove takes a package's copies though the record is missing", async () => {
  const { author } = await team();
  rmSync(join(author.project, ".kitbag"), { recursive: true });
  await author.remove("kit");
  expect(author.delivered()).toEqual([]);
});

test("an edit in the store that cannot be repaired is named as the cause", async () => {
  const { author, kit } = await team();
  const path = writeTree(join(author.store, ".commits", kit.first), skills("planted"));
  rmSync(kit.path, { recursive: true });
  await expect(prepare(author.options)).rejects.toMatchObject({ code: "CONTENT_MISMATCH", path });
});

test("prepare names a chosen skill that the package lacks", async () => {
  const { project } = await team();
  const settings = JSON.parse(project["kitbag.json"]);
  settings.packages.kit.skills = ["a", "gone"];
  const mate = packageBox({ project: { ...project, "kitbag.json": JSON.stringify(settings) } });
  const { diagnostics } = await prepare({ ...mate.options, trust: true });
  expect(diagnostics.filter(({ code }) => code === "PACKAGE_SKILL_MISSING")).toMatchObject([
    { message: 'Package kit has no skill "gone"' },
  ]);
});

test("a merge conflict in the lock is named as one, and its fix is not to delete the pins", async () => {
  const { mate } = await team((text) => text.replace(/^.*"commit".*\n/m, "<<<<<<< HEAD\n$&=======\n$&>>>>>>> other\n"));
  await expect(mate.packages()).rejects.toMatchObject({
    code: "LOCKFILE_INVALID",
    message: "The file has a merge conflict",
    line: 6,
    hint: expect.stringMatching(/^Keep one side/),
  });
});
