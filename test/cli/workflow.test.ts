import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidenceFolder } from "../../src/evidence/folders.js";
import { listWorkflows } from "../../src/index.js";
import { readEvents } from "../../src/stats/log.js";
import { stride } from "../support/depth.js";
import { canMount, withReadOnlyHome } from "../support/mounts.js";
import { CLI } from "../support/sandbox.js";
import { tempTree, writeTree } from "../support/tree.js";
import { workflowProject } from "../support/workflow.js";

const FIX = "Fix the total of an empty cart";

test("start explains its steps, and a refusal gives its reason, the next command and exit 1", async () => {
  const box = workflowProject();
  const workflow = (...args) => box.kitbag("workflow", ...args);
  expect(await workflow("status")).toMatchObject({
    status: 0,
    stdout: 'No workflow is active in this worktree.\nNext: kitbag workflow start "<task>"\n',
  });
  for (const words of [["bugfix"], ["fix", "it"], ["fix", "the", "total"]])
    expect(await workflow("start", ...words)).toMatchObject({ status: 2, stderr: expect.stringMatching(/quote/) });

  const { stdout } = await workflow("start", FIX);
  expect(stdout).toMatch(/^kind +bugfix +the task says "fix"$/m);
  expect(stdout).toMatch(/^review +left out +\(applies from medium risk\)$/m);
  expect(stdout).toMatch(/^Next: kitbag workflow advance --from debug\n$/m);
  box.write({ "cart.txt": "2\n" });
  await box.advanceTo("test");
  expect((await box.kitbag("verify", "--trust")).stdout).toMatch(/\nNext: kitbag workflow advance --from test\n$/);
  await box.advanceTo("deploy");
  box.write({ "cart.txt": "3\n" });
  expect(await workflow("advance")).toMatchObject({
    status: 1,
    stdout: "Held at deploy.\nNext: kitbag verify\n",
    stderr: "error: test: The tree has changed since the checks passed: cart.txt\n  Run `kitbag verify`.\n",
  });
  const inOneStream = ["-c", '"$@" workflow advance 2>&1', "sh", process.execPath, CLI];
  expect(spawnSync("/bin/sh", inOneStream, { ...box.options, encoding: "utf8" }).stdout).toMatch(
    /^Held at deploy\.\nerror: .*\nNext: kitbag verify\n$/s,
  );
  expect((await workflow("status")).stdout).toMatch(/^test +reopened +checks$/m);
  expect((await workflow("list")).stdout).toMatch(/^[0-9a-f]{8} +active +bugfix +deploy .*empty cart$/m);
});

test("of guarded advances at the same time one moves, and starts at the same time are all kept", async () => {
  const box = workflowProject();
  box.write({ "cart.txt": "2\n" });
  await box.start(FIX);
  const together = (...args) => Promise.all([1, 2, 3].map(() => box.kitbag("workflow", ...args)));
  const advances = await together("advance", "--from", "debug");
  expect(advances.map(({ status, stdout }) => [status, stdout.startsWith("Passed")]).sort()).toEqual([
    [0, false],
    [0, false],
    [0, true],
  ]);
  expect((await box.status()).workflow.step).toBe("implement");
  expect(readEvents(box.place).records).toHaveLength(2);

  const parked = (await together("start", FIX)).map(({ stdout }) => /Parked workflow (\w+)/.exec(stdout)[1]);
  expect(new Set(parked).size).toBe(3);
  const { workflows } = await listWorkflows(box.options);
  expect(workflows.map(({ state }) => state).sort()).toEqual(["active", "parked", "parked", "parked"]);
});

// Really kills the process just before its nth change to the workflows' folder, while it holds the lock.
const KILLER = `const fs = require("fs");
let left = Number(process.env.KILL_AT);
for (const name of ["openSync", "writeFileSync", "renameSync"]) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    const isState = typeof target === "number" ? name === "writeFileSync" : /workflows.[^/]*json.*tmp$/.test(target);
    if (isState && --left === 0) process.kill(process.pid, "SIGKILL");
    return real(target, ...rest);
  };
}`;

test("a start or an advance that is killed at any write leaves the old state or the new, and no lock", async () => {
  const box = workflowProject();
  writeTree(box.root, { "killer.cjs": KILLER });
  const killedAt = async (at, ...args) => {
    const env = { NODE_OPTIONS: `--require ${join(box.root, "killer.cjs")}`, KILL_AT: String(at) };
    return (await box.kitbag("workflow", ...args, { env })).signal === "SIGKILL";
  };
  const { id } = (await box.start(FIX)).workflow;
  const folder = evidenceFolder(box.place, "workflows");

  let at = 1;
  for (; await killedAt(at, "advance"); at++)
    expect((await box.status()).workflow).toMatchObject({ id, step: "debug" });
  expect([at, (await box.status()).workflow.step]).toEqual([4, "implement"]);
  expect(readdirSync(folder).sort()).toEqual([`${id}.json`, "active.json", "locks"].sort());

  for (at = 2; await killedAt(at, "start", "Fix the tax"); at += stride(3)) {
    expect((await box.status()).workflow).toMatchObject({ id, state: "active" });
    expect((await listWorkflows(box.options)).diagnostics).toEqual([]);
  }
  expect(at).toBeGreaterThan(6);
  expect((await box.status()).workflow.task).toBe("Fix the tax");
});

test.runIf(canMount)("with a read-only home the gates can be passed, and both sides see the newest state", async () => {
  const box = workflowProject();
  const env = { ...box.env, TMPDIR: tempTree() };
  const inside = async (...args) =>
    JSON.parse((await withReadOnlyHome({ cwd: box.project, env }, CLI, ...args, "--json", "--trust")).stdout);

  await box.start(FIX, { env });
  box.write({ "cart.txt": "2\n" });
  expect(await inside("workflow", "advance")).toMatchObject({ workflow: { step: "implement" }, diagnostics: [] });
  expect((await box.advance({ env })).workflow.step).toBe("test");
  await inside("verify");
  expect(await inside("workflow", "advance")).toMatchObject({ workflow: { step: "verify" }, diagnostics: [] });
  expect((await box.status({ env })).workflow.step).toBe("verify");
  // What the sandbox wrote lies in its temporary folder alone.
  rmSync(env.TMPDIR, { recursive: true });
  expect((await box.status({ env })).workflow.step).toBe("test");
});
