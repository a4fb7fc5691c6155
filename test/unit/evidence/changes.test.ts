import { createHash } from "node:crypto";
import { chmodSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changeBase } from "../../../src/evidence/change-base.js";
import { changesSince, diffTrees, snapshotTree } from "../../../src/evidence/changes.js";
import { treeFingerprint } from "../../../src/evidence/fingerprint.js";
import { link, writeTree } from "../../support/tree.js";
import { worktree } from "../../support/worktree.js";

const lines = (amount, word = "line") => Array.from({ length: amount }, (_, at) => `${word} ${at}\n`).join("");
const brief = (changes) =>
  changes.map(
    ({ status, path, added, removed, binary }) => `${status} ${path} ${binary ? "binary" : `+${added} -${removed}`}`,
  );
const changed = async (box, base = box.base) => brief(await changesSince(box.place, base));
const touch = (path) => utimesSync(path, 1e9, 1e9);

describe("changesSince", () => {
  test("gives the same changes before staging, after it and after a commit", async () => {
    const box = worktree({
      edit: "a\nb\n",
      gone: "x\n",
      old: lines(9),
      run: "r\n",
      kind: "k\n",
      ".gitignore": "out\n",
    });
    box.write({ edit: "a\nc\nd\n", gone: null, old: null, "new/name": lines(9), kind: link("edit"), out: "ignored" });
    box.write({ 'a\tb\n"é ': "odd\n", "logo.png": Buffer.from([137, 0, 1]) });
    chmodSync(box.at("run"), 0o755);
    const change = (path, status, added, removed, more) => ({ path, status, added, removed, binary: false, ...more });
    const expected = [
      change('a\tb\n"é ', "added", 1, 0),
      change("edit", "modified", 2, 1),
      change("gone", "deleted", 0, 1),
      change("kind", "modified", 1, 1),
      change("logo.png", "added", 0, 0, { binary: true }),
      change("new/name", "renamed", 0, 0, { from: "old" }),
      change("run", "modified", 0, 0),
    ];
    expect(await changesSince(box.place, box.base)).toEqual(expected);
    box.run("add", "--all");
    expect(await changesSince(box.place, box.base)).toEqual(expected);
    box.commit();
    expect(await changesSince(box.place, box.base)).toEqual(expected);
  });

  test("before the first commit, everything is added", async () => {
    const box = worktree();
    box.write({ a: "1\n2\n" });
    expect(await changed(box, await changeBase(box.place))).toEqual(["added a +2 -0"]);
  });

  test("no flag or attribute hides an edit", async () => {
    const box = worktree({ a: "1\n", b: "1\n", c: "1\n", d: "1\n", ".gitattributes": "d -diff\n" });
    box.run("update-index", "--assume-unchanged", "a");
    box.run("update-index", "--skip-worktree", "b", "c");
    box.write({ a: "2\n", b: "2\n", c: null, d: "2\n" });
    expect(await changed(box)).toEqual(["modified a +1 -1", "modified b +1 -1", "deleted c +0 -1", "modified d +1 -1"]);
  });

  test("what a sparse checkout leaves out is not deleted, and its index is read without storing trees", async () => {
    const box = worktree({ "in/a": "1\n", "out/b": "1\n" });
    box.run("sparse-checkout", "set", "--cone", "--sparse-index", "in");
    box.write({ "in/a": "2\n", "in/new": "" });
    box.run("add", "in/a");
    const objects = () => readdirSync(box.at(".git/objects"), { recursive: true });
    const before = objects();
    expect(await changed(box)).toEqual(["modified in/a +1 -1", "added in/new +0 -0"]);
    expect(objects()).toEqual(before);
  });

  test("line endings and modes count as git would count them", async () => {
    const box = worktree({ same: "1\n2\n", edit: "1\n2\n", "kept-crlf": "1\r\n2\r\n" });
    box.write({ same: "1\r\n2\r\n", edit: "1\r\n3\r\n", "kept-crlf": "1\r\n3\r\n" });
    expect(await changed(box)).toEqual(["modified edit +2 -2", "modified kept-crlf +1 -1", "modified same +2 -2"]);
    box.run("config", "core.autocrlf", "true");
    box.run("config", "core.fileMode", "false");
    chmodSync(box.at("same"), 0o755);
    expect(await changed(box)).toEqual(["modified edit +1 -1", "modified kept-crlf +1 -1"]);
  });

  test("a file in LFS is compared by its pointer", async () => {
    const pointer = (text) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash("sha256").update(text).digest("hex")}\nsize ${text.length}\n`;
    const files = { "a.csv": pointer(lines(50)), "b.csv": pointer(lines(50)), "unfetched.csv": pointer("x") };
    const box = worktree({ ".gitattributes": "*.csv filter=lfs -text\n", ...files });
    box.write({ "a.csv": lines(50), "b.csv": lines(51) });
    touch(box.at("unfetched.csv"));
    expect(await changed(box)).toEqual(["modified b.csv +2 -2"]);
  });

  test("submodules and nested repositories give their files", async () => {
    const box = worktree({ a: "1\n" });
    box.addSubmodule("lib", { x: "1\n", y: "1\n", same: "1\n" });
    box.addSubmodule("unused", { x: "1\n" });
    const base = box.commit();
    box.run("submodule", "deinit", "--quiet", "unused");
    expect(await changed(box, base)).toEqual([]);
    box.write({ "lib/x": "2\n" });
    box.commit(box.at("lib"));
    box.write({ "lib/y": "3\n4\n" });
    box.repository("project/nested", { z: "5\n" });
    expect(await changed(box, base)).toEqual(["modified lib/x +1 -1", "modified lib/y +2 -1", "added nested/z +1 -0"]);
  });

  test("a large file counts as binary, and only when it changed", async () => {
    const large = lines(300_000);
    const box = worktree({ same: large, edit: large });
    touch(box.at("same"));
    box.write({ edit: `${large}more\n`, fresh: `${large}other\n` });
    expect(await changed(box)).toEqual(["modified edit binary", "added fresh binary"]);
  });

  test("a repository with SHA-256 ids works, with a SHA-1 one inside", async () => {
    const box = worktree();
    rmSync(box.at(".git"), { recursive: true });
    box.run("init", "--quiet", "--object-format=sha256");
    box.write({ a: "1\n" });
    const base = box.commit();
    box.write({ a: "2\n" });
    box.repository("project/nested", { z: "5\n" });
    expect(await changed(box, base)).toEqual(["modified a +1 -1", "added nested/z +1 -0"]);
  });

  test("a partial clone is not fetched into, and the error's fix works", async () => {
    const box = worktree({ a: "1\n" });
    box.write({ a: "2\n" });
    box.commit();
    box.run("config", "uploadpack.allowFilter", "true");
    const clone = join(box.root, "clone");
    box.run("clone", "--quiet", "--filter=blob:none", `file://${box.project}`, clone);
    await expect(changesSince(box.placeAt(clone), box.base)).rejects.toMatchObject({ code: "CONTENT_MISSING" });
    box.git(clone, "diff", "--stat", box.base);
    expect(brief(await changesSince(box.placeAt(clone), box.base))).toEqual(["modified a +1 -1"]);
  });

  test("a base that is gone is an error", async () => {
    await expect(changed(worktree({ a: "" }), "1".repeat(40))).rejects.toMatchObject({ code: "BASE_MISSING" });
  });
});

describe("diffTrees", () => {
  test("gives git's own patch, then only what changed since the snapshot", async () => {
    const box = worktree({ a: "1\n", b: "1\n", old: lines(9) });
    box.write({ a: "2\n", "é new": "x", old: null, moved: lines(10) });
    const first = await snapshotTree(box.place);
    expect(first).toBe(await treeFingerprint(box.place));
    box.commit();
    box.write({ b: "2\n", "notes/plan.md": "p\n" });
    const whole = await diffTrees(box.place, { base: box.base }, first);
    expect(whole.since).toBe("base");
    expect(whole.patch.trim()).toBe(box.run("-c", "core.quotePath=false", "diff", box.base, "HEAD"));

    const exclude = (path) => path.startsWith("notes/");
    const second = await snapshotTree(box.place);
    const later = await diffTrees(box.place, { base: box.base, snapshot: first }, second, { exclude });
    expect(later.since).toBe("snapshot");
    expect(later.patch.trim()).toBe(box.run("diff"));
  });

  test("falls back to the base when git has pruned what the snapshot borrowed", async () => {
    const box = worktree({ a: "1\n" });
    box.write({ a: "2\n" });
    box.run("add", "a");
    const snapshot = await snapshotTree(box.place);
    box.write({ a: "3\n" });
    box.run("add", "a");
    box.run("prune", "--expire=now");
    const diff = await diffTrees(box.place, { base: box.base, snapshot }, await snapshotTree(box.place));
    expect(diff).toMatchObject({ since: "base", patch: expect.stringContaining("-1\n+3\n") });
  });

  test("keeps the six snapshots used last, and falls back for a dropped or damaged one", async () => {
    const box = worktree({ a: "0\n" });
    const snapshots = [];
    const since = async (snapshot) =>
      (await diffTrees(box.place, { base: box.base, snapshot }, snapshots.at(-1))).since;
    for (let round = 0; round < 9; round++) {
      box.write({ a: `${round}\n` });
      snapshots.push(await snapshotTree(box.place));
      if (round === 5) await since(snapshots[0]);
    }
    const folder = join(box.place.folders.state, "trees");
    const stored = (kind) => readdirSync(folder).filter((name) => name.includes(kind));
    expect([stored("snapshot").length, stored("listing").length]).toEqual([6, 8]);
    expect([await since(snapshots[0]), await since(snapshots[1])]).toEqual(["snapshot", "base"]);
    writeFileSync(join(folder, stored(`snapshot-${snapshots[0]}`)[0]), "damaged");
    expect(await since(snapshots[0])).toBe("base");
  });
});

describe("changeBase", () => {
  test("is where the branch left the nearest trunk, or the named ref", async () => {
    const box = worktree({ a: "1\n" });
    box.run("branch", "master");
    const second = box.commit();
    expect(await changeBase(box.place)).toBe(second);
    box.run("update-ref", "refs/remotes/origin/main", box.base);
    expect(await changeBase(box.place)).toBe(box.base);

    box.run("switch", "--quiet", "--create", "topic");
    writeTree(box.project, { b: "" });
    const third = box.commit();
    box.run("switch", "--quiet", "main");
    box.commit();
    box.run("switch", "--quiet", "topic");
    expect(await changeBase(box.place)).toBe(second);
    expect(await changeBase(box.place, "origin/main")).toBe(box.base);
    expect(await changeBase(box.place, "main")).toBe(second);
    expect(await changeBase(box.place, "HEAD")).toBe(third);
    box.run("switch", "--quiet", "--detach");
    expect(await changeBase(box.place)).toBe(second);
  });

  test("follows a remote's default branch of any name", async () => {
    const box = worktree({ a: "1\n" });
    box.run("branch", "--move", "topic");
    box.run("update-ref", "refs/remotes/origin/release/next", box.base);
    box.run("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release/next");
    box.commit();
    expect(await changeBase(box.place)).toBe(box.base);
  });

  test.each(["mian", "--all", ""])("refuses the ref %j", async (ref) => {
    await expect(changeBase(worktree({ a: "" }).place, ref)).rejects.toMatchObject({ code: "BASE_UNKNOWN" });
  });
});
