import { join } from "node:path";
import { expect, test } from "vitest";
import { codes, sandbox } from "../support/sandbox.js";
import { executable, readTree, skill, writeTree } from "../support/tree.js";

test("init finds hosts by program or settings folder, runs none, and writes at the project's root", async () => {
  const box = sandbox({ home: { ".codex/": "" }, project: { "src/": "" } });
  writeTree(box.bin, { claude: executable(`#!/bin/sh\ntouch ${box.project}/ran\n`) });
  expect(await box.json("init", "--no-prepare", { cwd: join(box.project, "src") })).toEqual({
    status: 0,
    path: join(box.project, "kitbag.json"),
    hosts: ["claude", "codex"],
    trusted: true,
    diagnostics: [],
  });
  expect(readTree(box.project)).toEqual({
    "kitbag.json": '{\n  "version": 1,\n  "hosts": ["claude", "codex"]\n}\n',
    "src/": "",
  });
});

test("the operator's own choice of hosts comes before what is installed", async () => {
  const box = sandbox({ home: { ".claude/": "", ".config/kitbag/config.json": '{ "hosts": ["codex"] }' } });
  expect(await box.json("init")).toMatchObject({ status: 0, hosts: ["codex"] });
});

test("with no host installed it says how to name one", async () => {
  expect(await sandbox().kitbag("init")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("kitbag init --host"),
  });
});

test("a project's choice and comments stay; --host adds to it", async () => {
  const project = { "kitbag.json": '{\n  // Ours\n  "hosts": ["codex"]\n}\n' };
  const box = sandbox({ home: { ".claude/": "" }, project });
  await box.kitbag("init", "--no-prepare");
  expect(readTree(box.project)).toEqual(project);
  await box.kitbag("init", "--host", "claude", "--no-prepare");
  expect(readTree(box.project)).toEqual({ "kitbag.json": '{\n  // Ours\n  "hosts": ["codex", "claude"]\n}\n' });
});

test("a repository with skills of its own does not become trusted", async () => {
  const box = sandbox({ project: { ".claude/skills/a/SKILL.md": skill("a") } });
  const { trusted, diagnostics } = await box.json("init", "--host", "claude", "--no-prepare");
  expect([trusted, codes(diagnostics)]).toEqual([false, ["REPOSITORY_UNTRUSTED"]]);
});

test("init leads the hosts to the library, and delivers nothing of the repository's", async () => {
  const own = { ".kitbag/skills/a/SKILL.md": skill("a") };
  const box = sandbox({ project: own });
  expect(await box.json("init", "--host", "claude", "--yes")).toMatchObject({
    status: 0,
    trusted: false,
    delivery: { hosts: [{ gateway: true, skills: [], hooks: [{ id: "kitbag" }], allowRules: { length: 3 } }] },
  });
  await box.kitbag("prepare", "--trust");
  expect(await box.json("init")).toMatchObject({ status: 0, delivery: { changes: [] } });
  await box.kitbag("clean");
  expect(readTree(box.project)).toEqual({ ...own, "kitbag.json": expect.any(String) });
});

test("an unknown host or the home folder is refused, and nothing is written", async () => {
  const box = sandbox();
  expect(await box.json("init", "--host", "clade")).toMatchObject({
    diagnostics: [{ severity: "error", hint: expect.stringContaining("claude") }],
  });
  expect(await box.json("init", { cwd: box.home })).toMatchObject({
    status: 1,
    diagnostics: [{ code: "HOME_IS_NO_PROJECT" }],
  });
  expect([readTree(box.project), readTree(box.home)]).toEqual([{}, {}]);
});
