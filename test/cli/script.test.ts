import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { findOnPath } from "../../src/base/environment.js";
import { fakeHost, hang } from "../support/agent.js";
import { CLI, run } from "../support/sandbox.js";
import { EXAMPLE, expectEnded, FAMILY, pidsIn, withScript } from "../support/scripts.js";
import { readTree, writeTree } from "../support/tree.js";

/** Starts the script, and gives the process with the promise of its ending. */
function start(box, ...args) {
  const children = [];
  const ending = box.kitbag("script", "kit", "go", ...args, { started: (child) => children.push(child) });
  return { child: children[0], ending };
}

test("stdout has the last result alone, and arguments after -- are the script's", async () => {
  const box = withScript(`- run: echo aside; echo noise >&2\n- run: printf '%s,' "$@"`);
  const { status, stdout, stderr } = await box.kitbag("script", "kit", "go", "a", "--", "--json", "--", "");
  expect({ status, stdout }).toEqual({ status: 0, stdout: "a,--json,--,," });
  expect(stderr).toMatch(/^\[1\/2\] run: echo aside.*\n(aside\nnoise|noise\naside)\n\[2\/2\] /);
  expect((await box.kitbag("list")).stdout).toMatch(/^kit +operator \(1 script\)/m);
});

test("a dry run shows the steps and the limits, even with no host, and syntax errors name their lines", async () => {
  const box = withScript(EXAMPLE);
  const { status, stdout, stderr } = await box.kitbag("script", "kit", "go", "--dry-run");
  expect([status, box.file("SUMMARY.md")]).toEqual([0, undefined]);
  expect(stdout).toMatch(/as notes \(line 2, read-only\)\n +Summarise \{file\}.*at most 200 agents, 4 at a time/s);
  expect(stderr).toMatch(/warning: .*needs a model/);
  box.write("- run: touch ran\n- rum: ls\n- run: if true");
  const broken = await box.kitbag("script", "kit", "go");
  expect([broken.status, box.file("ran")]).toEqual([1, undefined]);
  expect(broken.stderr).toMatch(/go.md:2: .*Did you mean .?run.*go.md:3: The shell cannot read/s);
});

test("Ctrl-C ends every agent, and the elements that were done stay done", async () => {
  const box = withScript("- each a in args: {a}");
  let hangs = true;
  const { calls } = await fakeHost(box, ({ prompt }) => (hangs && prompt !== "a" ? hang() : prompt.toUpperCase()));
  const { child, ending } = start(box, "a", "b", "c", "d", "--concurrency", "2");
  await expect.poll(() => calls.length, { timeout: 60_000 }).toBe(3);
  child.kill("SIGINT");
  expect(await ending).toMatchObject({ status: 130, stdout: "", stderr: expect.stringContaining("--resume") });
  await expectEnded(calls.map(({ pid }) => pid));

  hangs = false;
  const { output, steps } = await box.json("script", "kit", "go", "a", "b", "c", "d", "--resume");
  expect([JSON.parse(output), steps[0].elements.reused, calls.length]).toEqual([["A", "B", "C", "D"], 1, 6]);
});

test("after kill -9, the running command ends and the run resumes", async () => {
  const box = withScript(
    "- run: echo ran >> log\n- run: test -f pids || { node -e 'setInterval(Date, 1e3)' & echo $$,$! > pids; wait; }",
  );
  const { child, ending } = start(box);
  const pids = await pidsIn(box);
  child.kill("SIGKILL");
  await ending;
  await expectEnded(pids);
  expect([(await box.json("script", "kit", "go", "--resume")).status, box.file("log")]).toEqual(["done", "ran\n"]);
});

test("after kill -9, a running agent ends", async () => {
  const box = withScript("- agent: Wait");
  const { calls } = await fakeHost(box, hang);
  const { child, ending } = start(box);
  await expect.poll(() => calls.length, { timeout: 60_000 }).toBe(1);
  child.kill("SIGKILL");
  await ending;
  await expectEnded([calls[0].pid]);
});

// Modes do not bind root, except in a user namespace that maps nobody.
const unshare = findOnPath("unshare", process.env);
const asUser =
  process.getuid() !== 0 ? [] : unshare && spawnSync(unshare, ["-U", "true"]).status === 0 && [unshare, "-U"];

test.runIf(asUser)("with a read-only home, a run is saved elsewhere and resumes", async () => {
  const box = withScript("- run: echo ran >> log\n- run: test -f mended");
  writeTree(box.root, { "tmp/": "" });
  const home = readTree(box.home);
  chmodSync(box.home, 0o555);
  onTestFinished(() => chmodSync(box.home, 0o755));
  const [program, ...args] = [...asUser, process.execPath, CLI, "script", "kit", "go"];
  const options = { cwd: box.project, env: { ...box.env, TMPDIR: join(box.root, "tmp") } };
  expect((await run(program, args, options)).stderr).toContain("go.md:2: The command exited with 1");
  writeTree(box.project, { mended: "" });
  expect(await run(program, [...args, "--resume"], options)).toMatchObject({ status: 0 });
  expect([box.file("log"), readTree(box.home)]).toEqual(["ran\n", home]);
});

test("a script cannot start itself", async () => {
  const box = withScript(`- run: echo ran >> log; node '${CLI}' script kit go "x$1"`);
  const { status, stderr } = await box.kitbag("script", "kit", "go");
  expect([status, box.file("log")]).toEqual([1, "ran\n"]);
  expect(stderr).toContain("A script cannot start itself: kit/go -> kit/go");
});

async function connect(box) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], ...box.options });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, input, options) => client.callTool({ name, arguments: { id: "kit", ...input } }, options);
  return { client, call, pid: transport.pid };
}

test("the MCP server runs scripts only for the operator's setting, and ends them when cancelled or ended", async () => {
  const enabled = { scripts: { mcp: true } };
  const box = withScript('- run: echo "got $1"', { project: { "kitbag.json": JSON.stringify(enabled) } });
  const off = await connect(box);
  expect((await off.client.listTools()).tools.map(({ name }) => name)).not.toContain("skill_run_script");
  expect(JSON.stringify(await off.call("skill_load"))).not.toContain("skill_run_script");

  box.set(enabled);
  box.write(`- run: ${FAMILY}`, "endless");
  box.write("For a quick look, run `kitbag script kit go`.\n\n- run: true", "told");
  const { call, pid } = await connect(box);
  expect(JSON.stringify(await call("skill_load"))).toContain("use the tool skill_run_script");
  const page = await call("skill_read_resource", { path: "scripts/told.md" });
  expect(page.content[1].text).toBe("For `kitbag script`, use the tool skill_run_script.");
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  expect((await call("skill_run_script", { name: "go", args: ["$(x)"] }, { onprogress })).content[0].text).toBe(
    "got $(x)\n",
  );
  expect(progress).toEqual(['run: echo "got $1"']);

  const cancel = new AbortController();
  for (const [arg, end] of [
    ["cancelled", () => cancel.abort()],
    ["ended", () => process.kill(pid, "SIGTERM")],
  ]) {
    writeTree(box.project, { pids: "" });
    const signal = arg === "cancelled" ? cancel.signal : undefined;
    const answer = call("skill_run_script", { name: "endless", args: [arg] }, { signal }).catch(() => undefined);
    const pids = await pidsIn(box);
    end();
    await answer;
    await expectEnded(pids);
  }
  await expectEnded([pid]);
});
