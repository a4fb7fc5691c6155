import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { prunePackages } from "../../../src/install/prune.js";
import { withClone } from "../../../src/packages/clone.js";
import { keepSnapshot } from "../../../src/packages/snapshots.js";
import { whilePinning } from "../../../src/packages/store-users.js";
import { editPins } from "../../../src/packages/write-pins.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { readTree, writeTree } from "../../support/tree.js";
import { PREPARING, remoteBox } from "../remote/support.js";
import { packageBox, skills } from "./support.js";

const stored = (box) => box.delivered(join(box.store, ".commits"));
const prune = async (box, options = {}) =>
  (await prunePackages({ ...box.options, ...options })).pruned.map(({ commit }) => commit);

/** A second project on the same machine stays at the first commit, while the first project moves on. */
async function twoProjects() {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  await box.add(kit.url, { hosts: ["claude"] });
  const files = { "kitbag.json": box.read("kitbag.json"), "kitbag.lock": box.read("kitbag.lock") };
  const other = { ...box.options, cwd: box.repository("other", files).path, trust: true };
  await prepare({ ...other, frozen: true });
  const second = kit.commit(skills("b"));
  await box.update();
  return { box, kit, other, second };
}

test("a commit stays while any project pins it, and is fetched again after it has gone", async () => {
  const { box, kit, other, second } = await twoProjects();
  await box.add(box.repository("mine", skills("c")).url, { global: true });
  expect(await prune(box, { cwd: box.root })).toEqual([]);

  renameSync(other.cwd, `${other.cwd}-moved`);
  const before = readTree(box.home);
  expect([await prune(box, { dryRun: true }), readTree(box.home)]).toEqual([[kit.first], before]);
  expect((await prunePackages({ ...box.options, dryRun: true })).diagnostics).toMatchObject([
    { code: "PROJECT_GONE", message: expect.stringContaining(other.cwd) },
  ]);
  expect([await prune(box), stored(box)]).toEqual([[kit.first], [second]]);
  expect((await box.packages()).map(({ skills }) => skills)).toEqual([["a", "b"], ["c"]]);

  await prepare({ ...other, cwd: `${other.cwd}-moved`, frozen: true });
  expect([await prune(box), stored(box)]).toEqual([[], [kit.first, second].sort()]);
});

test("a lock that cannot be read stops the pruning, and one that is gone for a while is asked again", async () => {
  const { box, kit, other } = await twoProjects();
  const path = join(other.cwd, "kitbag.lock");
  const lock = readTree(other.cwd)["kitbag.lock"];
  writeTree(other.cwd, { "kitbag.lock": "<<<<<<< HEAD" });
  await expect(prune(box)).rejects.toMatchObject({ code: "LOCKFILE_INVALID", path });
  expect(stored(box)).toHaveLength(2);

  rmSync(path);
  box.commitIn(other.cwd, {});
  expect(await prune(box)).toEqual([kit.first]);
  writeTree(other.cwd, { "kitbag.lock": lock });
  expect((await prunePackages(box.options)).projects).toEqual([other.cwd, box.project]);
});

test("a commit stays while another branch, a stash or a worktree pins it", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  const git = (...args) => box.git(box.project, ...args);
  const moveOn = async (id) => [kit.commit(skills(id)), await box.update()][0];
  await box.add(kit.url, { prepare: false });
  box.commitIn(box.project, {});
  git("branch", "old");
  const stashed = await moveOn("b");
  git("stash");
  const inWorktree = await moveOn("c");
  git("worktree", "add", "--detach", "../side");
  writeTree(box.root, { "side/kitbag.lock": box.read("kitbag.lock") });
  const last = await moveOn("d");
  box.commitIn(box.project, {});
  expect(await prune(box, { cwd: box.root })).toEqual([]);

  git("stash", "drop");
  git("worktree", "remove", "--force", "../side");
  expect(await prune(box)).toEqual([stashed, inWorktree].sort());
  git("branch", "--delete", "old");
  expect([await prune(box), stored(box)]).toEqual([[kit.first], [last]]);
});

test("neither a clone that is being fetched nor a commit that is about to be pinned is pruned", async () => {
  const box = packageBox();
  const { url, first } = box.repository("kit", skills("a"));
  const workspace = openWorkspace(box.options);
  const { pruning } = await withClone(workspace, { url }, async (clone) => {
    await prune(box);
    return whilePinning(workspace, "project", async () => {
      const pin = keepSnapshot(workspace, { url }, clone);
      const started = prune(box, { cwd: box.root });
      await new Promise(setImmediate);
      editPins(workspace.project, (pins) => pins.set("kit", pin));
      return { pruning: started };
    });
  });
  expect([await pruning, stored(box)]).toEqual([[], [first]]);
});

test.each([
  ["repository", PREPARING],
  ["personal", { fetch: true }],
])("a %s catalog's commit stays", async (owner, how) => {
  const box = remoteBox(owner);
  await box.open(how, { trust: true });
  expect(await prunePackages({ env: box.env, cwd: box.root })).toMatchObject({ pruned: [], kept: [box.lib.first] });
});
