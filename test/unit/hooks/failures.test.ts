import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hook } from "../../support/hooks.js";
import { bash, projectRunning, projectWith, replying, specific } from "./project.js";

const guard = (command, files = {}, more = {}) =>
  projectWith("claude", hook("h", files, { event: "pre_tool_call", command, ...more }));
const CRLF = "failed with exit code 127: its script has Windows line endings";
const pidsIn = (file) => readFileSync(file, "utf8").trim().split(/\s+/).map(Number);
const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);

test.each([
  ["crashes", "node -e 'throw 1'", {}, "failed with exit code 1"],
  ["is missing", "./gone.sh", {}, "failed with exit code 127"],
  ["has CRLF after #!/bin/sh", "./a.sh", { "a.sh": "#!/bin/sh\r\nexit 0\r\n" }, CRLF],
  ["has CRLF after #!/usr/bin/env", "./a.js", { "a.js": "#!/usr/bin/env node\r\n" }, CRLF],
  ["is killed", "kill -9 $$", {}, "was ended by SIGKILL"],
  ["floods stdout", "yes", {}, "was stopped for printing more than 16 MiB"],
  ["prints broken JSON", `echo '{"decision": '`, {}, "printed JSON that is not valid"],
  ["logs before its reply", `echo checking; echo '{"decision":"block"}'`, {}, "printed JSON that is not valid"],
  ["misspells its decision", `echo '{"decision":"Block"}'`, {}, 'gave the decision "Block"'],
  ["is a script that sh cannot find", "sh gone.sh", {}, "failed with exit code"],
  ["is a script that Python cannot find", "python3 gone.py", {}, "failed with exit code 2"],
  ["has a syntax error in its command", "if then", {}, "failed with exit code 2"],
  ["has a syntax error for sh", "sh ./a.sh", { "a.sh": "if true; then\n" }, "failed with exit code 2"],
  ["is a project's script with a syntax error", "sh .claude/hooks/h/a.sh", { "a.sh": "fi" }, "failed with exit code 2"],
  ["has a syntax error for bash", "./a.sh", { "a.sh": "#!/bin/bash\necho 'a\n" }, "failed with exit code 2"],
  [
    "gets arguments that argparse refuses",
    "python3 ./a.py -x",
    { "a.py": "import argparse\nargparse.ArgumentParser().parse_args()" },
    "failed with exit code 2",
  ],
])("a body that %s denies nothing, and is reported", async (_, command, files, said) => {
  const { status, reply, stderr } = await guard(command, files).fire("PreToolUse", bash());
  expect({ status, reply }).toEqual({ status: 0, reply: { systemMessage: expect.stringContaining(`hook h ${said}`) } });
  expect(stderr).toContain(`kitbag: hook h ${said}`);
});

test.each([
  ["says nothing", "exit 2", "ls"],
  ["reports a syntax error in the user's script", "echo fi > deploy.sh; bash -n deploy.sh", "ls"],
  [
    "quotes a command that looks like a shell's error",
    `node -e 'console.error(JSON.parse(fs.readFileSync(0)).tool_input.command); process.exit(2)'`,
    "sh: 0: cannot open x\nrm -r .",
  ],
  ["crashes after printing its denial", `echo '{"decision":"block"}'; exit 1`, "ls"],
])("a body that %s still denies", async (_, command, attempted) => {
  const { reply } = await guard(command).fire("PreToolUse", bash(attempted));
  expect(reply).toMatchObject(
    specific({ permissionDecision: "deny", permissionDecisionReason: expect.stringMatching(/\w/) }),
  );
});

test.each([
  ["/dev/stderr", "echo first >&2; echo second > /dev/stderr; exit 2", "first\nsecond"],
  ["/dev/stdout", `printf '{"decision":"block",'; echo '"reason":"whole"}' > /dev/stdout`, "whole"],
  ["/dev/stdin", `sleep 0.1; grep -o 'rm -r' /dev/stdin | head -1 >&2; exit 2`, "rm -r"],
])("a body can open %s, and leaves no temporary file", async (_, command, permissionDecisionReason) => {
  const { fire, home } = guard(command);
  const { reply } = await fire("PreToolUse", bash("rm -r ."), { env: { TMPDIR: home } });
  expect(reply).toEqual(
    specific({ hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason }),
  );
  expect(readdirSync(home)).toEqual([]);
});

test("without a temporary folder, a body still gets its input and is heard", async () => {
  const { fire, home } = guard("grep -o 'rm -r' | head -1 >&2; exit 2");
  const { reply } = await fire("PreToolUse", bash("rm -r ."), { env: { TMPDIR: join(home, "gone") } });
  expect(reply).toMatchObject(specific({ permissionDecisionReason: "rm -r" }));
});

describe("a body that hangs", () => {
  const HANGS = `trap '' TERM
(sleep 300 & echo $! >> pids)
node -e 'console.log(child_process.spawn("sleep", ["300"], { detached: true }).pid)' >> pids &
while [ $(wc -l < pids) -lt 2 ]; do sleep 0.1; done
echo $PPID > parent; echo $$ >> pids; touch ready; wait`;

  test("is ended with its orphans and its detached children", async () => {
    const { fire, project } = guard(HANGS, {}, { timeoutSeconds: 3 });
    expect(await fire("PreToolUse", bash())).toMatchObject({
      status: 0,
      stderr: "kitbag: hook h was stopped after 3 s\n",
    });
    expect(pidsIn(join(project, "pids"))).toHaveLength(3);
    await vi.waitFor(() => expect(pidsIn(join(project, "pids")).filter(isRunning)).toEqual([]), 10_000);
  });

  test("is ended when the host ends the runner", async () => {
    const { fire, project } = guard(HANGS);
    const fired = fire("PreToolUse", bash());
    await vi.waitUntil(() => existsSync(join(project, "ready")), 20_000);
    process.kill(pidsIn(join(project, "parent"))[0], "SIGTERM");
    expect((await fired).stderr).toContain("was cancelled");
    await vi.waitFor(() => expect(pidsIn(join(project, "pids")).filter(isRunning)).toEqual([]), 10_000);
  });
});

test("a background child that holds the pipes is left running, and the reply arrives", async () => {
  const { fire, project } = guard(`sleep 300 & echo $! > pid; echo '{"decision":"block","reason":"no"}'`);
  const { reply } = await fire("PreToolUse", bash());
  const [pid] = pidsIn(join(project, "pid"));
  onTestFinished(() => process.kill(pid));
  expect(reply).toMatchObject(specific({ permissionDecisionReason: "no" }));
  expect(isRunning(pid)).toBe(true);
});

test("a body need not read a large input, and endless context is cut", async () => {
  const { fire } = guard("node ./a.mjs", { "a.mjs": replying(specific({ additionalContext: "x".repeat(1e6) })) });
  const { reply, stderr } = await fire("PreToolUse", bash("y".repeat(4e6)));
  expect(stderr).toBe("");
  expect(reply.hookSpecificOutput.additionalContext).toBe(
    `${"x".repeat(50_000)}\n[The rest of this hook's text was cut.]`,
  );
});

// Gemini denies on any code above 1, Codex on 2, and Copilot CLI, which runs Claude Code's hooks, on any but 0.
describe.each([
  ["claude", "PreToolUse", [0]],
  ["codex", "PreToolUse", [1, 127]],
  ["gemini", "BeforeTool", [0]],
])("on %s", (hostId, event, harmless) => {
  test("a missing node, runner or spec, or a newer spec, denies nothing", async () => {
    const { fire, project } = projectRunning(hostId, { event: "pre_tool_call" });
    const spec = join(project, `.${hostId}/hooks/h/.kitbag-hook.json`);
    const withoutNode = await fire(event, bash(), { env: { PATH: project } });
    writeFileSync(spec, '{"version":2}');
    expect(await fire(event, bash())).toMatchObject({
      status: 0,
      reply: { systemMessage: expect.stringContaining("its version is 2") },
    });
    rmSync(spec);
    expect(await fire(event, bash())).toMatchObject({ status: 0, stderr: expect.stringContaining(spec) });
    rmSync(join(project, `.${hostId}/hooks/kitbag-run.mjs`));
    for (const { status, stderr } of [withoutNode, await fire(event, bash())]) {
      expect(harmless).toContain(status);
      expect(stderr).toMatch(/not found|Cannot find module/);
    }
  });
});
