import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findOnPath } from "../../src/base/environment.js";
import { withChecks } from "../support/checks.js";
import { canMount, withReadOnlyHome } from "../support/mounts.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { expectEnded, FAMILY, pidsIn } from "../support/scripts.js";
import { executable, link, readTree, tempTree, writeTree } from "../support/tree.js";

test("a plain npm project is trusted in one step, fails, is mended and passes", async () => {
  const scripts = { test: "node check.js" };
  const project = {
    "package.json": JSON.stringify({ scripts }),
    "check.js": "console.error('2 + 2 is not 5'); process.exit(1)",
  };
  const box = sandbox({ project, env: { npm_config_update_notifier: "false" } });
  writeTree(box.bin, { npm: link(findOnPath("npm", process.env)) });

  expect(await box.kitbag("verify", "--yes")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/kitbag trust/),
  });
  expect((await box.kitbag("trust", "--yes")).stdout).toMatch(/new +check +discovered +.*npm run test/);
  expect(await box.kitbag("verify")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Output of test:\n.* {2}2 \+ 2 is not 5\n.*\ntest +failed/s),
    stderr: expect.stringMatching(/^\[1\/1\] test: CI=true npm run test\n.*error: 1 check failed/s),
  });
  writeTree(box.project, { "check.js": "" });
  expect(await box.kitbag("verify", "--fresh")).toMatchObject({
    status: 1,
    stderr: "error: The tree has changed since the checks failed: check.js\n  Run `kitbag verify`.\n",
  });
  expect(await box.json("verify")).toMatchObject({ status: "passed", checks: [{ id: "test" }], diagnostics: [] });
  expect(await box.kitbag("verify", "--fresh")).toMatchObject({ status: 0, stderr: "" });
  expect((await box.kitbag("verify", "--fresh", "--changed")).status).toBe(2);
});

test("--changed sees what the active workflow has committed on the trunk", async () => {
  const box = withChecks({ web: { command: "true", paths: ["web"] }, api: { command: "true", paths: ["api"] } });
  const commit = () => [box.git(box.project, "add", "--all"), box.git(box.project, "commit", "-qm", "Change")];
  const omitted = async () => (await box.json("verify", "--changed", "--trust")).omitted;
  commit();
  await box.kitbag("workflow", "start", "bugfix", "Mend the total");
  box.write({ "api/a": "" });
  commit();
  box.write({ "web/a": "" });
  expect(await omitted()).toEqual([]);
  await box.kitbag("workflow", "close");
  expect(await omitted()).toEqual(["api"]);
});

test("Ctrl-C ends the check's processes, and then kitbag", async () => {
  const box = withChecks({ slow: `cd ..; ${FAMILY}` });
  const children = [];
  const ending = box.kitbag("verify", { env: { KITBAG_TRUST: "1" }, started: (child) => children.push(child) });
  const pids = await pidsIn(box);
  children[0].kill("SIGINT");
  expect(await ending).toMatchObject({ signal: "SIGINT", stdout: expect.stringMatching(/slow +interrupted/) });
  await expectEnded(pids);
});

test("a check cannot start the checks", async () => {
  const box = withChecks({ loop: `echo ran >> ../log; node '${CLI}' verify --trust` });
  const { status, stdout } = await box.kitbag("verify", "--trust");
  expect([status, box.file("log")]).toEqual([1, "ran\n"]);
  expect(stdout).toContain("A check cannot run `kitbag verify`");
});

test.runIf(canMount)("with a read-only home a heavy check runs, and both sides see the newest evidence", async () => {
  const build = executable('#!/bin/sh\necho "$KITBAG_PERMIT" > ../permit; test ! -f ../fail');
  const box = withChecks({ build: "./build.sh" }, { "build.sh": build });
  const env = { ...box.env, TMPDIR: tempTree(), PATH: `${box.bin}:/usr/bin:/bin` };
  const inside = async (...args) => (await withReadOnlyHome({ cwd: box.project, env }, CLI, "verify", ...args)).status;
  const outside = async (...args) => (await box.kitbag("verify", ...args, { env })).status;
  await box.kitbag("trust", "--yes");
  const home = readTree(box.home);

  expect([await inside(), await outside("--fresh"), readTree(box.home)]).toEqual([0, 0, home]);
  expect([box.file("permit"), readdirSync(env.TMPDIR).length]).toEqual([expect.stringMatching(/^\w{24}\n$/), 1]);
  writeTree(box.root, { fail: "" });
  expect([await outside(), await inside("--fresh")]).toEqual([1, 1]);
  rmSync(join(box.root, "fail"));
  expect([await inside(), await inside("--fresh")]).toEqual([0, 0]);
});
