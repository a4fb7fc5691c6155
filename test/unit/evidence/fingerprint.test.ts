import { execFileSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  renameSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { changeBase } from "../../../src/evidence/change-base.js";
import { changesSince, diffTrees, snapshotTree } from "../../../src/evidence/changes.js";
import { filesChangedSince, treeFingerprint, watchTree } from "../../../src/evidence/fingerprint.js";
import { evidenceFolder } from "../../../src/evidence/folders.js";
import { bundled } from "../../support/bundle.js";
import { canMount, OWN_MOUNTS, unshare } from "../../support/mounts.js";
import { run } from "../../support/sandbox.js";
import { executable, link, tempTree } from "../../support/tree.js";
import { worktree } from "../../support/worktree.js";

/** The files that `act` changes, having checked that the fingerprint changes exactly when there are any. */
async function staleBy({ place }, act) {
  const before = await treeFingerprint(place, { keep: true });
  act();
  const files = await filesChangedSince(place, before);
  expect((await treeFingerprint(place)) !== before).toBe(files.length > 0);
  return files;
}

describe("the fingerprint", () => {
  test("follows every kind of edit, and no staging or commit", async () => {
    const box = worktree({ edit: "1", gone: "1", old: "1", run: "1", to: link("edit"), text: "edit", same: "1" });
    const files = await staleBy(box, () => {
      box.write({ edit: "2", gone: null, empty: "", run: executable("1"), to: link("same"), text: link("edit") });
      renameSync(box.at("old"), box.at("new"));
    });
    expect(files).toEqual(["edit", "empty", "gone", "new", "old", "run", "text", "to"]);
    expect(await staleBy(box, () => box.run("add", "--all"))).toEqual([]);
    expect(await staleBy(box, () => box.commit())).toEqual([]);
  });

  test("covers the last byte of a large file", async () => {
    const large = "x".repeat(3_000_000);
    const box = worktree({ large: `${large}1` });
    expect(await staleBy(box, () => box.write({ large: `${large}2` }))).toEqual(["large"]);
  });

  test("does not follow a link that took a tracked folder's place", async () => {
    const box = worktree({ "a/x": "1", "b/x": "1" });
    expect(await staleBy(box, () => box.write({ a: link("b") }))).toEqual(["a", "a/x"]);
    expect(await staleBy(box, () => box.commit())).toEqual([]);
  });

  test("leaves out what git ignores, unless it is tracked", async () => {
    const box = worktree({ "tracked.log": "1" });
    box.write({ ".gitignore": "*.log\n" });
    const edits = { "tracked.log": "2", "other.log": "2", "empty/": "" };
    expect(await staleBy(box, () => box.write(edits))).toEqual(["tracked.log"]);
  });

  test("is not blinded by the index's flags or the repository's settings", async () => {
    const box = worktree({ a: "1", b: "1", c: "1", d: "1\n" });
    box.run("update-index", "--assume-unchanged", "a");
    box.run("update-index", "--skip-worktree", "b");
    box.run("config", "core.fileMode", "false");
    box.run("config", "core.autocrlf", "true");
    box.run("config", "core.worktree", tempTree());
    const edits = { a: "2", b: "2", c: executable("1"), d: "1\r\n", e: "" };
    expect(await staleBy(box, () => box.write(edits))).toEqual(["a", "b", "c", "d", "e"]);
  });

  test("sees an edit of the same size with its time put back, when hashes are stored", async () => {
    const box = worktree(Object.fromEntries(Array.from({ length: 210 }, (_, at) => [`f${at}`, "0"])));
    const edit = (text) => {
      writeFileSync(box.at("f0"), text);
      utimesSync(box.at("f0"), 1e9, 1e9);
    };
    edit("1");
    await sleep(60);
    expect(await staleBy(box, () => edit("2"))).toEqual(["f0"]);
    expect(readdirSync(join(box.place.folders.state, "trees"))).toContainEqual(expect.stringContaining("hashes"));
    expect(await staleBy(box, () => edit("3"))).toEqual(["f0"]);
    expect(await changesSince(box.place, box.base)).toMatchObject([{ path: "f0", added: 1, removed: 1 }]);
  });

  test("looks inside submodules and nested repositories, by their own ignore rules", async () => {
    const box = worktree({ was: "a file" });
    box.addSubmodule("lib", { x: "1", ".gitignore": "out\n" });
    box.run("config", "submodule.lib.ignore", "all");
    box.commit();
    box.write({ was: null, "damaged/.git": "gitdir: nowhere\n" });
    for (const name of ["lib/deep", "nested", "was"]) box.repository(`project/${name}`, { x: "1" });
    const edited = ["damaged/x", "lib/deep/x", "lib/new", "lib/x", "nested/x", "was/x"];
    const edits = Object.fromEntries([...edited, "lib/out"].map((path) => [path, "2"]));
    expect(await staleBy(box, () => box.write(edits))).toEqual(edited);
    expect(await staleBy(box, () => ["lib", "nested", ""].map((name) => box.commit(box.at(name))))).toEqual([]);
  });

  test("sees files in a submodule that is not checked out, which git does not", async () => {
    const box = worktree({ a: "" });
    box.addSubmodule("lib", { x: "1" });
    box.commit();
    box.run("submodule", "deinit", "--quiet", "lib");
    expect(await staleBy(box, () => box.write({ "lib/in/x": "2" }))).toEqual(["lib/in/x"]);
    expect(await changesSince(box.place, await changeBase(box.place))).toContainEqual(
      expect.objectContaining({ path: "lib/in/x", added: 1 }),
    );
  });

  test("of a sparse checkout is that of the files on disk", async () => {
    const box = worktree({ "in/a": "1", "out/b": "1" });
    expect(await staleBy(box, () => box.run("sparse-checkout", "set", "--sparse-index", "in"))).toEqual(["out/b"]);
    expect(await staleBy(box, () => box.write({ "out/b": "2", "out/c": "" }))).toEqual(["out/b", "out/c"]);
  });

  test("holds through a conflict and its resolution", async () => {
    const box = worktree({ a: "1\n" });
    box.write({ a: "2\n" });
    box.run("stash", "--quiet");
    box.write({ a: "3\n" });
    const base = box.commit();
    expect(() => box.run("stash", "pop")).toThrow();
    expect(await changesSince(box.place, base)).toMatchObject([{ path: "a", added: 4, removed: 0 }]);
    expect(await staleBy(box, () => box.run("add", "a"))).toEqual([]);
  });

  test.runIf(process.platform === "linux")("tells odd names apart, and does not wait on a pipe", async () => {
    const box = worktree({ pipe: "1" });
    const names = [" lead", "-rf", ":(top)*", "__proto__", "a\nb", "a\tb", 'q"\\', "trail ", "e\u0301", "é", "😀"];
    const notUtf8 = (byte) => Buffer.concat([Buffer.from(box.at("x")), Buffer.from([byte])]);
    const files = await staleBy(box, () => {
      box.write({ ...Object.fromEntries(names.map((name) => [name, name])), pipe: null });
      writeFileSync(notUtf8(0xfe), "bytes");
      execFileSync("mkfifo", [box.at("pipe")]);
    });
    const expected = [...names, "pipe", "x\ufffd"].sort();
    expect(files.sort()).toEqual(expected);
    expect((await changesSince(box.place, box.base)).map(({ path }) => path).sort()).toEqual(expected);
    expect(await staleBy(box, () => renameSync(notUtf8(0xfe), notUtf8(0xff)))).toHaveLength(2);
  });

  test("is the same from a subfolder, a git hook and a linked worktree, which has state of its own", async () => {
    const box = worktree({ a: "1", "app/kitbag.json": "{}" });
    const linked = join(box.root, "linked");
    box.run("worktree", "add", "--quiet", linked);
    const fingerprint = await treeFingerprint(box.place);
    const inHook = box.placeAt(linked, { GIT_DIR: box.at(".git"), GIT_INDEX_FILE: "missing" });
    const places = [box.placeAt(box.at("app")), box.placeAt(linked), inHook];
    for (const place of places) expect(await treeFingerprint(place)).toBe(fingerprint);
    const isShared = places.map((place) => evidenceFolder(place, "x") === evidenceFolder(box.place, "x"));
    expect(isShared).toEqual([true, false, false]);
    writeFileSync(join(linked, "a"), "2");
    expect(await treeFingerprint(box.place)).toBe(fingerprint);
    expect(await changesSince(inHook, box.base)).toMatchObject([{ path: "a" }]);
  });

  test("outside git covers all but tools' folders, up to a limit, and has no change", async () => {
    const folder = tempTree({ "é/a": "1", ".env": "1", ".next/a": "1", "é/node_modules/a": "1" });
    const place = worktree().placeAt(folder);
    const fingerprint = await treeFingerprint(place, { keep: true });
    for (const path of ["é/a", ".env", ".next/a", "é/node_modules/a"]) writeFileSync(join(folder, path), "2");
    expect(await filesChangedSince(place, fingerprint)).toEqual([".env", "é/a"]);

    const refusal = { code: "NOT_A_REPOSITORY", hint: expect.stringContaining("git init") };
    await expect(changeBase(place)).rejects.toMatchObject(refusal);
    truncateSync(join(folder, ".env"), 2 ** 30 + 1);
    await expect(treeFingerprint(place)).rejects.toMatchObject(refusal);
  });

  test("that was not kept names no files", async () => {
    const { place } = worktree();
    expect(await filesChangedSince(place, await treeFingerprint(place))).toBeUndefined();
  });
});

test("a watch tells files that changed from those that were put back", async () => {
  const box = worktree({ edit: "1", back: "1", moved: "1", still: "1", ".gitignore": "out\n" });
  const { atime, mtime } = lstatSync(box.at("back"));
  const watch = await watchTree(box.place);
  box.write({ out: "built" });
  box.commit();
  expect(await watch.touched()).toEqual({ changed: [], restored: [] });

  for (const text of ["2", "1"]) writeFileSync(box.at("back"), text);
  utimesSync(box.at("back"), atime, mtime);
  renameSync(box.at("moved"), box.at("away"));
  renameSync(box.at("away"), box.at("moved"));
  box.write({ edit: "2" });
  expect(await watch.touched()).toEqual({ changed: ["edit"], restored: ["back", "moved"] });
  expect(await watch.touched()).toEqual({ changed: ["edit"], restored: [] });
});

test("nothing is written in the repository, and none of its programs runs", async () => {
  const box = worktree({ ".gitattributes": "* filter=own diff=own\n", "in/old": "1\n", "out/b": "", a: "1\n" });
  const marker = join(box.root, "ran");
  box.run("config", "filter.own.clean", "sed s/same/cleaned/");
  box.write({ filtered: "same\n" });
  box.addSubmodule("lib", { x: "1\n", ".gitattributes": "* filter=own diff=own\n" });
  await sleep(20);
  const base = box.commit();
  box.write({ a: "2\n", "in/old": null, "in/moved": "1\n", "lib/x": "2\n" });
  box.write({ ".git/hooks/post-index-change": executable(`#!/bin/sh\ntouch ${marker}\n`) });
  const keys = ["core.fsmonitor", "filter.own.clean", "filter.own.process", "diff.own.textconv", "diff.external"];
  for (const scope of [["config"], ["-C", "lib", "config"], ["config", "--global"]])
    for (const key of keys) box.run(...scope, key, box.at(".git/hooks/post-index-change"));
  const times = () =>
    readdirSync(box.project, { recursive: true }).map((name) => [name, lstatSync(box.at(name)).ctimeMs]);
  const before = times();

  await (await watchTree(box.place)).touched();
  expect(await changeBase(box.place)).toBe(base);
  const { changes } = await diffTrees(box.place, { base }, await snapshotTree(box.place));
  expect(changes.map(({ path }) => path)).toEqual(["a", "in/moved", "lib/x"]);
  expect(times()).toEqual(before);
  expect(existsSync(marker)).toBe(false);
  spawnSync("git", ["status"], box.options);
  expect(existsSync(marker)).toBe(true);
});

const SNAPSHOT = `
  import { openWorkspace } from "./src/config/workspace.ts";
  import { diffTrees, snapshotTree } from "./src/evidence/changes.ts";
  const place = openWorkspace();
  snapshotTree(place)
    .then(async (to) => console.log(to, (await diffTrees(place, { base: "HEAD" }, to)).changes[0].path))
    .catch((error) => console.log(error.code));`;

test.runIf(canMount)("with a read-only home and .git it works, and is seen from outside", async () => {
  const box = worktree({ a: "1\n" });
  box.write({ a: "2\n" });
  const env = { ...box.env, TMPDIR: tempTree(), PATH: `${box.bin}:/usr/bin:/bin` };
  const script = 'mount --bind -o ro "$HOME" "$HOME" && mount --bind -o ro .git .git && exec "$@"';
  const program = [process.execPath, bundled(SNAPSHOT)];
  const { stdout } = await run(unshare, [...OWN_MOUNTS, "sh", "-c", script, "sh", ...program], {
    cwd: box.project,
    env,
  });
  const [outside, snapshot] = [box.placeAt(box.project, env), await treeFingerprint(box.place)];
  expect(stdout).toBe(`${snapshot} a\n`);
  box.write({ b: "" });
  const diff = await diffTrees(outside, { base: box.base, snapshot }, await snapshotTree(outside));
  expect(diff).toMatchObject({ since: "snapshot", changes: [{ path: "b" }] });

  // In a user namespace with no mapping, not even root may read it.
  chmodSync(box.at("b"), 0);
  expect((await run(unshare, ["-U", ...program], { cwd: box.project, env })).stdout).toBe("FILE_UNREADABLE\n");
});
