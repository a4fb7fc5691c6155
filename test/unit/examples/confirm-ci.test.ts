import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findOnPath } from "../../../src/base/environment.js";
import { thoroughTest } from "../../support/depth.js";
import { CHECKOUT, sandbox } from "../../support/sandbox.js";

const HOOK = join(CHECKOUT, "examples/hooks/confirm-ci/confirm-ci.mjs");
const runHook = (input) => spawnSync(process.execPath, [HOOK], { input, encoding: "utf8", env: {} });
const payload = (command) =>
  JSON.stringify({ hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command } });

const PUSHES = [
  "git push",
  "git push -u origin main 2>&1 | cat",
  "git -C . -c push.default=current --no-pager push",
  'git --git-dir ".git" "push"',
  "git status && git push; echo done",
  "git status\ngit \\\n  push",
  "(cd . && git push)",
  "if git push; then echo pushed; fi",
  'A=1 B="two words" git push',
  "env -u A B=1 timeout 60 git push",
  "../bin/git push",
  'echo "$(git push)"',
  "echo `git push`",
  "bash -ec 'git status; git push'",
  "git push --dry-run && git push",
  "git push -n --no-dry-run",
  "git push --no-verify -on",
  "git push -o -n",
  "git push # not --dry-run",
  "git push && echo -n done",
  "echo $((1 << 2))\ngit push",
  "git commit --allow-empty -m \"$(cat <<'END'\nDon't \"push (yet\nEND\n)\" && git push",
  "cat <<-END\n\ttext\n\tEND\ngit push",
];

const DOES_NOT_PUSH = [
  "git status",
  "git push --dry-run",
  "git push origin main --dry",
  "git push -n",
  "git push -fnu origin main",
  "git push 2>&1 --dry-run",
  "git push --help",
  "git push -h",
  "git --help push",
  "git stash push",
  "git -C push status",
  "git log --grep push",
  'echo "git push"',
  "echo git push",
  "echo 'done; $(git push)'",
  'echo "a \\"; git push; \\" b"',
  "git status # && git push",
  "command -v git push",
  "bash -c 'echo git push'",
  'git commit --allow-empty -m "Fix it && git push"',
  "git commit --allow-empty -m 'Fix it\n\ngit push'",
  "git commit --allow-empty -m \"$(cat <<'END'\nDon't forget:\ngit push\nEND\n)\"",
  "cat <<A <<B\ngit push\nA\ngit push\nB",
  'echo "never closed; git push',
];

test("it reminds after exactly those commands that push", () => {
  const outcome = (command) => {
    const { status, stdout, stderr } = runHook(payload(command));
    return { command, status, stderr, reminded: stdout !== "" };
  };
  const expected = (reminded) => (command) => ({ command, status: 0, stderr: "", reminded });
  expect(PUSHES.map(outcome)).toEqual(PUSHES.map(expected(true)));
  expect(DOES_NOT_PUSH.map(outcome)).toEqual(DOES_NOT_PUSH.map(expected(false)));
});

thoroughTest("those are the commands with which real git moves a remote", () => {
  const box = sandbox();
  for (const program of ["bash", "timeout"]) symlinkSync(findOnPath(program, process.env), join(box.bin, program));
  box.git(box.project, "config", "user.name", "kitbag");
  box.git(box.project, "config", "user.email", "kitbag@example.invalid");
  const remote = join(box.root, "remote.git");
  box.git(box.root, "init", "--bare", remote);
  box.git(remote, "config", "receive.advertisePushOptions", "true");
  box.git(box.project, "commit", "--allow-empty", "--message", "Start");
  box.git(box.project, "remote", "add", "origin", remote);
  box.git(box.project, "push", "-u", "origin", "main");

  const pushes = (command) => {
    box.git(remote, "update-ref", "-d", "refs/heads/main");
    spawnSync("bash", ["-c", command], { ...box.options, stdio: "ignore" });
    return box.git(remote, "for-each-ref") !== "";
  };
  expect([...PUSHES, ...DOES_NOT_PUSH].filter(pushes)).toEqual(PUSHES);
});

test("the reminder is added context in Claude Code's dialect", () => {
  expect(JSON.parse(runHook(payload("git push")).stdout)).toEqual({
    hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: expect.stringContaining("confirm that CI") },
  });
});

test.each([
  ["nothing", ""],
  ["no JSON", "{"],
  ["null", "null"],
  ["another tool's input", '{"tool_input":{"file_path":"git push"}}'],
  ["a command that is no text", payload(7)],
  ["endless nesting", payload("$(".repeat(100_000))],
])("given %s, it adds nothing and exits 0", (_, input) => {
  expect(runHook(input)).toMatchObject({ status: 0, stdout: "" });
});
