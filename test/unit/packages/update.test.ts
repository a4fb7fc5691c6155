import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { codes } from "../../support/sandbox.js";
import { executable, readTree, skill } from "../../support/tree.js";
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
      { name: "kit", global: false, status: "updated", from: kit.first, to, skills: changes, hooks: [], servers: [] },
    ],
    diagnostics: [],
  });
  expect([box.pins().kit.commit, box.delivered()]).toEqual([to, ["a", "new", "same"]]);
  expect(box.copyOf("a")).toEqual({ "SKILL.md": skill("a"), "scripts/old.sh": "1", "scripts/run.sh": "2" });
  expect((await box.update()).packages).toMatchObject([{ status: "current" }]);
});

test.each([
  ["allowed-tools", { "skills/a/SKILL.md": skill("a", { extra: "allowed-tools: Bash" }) }, {}],
  ["a key that only a host reads", { "skills/a/SKILL.md": skill("a", { extra: "context: fork" }) }, {}],
  ["hooks", { "skills/a/SKILL.md": skill("a", { extra: "hooks: { Stop: x }" }) }, { hooks: '{"Stop":"x"}' }],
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
