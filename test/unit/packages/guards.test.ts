import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { prepare } from "../../../src/prepare/prepare.js";
import { codes, plainSettings } from "../../support/sandbox.js";
import { executable, link, readTree, skill, writeTree } from "../../support/tree.js";
import { packageBox, skills } from "./support.js";

const claude = { hosts: ["claude"] };

test.each([
  ["--upload-pack=x", {}, "SOURCE_INVALID"],
  ["../kit", { ref: "--upload-pack=x" }, "REF_INVALID"],
  ["../kit", { name: "../outside", global: true }, "NAME_INVALID"],
])("typing %s with %j is refused before git starts", async (source, options, code) => {
  const box = packageBox();
  await expect(box.add(source, { ...options, env: { ...box.env, PATH: "" } })).rejects.toMatchObject({ code });
});

test.each([
  { kit: { url: "--upload-pack=x" } },
  { kit: { url: "ext::x" } },
  { kit: { url: "../kit", ref: "--upload-pack=x" } },
  { kit: { url: "../kit", path: "../.." } },
  { "../kit": { url: "../kit" } },
])("the packages %j in kitbag.json are refused", async (packages) => {
  const box = packageBox({ project: { "kitbag.json": JSON.stringify({ packages }) } });
  await expect(prepare({ ...box.options, ...claude, trust: true })).rejects.toMatchObject({ code: "SETTINGS_INVALID" });
});

test.each(["..", "../packages", ".incoming"])("remove %s deletes nothing", async (name) => {
  const box = packageBox();
  writeTree(box.store, { ".incoming/x": "" });
  await expect(box.remove(name, { global: true, force: true })).rejects.toMatchObject({ code: "PACKAGE_NOT_FOUND" });
  expect(readTree(box.store)).toEqual({ ".incoming/x": "" });
});

describe("nothing from a package runs", () => {
  /** Each of its scripts leaves a file when it runs, and the user's git settings would run them. */
  function noisyPackage(box) {
    const trace = join(box.root, "ran");
    const script = executable(`#!/bin/sh\ntouch ${trace}\n`);
    const hooks = ["post-checkout", "post-merge", "reference-transaction", "post-index-change"];
    const kit = box.repository("kit", {
      ...skills("a"),
      ...Object.fromEntries(hooks.map((name) => [`hooks/${name}`, script])),
      "filter.sh": script,
    });
    const arm = () => {
      box.configureGit("core.hooksPath", "hooks");
      box.configureGit("core.fsmonitor", "./filter.sh");
      for (const step of ["smudge", "clean"]) box.configureGit(`filter.mine.${step}`, "./filter.sh; cat");
      box.configureGit("filter.mine.required", "true");
    };
    return { kit, arm, ran: () => existsSync(trace) };
  }
  const filtered = { ".gitattributes": "*.md filter=mine\n", ...skills("b") };

  test("the set-up of these tests does run under plain git", () => {
    const box = packageBox();
    const { kit, arm, ran } = noisyPackage(box);
    kit.commit(filtered);
    arm();
    box.cloneByHand(kit.url, "kit");
    expect(ran()).toBe(true);
  });

  test("in add, update or remove, even of a clone made by hand", async () => {
    const box = packageBox();
    const { kit, arm, ran } = noisyPackage(box);
    box.cloneByHand(kit.url, "hand");
    kit.commit(filtered);
    const next = kit.commit(skills("c"));
    box.git(kit.path, "update-ref", "refs/heads/main", "HEAD~");
    arm();
    await box.add(kit.url, claude);
    await box.add(kit.url, { global: true, name: "added" });
    writeTree(kit.path, { ".git/refs/heads/main": `${next}\n` });
    expect((await box.update()).packages.map(({ status }) => status)).toEqual(["updated", "updated", "updated"]);
    utimesSync(join(box.store, "hand/skills/b/SKILL.md"), 1, 1);
    for (const name of ["kit", "hand", "added"]) await box.remove(name);
    expect(ran()).toBe(false);
  });

  test("nor any command in a local source's own settings", async () => {
    const box = packageBox();
    const { kit, ran } = noisyPackage(box);
    kit.commit(filtered);
    for (const key of [
      "core.fsmonitor",
      "filter.mine.clean",
      "uploadpack.packObjectsHook",
      "core.alternateRefsCommand",
    ]) {
      box.git(kit.path, "config", key, join(kit.path, "filter.sh"));
    }
    writeTree(kit.path, { "skills/b/SKILL.md": skill("B") });
    expect(codes((await box.add(kit.path, claude)).diagnostics)).toEqual(["UNCOMMITTED_SKIPPED"]);
    expect(ran()).toBe(false);
  });

  test("submodules are named, and not fetched", async () => {
    const box = packageBox();
    const kit = box.repository("kit", skills("a"));
    box.git(kit.path, "submodule", "add", box.repository("inner", skills("b")).url, "inner");
    kit.commit({});
    box.configureGit("submodule.recurse", "true");
    expect(codes((await box.add(kit.url, claude)).diagnostics)).toEqual(["SUBMODULES_SKIPPED"]);
    expect(box.delivered()).toEqual(["a"]);
  });
});

test("links that leave a package are named, and not followed", async () => {
  const box = packageBox({ home: { "private/b/SKILL.md": skill("b"), "private/note.txt": "Private" } });
  const kit = box.repository("kit", {
    ...skills("a"),
    "skills/a/note.txt": link(join(box.home, "private/note.txt")),
    "skills/b": link(join(box.home, "private/b")),
  });
  expect(codes((await box.add(kit.url, claude)).diagnostics)).toEqual(["LINK_OUTSIDE", "LINK_OUTSIDE"]);
  expect([box.delivered(), box.copyOf("a")]).toEqual([["a"], { "SKILL.md": skill("a") }]);
});

test("run from a git hook, it leaves the hook's repository alone", async () => {
  const box = packageBox();
  const kit = box.repository("kit", skills("a"));
  const mine = box.repository("mine", { "a.txt": "A" });
  const gitFolder = join(mine.path, ".git");
  const env = {
    ...box.env,
    GIT_DIR: gitFolder,
    GIT_WORK_TREE: mine.path,
    GIT_INDEX_FILE: join(gitFolder, "index"),
    GIT_QUARANTINE_PATH: gitFolder,
  };
  const before = [readTree(mine.path), readTree(gitFolder)];
  await box.add(kit.url, { env, global: true });
  const to = kit.commit(skills("b"));
  expect((await box.update({ env })).packages).toMatchObject([{ status: "updated", to }]);
  expect([readTree(mine.path), readTree(gitFolder)]).toEqual(before);
});

test.each([
  { ".gitconfig": "[core]\nautocrlf = true\n" },
  { ".gitconfig": "[core]\neol = crlf\n" },
  { ".config/git/attributes": "* text eol=crlf\n" },
])("the user's %j changes neither the bytes nor the lock", async (home) => {
  const [plain, box] = [packageBox(), packageBox({ home })];
  const { url } = plain.repository("kit", {
    ...skills("a"),
    "skills/a/b.txt": "B\n",
    ".gitattributes": "*.txt text\n",
  });
  for (const each of [plain, box]) await each.add(url, claude);
  expect(readTree(box.project)).toEqual(readTree(plain.project));
});

describe("credentials", () => {
  const PASSWORD = "open=sesame";
  const mentionsPassword = (value) => JSON.stringify(value).includes("sesame");
  const filesWithPassword = (root) =>
    readdirSync(root, { recursive: true }).filter(
      (path) => statSync(join(root, path)).isFile() && readFileSync(join(root, path)).includes("sesame"),
    );

  /** A static server, which also cannot send a shallow history. */
  async function privateRepository() {
    const box = packageBox({ env: { GIT_ALLOW_PROTOCOL: "http:file" } });
    const kit = box.repository("kit", skills("a"));
    box.git(kit.path, "update-server-info");
    const server = createServer(({ url, headers }, response) => {
      const file = join(kit.path, ".git", url.replace(/^\/kit|\?.*/g, ""));
      if (headers.authorization !== `Basic ${btoa(`me:${PASSWORD}`)}`)
        response.writeHead(401, { "www-authenticate": "Basic" }).end();
      else if (existsSync(file)) response.end(readFileSync(file));
      else response.writeHead(404).end();
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => server.close());
    const url = `http://127.0.0.1:${server.address().port}/kit`;
    return { box, url, withPassword: (password) => url.replace("//", `//me:${password}@`) };
  }

  test.each([false, true])(
    "typed in a URL reach no file, even for a moment, and no output (global: %s)",
    async (global) => {
      const { box, url, withPassword } = await privateRepository();
      box.withoutOwnParts();
      const [progress, during] = [[], []];
      const result = await box.add(withPassword(PASSWORD), {
        ...claude,
        global,
        onProgress: (message) => progress.push(message),
        confirm: async () => during.push(filesWithPassword(box.home)) > 0,
      });
      expect(codes(result.diagnostics)).toEqual(["CREDENTIALS_NOT_SAVED"]);
      expect(await box.packages()).toMatchObject([{ url, skills: ["a"] }]);
      expect([...during, filesWithPassword(box.home), filesWithPassword(box.project)]).toEqual([[], [], []]);
      expect(mentionsPassword([result, progress])).toBe(false);
    },
  );

  test("that are wrong are not repeated in the error", async () => {
    const { box, withPassword } = await privateRepository();
    const { code, message } = await box.add(withPassword("not-sesame")).catch((error) => error);
    expect([code, mentionsPassword(message)]).toEqual(["FETCH_FAILED", false]);
  });

  test("written into kitbag.json work, and spread no further", async () => {
    const { box, withPassword } = await privateRepository();
    writeTree(box.project, {
      "kitbag.json": plainSettings({ ...claude, packages: { kit: { url: withPassword(PASSWORD) } } }),
    });
    const asked = [];
    const confirmTrust = async (_, requests) => asked.push(requests) > 0;
    const results = [await prepare({ ...box.options, confirmTrust }), await box.update(), await box.packages()];
    expect([box.delivered(), results[1].packages[0].status]).toEqual([["a"], "current"]);
    expect([filesWithPassword(box.home), filesWithPassword(box.project)]).toEqual([[], ["kitbag.json"]]);
    expect(mentionsPassword([asked, results])).toBe(false);
  });

  test("come from the user's own helper", async () => {
    const { box, url } = await privateRepository();
    await expect(box.add(url)).rejects.toMatchObject({ code: "FETCH_FAILED" });
    box.configureGit("credential.helper", `!f() { echo username=me; echo password=${PASSWORD}; }; f`);
    expect((await box.add(url, claude)).diagnostics).toEqual([]);
  });
});

test("Git LFS is named, also by a .gitattributes that is not UTF-8", async () => {
  const box = packageBox();
  const attributes = Buffer.from("# Für Bilder\n*.png filter=lfs\n", "latin1");
  const { url } = box.repository("kit", { ...skills("a"), ".gitattributes": attributes });
  const { diagnostics } = await box.add(url, { hosts: ["claude"] });
  expect([box.delivered(), diagnostics.map(({ code }) => code)]).toEqual([["a"], ["LFS_SKIPPED"]]);
});
