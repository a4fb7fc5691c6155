import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listPackages } from "../../../src/install/list-packages.js";
import { codes } from "../../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../../support/tree.js";
import { packageBox, skills } from "./support.js";

const global = true;

test("a global package is added, updated and removed without touching the project", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  const userFolder = join(box.home, ".claude/skills");
  await box.add(kit.url, { global, hosts: ["claude"] });
  expect(await box.packages()).toEqual([
    { name: "kit", global, url: kit.url, commit: kit.first, status: "ready", skills: ["a"] },
  ]);
  kit.commit(skills("b"));
  await box.update();
  expect(box.delivered(userFolder)).toEqual(["a", "b"]);
  await box.remove("kit");
  expect([await box.packages(), box.delivered(userFolder), readTree(box.project)]).toEqual([[], [], {}]);
});

test("no host's home is written to unless that host is named", async () => {
  const box = packageBox({ home: { ".claude/": "" } });
  expect(codes((await box.add(box.repository("kit", skills("a")).url, { global })).diagnostics)).toEqual(["NO_HOSTS"]);
  expect(readTree(join(box.home, ".claude"))).toEqual({});
});

test.each([
  ["plainly", [], []],
  ["shallow", ["--depth=1"], []],
  ["with another remote name", ["--origin=upstream"], []],
  ["on a branch of another name", [], ["branch", "--move", "mine"]],
])("a clone made by hand %s lists, updates and is removed", async (_, flags, command) => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  const folder = box.cloneByHand(kit.url, "kit", ...flags);
  if (command.length > 0) box.git(folder, ...command);
  const commit = kit.commit(skills("b"));
  expect((await box.update()).diagnostics).toEqual([]);
  expect(await box.packages()).toEqual([
    { name: "kit", global, url: kit.url, commit, status: "ready", skills: ["a", "b"] },
  ]);
  await box.remove("kit");
  expect(existsSync(folder)).toBe(false);
});

test("a clone made by hand keeps its ids when another package is added", async () => {
  const box = packageBox();
  box.cloneByHand(box.repository("zeta", skills("a")).url, "zeta");
  const result = await box.add(box.repository("mid", skills("a")).url, { global });
  await box.add(box.repository("alpha", skills("a")).url, { global });
  expect(result.package.skills[0].clash).toEqual({ qualifiedId: "@zeta/a", keepsId: true, trusted: true });
  expect((await box.packages()).map(({ name }) => name)).toEqual(["zeta", "mid", "alpha"]);
});

test("local edits survive an update, and are not shown as upstream's changes", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  await box.add(kit.url, { global });
  const edits = { ...skills("mine"), "skills/a/SKILL.md": skill("a", { body: "Mine." }) };
  const folder = writeTree(join(box.store, "kit"), edits);
  kit.commit(skills("b"));
  expect((await box.update()).packages).toMatchObject([{ status: "updated", skills: [{ id: "b", change: "added" }] }]);
  expect(readTree(folder)).toEqual({ ...edits, ...skills("b") });
});

test.each(["skills/a/SKILL.md", "untracked.txt", "ignored.txt"])(
  "an update that would overwrite %s is refused",
  async (path) => {
    const box = packageBox();
    box.configureGit("merge.autoStash", "true");
    const kit = box.repository("kit", { ...skills("a"), ".gitignore": "ignored.txt" });
    await box.add(kit.url, { global });
    const folder = writeTree(join(box.store, "kit"), { [path]: "Mine." });
    const before = readTree(folder);
    kit.commit({ [path]: skill("a", { body: "Theirs." }), ".gitignore": null });
    expect(codes((await box.update()).diagnostics)).toEqual(["PACKAGE_EDITED"]);
    expect(readTree(folder)).toEqual(before);
  },
);

test("a clone with commits of its own is current until upstream moves, and is never merged", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  const commit = box.commitIn(box.cloneByHand(kit.url, "kit"), skills("mine"));
  expect((await box.update()).packages).toMatchObject([{ status: "current" }]);
  kit.commit(skills("b"));
  expect(codes((await box.update()).diagnostics)).toEqual(["NOT_FAST_FORWARD"]);
  expect(await box.packages()).toMatchObject([{ commit }]);
});

test.each([
  ["an edit", undefined, (_, folder) => writeTree(folder, { "skills/a/SKILL.md": "Mine." })],
  ["an ignored file", undefined, (_, folder) => writeTree(folder, { ".env": "A=1" })],
  ["a commit", undefined, (box, folder) => box.commitIn(folder, skills("mine"))],
  ["a commit on no branch", "v1", (box, folder) => box.commitIn(folder, skills("mine"))],
  ["a stash", undefined, (box, folder) => box.git(writeTree(folder, { ".gitignore": "" }), "stash")],
])("%s blocks remove until it is forced", async (_, ref, work) => {
  const box = packageBox();
  const kit = box.repository("kit", { ...skills("a"), ".gitignore": ".env" });
  box.git(kit.path, "tag", "v1");
  await box.add(kit.url, { global, ref });
  work(box, join(box.store, "kit"));
  await expect(box.remove("kit")).rejects.toMatchObject({ code: "PACKAGE_EDITED" });
  await box.remove("kit", { force: true });
  expect(await box.packages()).toEqual([]);
});

test("clones at a tag or commit are pinned, and litter does not block their removal", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  box.git(kit.path, "tag", "v1");
  kit.commit(skills("b"));
  box.cloneByHand(kit.url, "hand", "--depth=1", "--branch=v1");
  await box.add(kit.url, { global, name: "tag", ref: "v1" });
  await box.add(kit.url, { global, name: "commit", ref: kit.first });
  await expect(box.add(kit.url, { global, name: "tag", ref: "main" })).rejects.toMatchObject({ code: "REF_DIFFERS" });
  expect((await box.update()).packages.map(({ status }) => status)).toEqual(["pinned", "pinned", "pinned"]);
  writeTree(box.store, { "tag/skills/a/__pycache__/x.pyc": "" });
  for (const name of ["hand", "tag", "commit"]) await box.remove(name);
  expect(await box.packages()).toEqual([]);
});

test("a clone made by hand under core.autocrlf does not count as edited", async () => {
  const box = packageBox();
  box.configureGit("core.autocrlf", "true");
  const folder = box.cloneByHand(box.repository("kit", skills("a")).url, "kit");
  utimesSync(join(folder, "skills/a/SKILL.md"), 1, 1);
  await box.remove("kit");
  expect(await box.packages()).toEqual([]);
});

test.each([{}, { "kit/.git/": "" }])(
  "a folder that is no clone never stands for a repository above it: %j",
  async (more) => {
    const box = packageBox();
    writeTree(box.store, { "kit/a/SKILL.md": skill("a"), ...more });
    box.repository("home", {});
    box.git(box.home, "remote", "add", "origin", box.home);
    expect(await box.packages()).toEqual([{ name: "kit", global, status: "ready", skills: ["a"] }]);
    expect(codes((await box.update()).diagnostics)).toEqual(["PACKAGE_NOT_CLONE"]);
    await expect(box.remove("kit")).rejects.toMatchObject({ code: "PACKAGE_EDITED" });
  },
);

test("removing a linked package removes only the link", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  writeTree(box.store, { kit: link(kit.path) });
  await box.remove("kit");
  expect([await box.packages(), readTree(kit.path)]).toEqual([[], skills("a")]);
});

test("without git, global skills can still be read, and update says what is missing", async () => {
  const box = packageBox();
  await box.add(box.repository("kit", skills("a", "b")).url, { global, skills: ["a"] });
  const env = { ...box.env, PATH: "" };
  expect((await listPackages({ ...box.options, env })).packages).toEqual([
    { name: "kit", global, status: "ready", skills: ["a"] },
  ]);
  expect(codes((await box.update({ env })).diagnostics)).toEqual(["GIT_MISSING"]);
});
