import fs, { readFileSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { updatePackages } from "../../../src/install/update/update.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { catalogOf } from "../../support/github.js";
import { accept, codes, plainSettings } from "../../support/sandbox.js";
import { executable, readTree, skill, writeTree } from "../../support/tree.js";
import { LIB, PREPARING, remoteBox } from "../remote/support.js";
import { packageBox, skills } from "./support.js";

const decline = async () => false;

async function added(files, options = {}) {
  const box = packageBox();
  const kit = box.repository("kit", files);
  await box.add(kit.url, { hosts: ["claude"], ...options });
  return { box, kit };
}

test("an update names what changed, moves the lock and refreshes the copies", async () => {
  const { box, kit } = await added({ ...skills("a", "gone", "same"), "skills/a/scripts/old.sh": "1" });
  const to = kit.commit({ ...skills("new"), "skills/gone": null, "skills/a/scripts/run.sh": "2" });
  const { packages, diagnostics } = await box.update();
  const changes = [
    { id: "a", change: "changed", description: "Use for a.", scripts: ["scripts/run.sh"] },
    { id: "gone", change: "removed", description: "Use for gone.", scripts: [] },
    { id: "new", change: "added", description: "Use for new.", scripts: [] },
  ];
  expect({ packages, diagnostics }).toEqual({
    packages: [
      {
        name: "kit",
        global: false,
        status: "updated",
        url: kit.url,
        from: kit.first,
        to,
        skills: changes,
        hooks: [],
        servers: [],
        findings: [],
      },
    ],
    diagnostics: [],
  });
  expect([box.pins().kit.commit, box.delivered()]).toEqual([to, ["a", "new", "same"]]);
  expect(box.copyOf("a")).toEqual({ "SKILL.md": skill("a"), "scripts/old.sh": "1", "scripts/run.sh": "2" });
  expect((await box.update()).packages).toMatchObject([{ status: "current" }]);
});

test.each([
  [
    "allowed-tools",
    { "skills/a/SKILL.md": skill("a", { extra: "allowed-tools: Bash" }) },
    { allowedTools: { from: [], to: ["Bash"] } },
  ],
  ["a key that only a host reads", { "skills/a/SKILL.md": skill("a", { extra: "context: fork" }) }, {}],
  ["hooks", { "skills/a/SKILL.md": skill("a", { extra: "hooks: { Stop: x }" }) }, { hooks: '{"Stop":"x"}' }],
  ["words", { "skills/a/SKILL.md": skill("a", { body: "Other." }) }, { reworded: true }],
  ["shell in the body", { "skills/a/SKILL.md": skill("a", { body: "See !`id`" }) }, { commands: ["!`id`"] }],
  ["a script's mode", { "skills/a/scripts/run": executable("1") }, {}],
])("a change of %s is asked about, and declining keeps the old version", async (_, changes, shown) => {
  const { box, kit } = await added({ ...skills("a"), "skills/a/scripts/run": "1" });
  const before = readTree(box.project);
  kit.commit(changes);
  const [{ status, skills: changed }] = (await box.update({ confirm: decline })).packages;
  expect([status, changed]).toEqual([
    "declined",
    [{ id: "a", change: "changed", description: "Use for a.", scripts: [], ...shown }],
  ]);
  expect(readTree(box.project)).toEqual(before);
});

test("a commit that changes no chosen skill needs no answer", async () => {
  const { box, kit } = await added(skills("a"), { skills: ["a"] });
  const to = kit.commit({ ...skills("b"), "README.md": "New" });
  expect((await box.update({ confirm: decline })).packages).toMatchObject([{ status: "updated", to, skills: [] }]);
});

test("a new fault is reported even when there is nothing to ask", async () => {
  const { box, kit } = await added(skills("a"));
  kit.commit({ ".gitmodules": "" });
  expect(codes((await box.update()).diagnostics)).toEqual(["SUBMODULES_SKIPPED"]);
});

test.each([
  ["rewritten", false, ["commit", "--amend", "--message", "Other"]],
  ["rewritten", true, ["commit", "--amend", "--message", "Other"]],
  ["wound back", false, ["reset", "--hard", "HEAD~"]],
  ["wound back", true, ["reset", "--hard", "HEAD~"]],
])("a history that was %s is refused (global: %s)", async (_, global, command) => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  const commit = kit.commit(skills("b"));
  await box.add(kit.url, { global });
  box.git(kit.path, ...command);
  expect(codes((await box.update()).diagnostics)).toEqual(["NOT_FAST_FORWARD"]);
  expect(await box.packages()).toMatchObject([{ commit, skills: ["a", "b"] }]);
});

test("a branch is followed; a tag and a commit stay", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  box.git(kit.path, "tag", "--annotate", "--message", "Release", "1.10");
  const refs = { branch: "main", tag: "1.10", commit: kit.first.slice(0, 8) };
  for (const [name, ref] of Object.entries(refs)) await box.add(kit.url, { name, ref });
  const to = kit.commit(skills("b"));
  expect((await box.update()).packages).toMatchObject([
    { name: "branch", status: "updated", to },
    { name: "tag", status: "current", to: kit.first },
    { name: "commit", status: "pinned", to: kit.first },
  ]);
});

test("an unreachable package says so and stays usable, and the next is still updated", async () => {
  const { box, kit } = await added(skills("a"));
  const other = box.repository("other", skills("b"));
  await box.add(other.url);
  other.commit(skills("c"));
  rmSync(kit.path, { recursive: true });
  const { packages, diagnostics } = await box.update();
  expect([packages.map(({ status }) => status), codes(diagnostics)]).toEqual([["failed", "updated"], ["FETCH_FAILED"]]);
  expect(box.delivered()).toEqual(["a", "b", "c"]);
});

test("an update that waited for its answer never undoes a newer one", async () => {
  const { box, kit } = await added(skills("a"));
  kit.commit(skills("b"));
  let newest = "";
  const confirm = async () => {
    newest = kit.commit(skills("c"));
    return Boolean(await box.update());
  };
  expect(codes((await box.update({ confirm })).diagnostics)).toEqual(["PACKAGE_CHANGED"]);
  expect(box.pins().kit.commit).toBe(newest);
});

test.each([false, true])("what arrives is the commit that was shown (global: %s)", async (global) => {
  const { box, kit } = await added(skills("a"), { global });
  const commit = kit.commit(skills("b"));
  await box.update({ confirm: async () => Boolean(kit.commit(skills("unseen"))) });
  expect(await box.packages()).toMatchObject([{ commit, skills: ["a", "b"] }]);
});

test("a dry run gives the diff, whatever the package's attributes hide, and neither asks nor moves", async () => {
  const { box, kit } = await added({ ...skills("a", "gone"), "skills/a/notes.md": "Old\n", "skills/a/run.sh": "1\n" });
  kit.commit({
    ".gitattributes": "* -diff",
    "skills/a/notes.md": "New\n",
    "skills/a/run.sh": executable("1\n"),
    "skills/a/logo.png": "\0",
    "skills/gone": null,
  });
  const before = readTree(box.project);
  const [{ status, diff }] = (await box.update({ dryRun: true, diff: true, confirm: expect.unreachable })).packages;
  expect([status, ...diff.split("\n")]).toEqual([
    "available",
    "a/logo.png is added, and is binary or too large to show",
    ...["--- a/notes.md", "+++ a/notes.md", "@@ -1,1 +1,1 @@", "-Old", "+New"],
    "a/run.sh is now executable",
    "gone/SKILL.md is removed",
    "",
  ]);
  expect([readTree(box.project), box.delivered(join(box.store, ".commits"))]).toEqual([before, [kit.first]]);
});

test.each([false, true])("the way on from a rewritten history shows what differs (global: %s)", async (global) => {
  const { box, kit } = await added(skills("a", "same"), { global, aliases: { a: "mine" } });
  box.git(kit.path, "commit", "--amend", "--message", "Rewritten");
  const to = kit.commit({ "skills/a/SKILL.md": skill("a", { description: "Use now." }) });
  const [{ hint }] = (await box.update()).diagnostics;
  expect(hint).toContain(`\`kitbag update kit${global ? " --global" : ""} --allow-rewrite\``);
  const allowed = { name: "kit", allowRewrite: true };
  expect((await box.update({ ...allowed, confirm: decline })).packages).toMatchObject([
    { status: "declined", rewritten: true, skills: [{ id: "mine", reworded: true, earlierDescription: "Use for a." }] },
  ]);
  expect((await box.update(allowed)).diagnostics).toEqual([]);
  expect(await box.packages()).toMatchObject([{ commit: to, skills: ["mine", "same"] }]);
  expect((await box.update()).packages).toMatchObject([{ status: "current" }]);
});

test("a rewrite is never allowed to drop the user's own commits", async () => {
  const { box, kit } = await added(skills("a"), { global: true });
  const commit = box.commitIn(join(box.store, "kit"), skills("mine"));
  box.git(kit.path, "commit", "--amend", "--message", "Rewritten");
  expect(codes((await box.update({ name: "kit", allowRewrite: true })).diagnostics)).toEqual(["NOT_FAST_FORWARD"]);
  expect(await box.packages()).toMatchObject([{ commit }]);
});

test("a catalog whose locked commit is gone, here and upstream, has the same way on", async () => {
  const box = remoteBox("repository", [LIB], { env: { KITBAG_TRUST: "1" } });
  await box.open(PREPARING);
  box.git(box.lib.path, "commit", "--amend", "--message", "Rewritten");
  box.git(box.lib.path, "reflog", "expire", "--expire=now", "--all");
  box.git(box.lib.path, "prune");
  rmSync(box.store, { recursive: true });
  expect((await box.open(PREPARING)).diagnostics[0].hint).toContain(`kitbag update ${LIB} --allow-rewrite`);
  const { packages } = await updatePackages({ ...box.options, name: LIB, allowRewrite: true, confirm: accept });
  expect(packages).toMatchObject([{ status: "updated", skills: [{ id: "@acme/lib/ship", change: "added" }] }]);
  expect(box.pins()[LIB].commit).toBe(box.git(box.lib.path, "rev-parse", "HEAD"));
});

test.each([false, true])("an update that cannot be delivered is taken back (global: %s)", async (global) => {
  const { box, kit } = await added(skills("a"), { global });
  await box.add(box.repository("two", skills("b")).url, { global });
  const root = global ? box.home : box.project;
  kit.commit({
    "skills/a/SKILL.md": skill("a", { body: "Later." }),
    "skills/b/SKILL.md": skill("b", { body: "Too." }),
  });
  const confirm = async () => Boolean(writeTree(root, { ".claude/settings.json": "{ broken" }));
  const { packages, diagnostics } = await box.update({ confirm });
  expect([packages[0].status, codes(diagnostics).at(-1)]).toEqual(["failed", "UPDATE_UNDONE"]);

  rmSync(join(root, ".claude/settings.json"));
  await prepare({ ...box.options, global });
  expect((await box.packages())[0]).toMatchObject({ commit: kit.first, status: "ready", aliases: undefined });
  expect(readFileSync(join(root, ".claude/skills/a/SKILL.md"), "utf8")).toBe(skill("a"));
  expect((await box.update()).packages[0].status).toBe("updated");
});

test("a catalog's update that breaks the project's selection is taken back, unless only the pin is to move", async () => {
  const project = { "kitbag.json": plainSettings({ hosts: ["claude"], select: { skills: ["ship"] } }) };
  const box = remoteBox("repository", [LIB], { project, env: { KITBAG_TRUST: "1" } });
  await prepare(box.options);
  const before = readTree(box.project);
  const to = box.lib.commit(catalogOf(["sail"]));
  const { packages, diagnostics } = await updatePackages({ ...box.options, confirm: accept });
  expect([packages[0].status, codes(diagnostics).at(-1)]).toEqual(["failed", "UPDATE_UNDONE"]);
  expect(readTree(box.project)).toEqual(before);
  await updatePackages({ ...box.options, confirm: accept, prepare: false });
  expect(box.pins()[LIB].commit).toBe(to);
});

test("a host that got the new version before another's folder failed gets the old one back", async () => {
  const { box, kit } = await added(skills("a"), { hosts: ["claude", "codex"] });
  const before = readTree(box.project);
  kit.commit({ "skills/a/SKILL.md": skill("a", { body: "Later." }) });
  const { renameSync } = fs;
  let claudeHadIt = false;
  fs.renameSync = (from, to) => {
    if (!to.includes("/.agents/") || box.copyOf("a")["SKILL.md"] === skill("a")) return renameSync(from, to);
    claudeHadIt = true;
    throw Object.assign(new Error("EIO: injected"), { code: "EIO", syscall: "rename" });
  };
  syncBuiltinESMExports();
  onTestFinished(() => {
    fs.renameSync = renameSync;
    syncBuiltinESMExports();
  });
  expect([codes((await box.update()).diagnostics), claudeHadIt]).toEqual([["FILE_SYSTEM", "UPDATE_UNDONE"], true]);
  expect(readTree(box.project)).toEqual(before);
});
