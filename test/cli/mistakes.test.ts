import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { kitbagLine } from "../support/terminal.js";
import { writeTree } from "../support/tree.js";

const inShell = (box, line) => run(join(box.bin, "sh"), ["-c", line], box.options);

test("a bare kitbag shows the state and the next step, also as JSON", async () => {
  const box = sandbox();
  expect(await box.kitbag()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Project +\/.*\nSkills +1 built in\n.*\nNext: kitbag init --host <host>\n/s),
    stderr: "",
  });
  expect(JSON.parse((await box.kitbag("--json")).stdout)).toMatchObject({ project: { root: box.project } });
});

test.each([
  [
    "install x",
    "error: unknown command 'install'\n  Did you mean `kitbag add`?\n  `kitbag --help` lists the commands.\n",
  ],
  ["start", expect.stringContaining("Did you mean `kitbag workflow start`?")],
  [
    "index --hots \x1b[2J",
    "error: unknown option '--hots'\n  Did you mean --host?\n  Example: kitbag index --host codex\n  More: kitbag index --help\n",
  ],
  [
    "match a --phase \x1b[2J",
    expect.stringMatching(/^error: "\\u001b\[2J" is no phase\n.*\n {2}Example: kitbag match /),
  ],
])("%j gets a short message, a suggestion and an example", async (line, stderr) => {
  expect(await sandbox().kitbag(...line.split(" "))).toMatchObject({ status: 2, stdout: "", stderr });
});

test.each(["help workflow review add", "hook --help"])("%s shows that command's example", async (line) => {
  const { status, stdout } = await sandbox().kitbag(...line.split(" "));
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining(`Example:\n  kitbag ${line.replace(/help | --help/, "")} `),
  ]);
});

test.each([
  ["--help", 0],
  ["list --json", 0],
  ["load nothing --json", 1],
  ["air resolve", 1],
])("%s ends as usual when nobody reads either stream", async (line, status) => {
  const started = ({ stdout, stderr }) => [stdout, stderr].map((stream) => stream.destroy());
  const box = sandbox();
  // A crash would exit 1 too, so it is given a code of its own.
  writeTree(box.root, { "crash.cjs": 'process.on("uncaughtException", () => process.exit(99));' });
  const args = ["--require", join(box.root, "crash.cjs"), CLI, ...line.split(" ")];
  expect((await run(process.execPath, args, { ...box.options, started })).status).toBe(status);
});

test.skipIf(!existsSync("/dev/full"))(
  "output that cannot be written is a failure, with one line to say so",
  async () => {
    expect(await inShell(sandbox(), `${kitbagLine(["list"])} > /dev/full`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: The output could not be written: ENOSPC.*\n$/),
    });
  },
);

test("a Node that is too old is named, and does not make a hook deny", async () => {
  const box = sandbox();
  writeTree(box.root, { "old.cjs": "delete process.getBuiltinModule;" });
  const onOld = (name) => run(process.execPath, ["--require", join(box.root, "old.cjs"), CLI, name], box.options);
  const stderr = expect.stringMatching(/^error: kitbag needs Node 20.19/);
  expect([await onOld("list"), await onOld("hook")]).toMatchObject([
    { status: 1, stderr },
    { status: 0, stderr },
  ]);
});

test("a folder where a file belongs, and the reverse, are named with the fix", async () => {
  const box = sandbox({ project: { "kitbag.lock/": "", out: "" } });
  expect(await box.kitbag("list")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: kitbag.lock: .*a folder\n/),
  });
  const exported = await box.kitbag("export", "kitbag-guide", "--dir", "out", "--built-in-only");
  expect(exported).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: out: .*\n.*move it away.\n$/) });
});

test("a user with neither HOME nor an entry in the system's list is told to set it", async () => {
  const box = sandbox();
  const failure = 'Object.assign(new Error("failed"), { code: "ERR_SYSTEM_ERROR", syscall: "uv_os_homedir" })';
  writeTree(box.root, { "nobody.cjs": `require("os").homedir = () => { throw ${failure}; };` });
  const options = { ...box.options, env: { PATH: box.bin } };
  expect(await run(process.execPath, ["--require", join(box.root, "nobody.cjs"), CLI], options)).toMatchObject({
    status: 1,
    stderr: "error: There is no home folder\n  Set HOME to one.\n",
  });
});

test("a hook is quiet when its host has stopped reading", async () => {
  const box = sandbox();
  const event = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.project });
  const fire = (started) => box.kitbag("hook", "claude", { stdio: "pipe", started });
  expect((await fire(({ stdin }) => stdin.end(event))).stdout).not.toBe("");
  const closed = await fire(({ stdin, stdout }) => stdout.destroy() && stdin.end(event.replace('"s"', '"t"')));
  expect(closed).toMatchObject({ status: 0, stderr: "" });
});

test("a folder in the journal's place is named", async () => {
  const journal = ".local/state/kitbag/journal.jsonl";
  const box = sandbox({ home: { [`${journal}/`]: "" } });
  expect(await box.json("journal")).toMatchObject({ status: 1, diagnostics: [{ path: `${box.home}/${journal}` }] });
});

test.each([
  [["help", "prepar"], "Did you mean prepare?"],
  [["help", "install"], "Did you mean `kitbag add`?"],
  [["workflow", "statu", "--help"], "Did you mean"],
])("%j asks for the help of no command, and gets a suggestion", async (words, hint) => {
  expect(await sandbox().kitbag(...words)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(hint),
  });
});

test("global paths start from ~, and a run with an error does not say that all is well", async () => {
  const box = sandbox();
  expect((await box.kitbag("prepare", "claude", "--global")).stdout).toContain("  + ~/.claude/skills/kitbag\n");
  writeTree(box.home, { ".claude/skills/kitbag/.kitbag-delivered.json": "{" });
  expect((await box.kitbag("prepare", "claude", "--global")).stdout).toMatch(/^Nothing was written\.\n/);
  expect((await box.kitbag("clean", "--global")).stdout).toContain("  - ~/.claude/settings.json (hooks.kitbag)\n");
});
