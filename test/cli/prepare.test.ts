import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const TRUSTED = { KITBAG_TRUST: "1" };
const CLAUDE = { "kitbag.json": '{ "hosts": ["claude"] }', ".kitbag/skills/a/SKILL.md": skill("a") };
const BOTH = { "kitbag.json": '{ "hosts": ["claude", "codex"] }' };

function manySkills(amount, text) {
  const files = Array.from({ length: amount }, (_, index) => [
    [`.kitbag/skills/s${index}/SKILL.md`, skill(`s${index}`, { body: text })],
    [`.kitbag/skills/s${index}/references/one.md`, text],
    [`.kitbag/skills/s${index}/two.md`, text],
  ]);
  return Object.fromEntries(files.flat());
}

test("prepare and clean say what they change", async () => {
  const { kitbag, project } = sandbox({ project: CLAUDE, env: TRUSTED });
  const summary = "claude: 1 skill in .claude/skills (1 from repository)\n";
  const prints = (stdout) => ({ status: 0, signal: null, stdout, stderr: "" });

  expect(await kitbag("prepare", "--dry-run")).toEqual(
    prints(`  + .claude/skills/a\nNothing was written.\n${summary}`),
  );
  expect(readTree(project)).toEqual(CLAUDE);
  expect(await kitbag("prepare")).toEqual(prints(`  + .claude/skills/a\n${summary}`));
  expect(await kitbag("prepare")).toEqual(prints(`Nothing to change.\n${summary}`));
  expect(await kitbag("clean")).toEqual(prints("  - .claude/skills/a\n"));
  expect(readTree(project)).toEqual(CLAUDE);
});

test("--check fails on drift without writing, and its hint mends the drift", async () => {
  const { kitbag, json, project } = sandbox({ project: CLAUDE, env: TRUSTED });
  const drift = (hint) => expect.objectContaining({ code: "DRIFT", hint: expect.stringContaining(hint) });

  expect(await json("prepare", "--check")).toMatchObject({ status: 1, diagnostics: [drift("`kitbag prepare`")] });
  expect(readTree(project)).toEqual(CLAUDE);
  await kitbag("prepare");
  expect(await json("prepare", "--check")).toMatchObject({ status: 0, diagnostics: [] });

  writeTree(project, { ".claude/skills/a/SKILL.md": "My edit" });
  expect(await json("prepare", "claude", "--check")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "FILE_EDITED" }, drift("`kitbag prepare claude --force`")],
  });
  const { stdout } = await kitbag("prepare", "claude", "--force");
  expect(readTree(/saved in (.+)/.exec(stdout)[1])).toEqual({ ".claude/skills/a/SKILL.md": "My edit" });
  expect(await json("prepare", "--check")).toMatchObject({ status: 0, diagnostics: [] });
});

test("what is held back exits 1 despite --yes, and an unknown host exits 2", async () => {
  const { json, project } = sandbox({ project: CLAUDE });
  expect(await json("prepare", "--yes")).toMatchObject({ status: 1, diagnostics: [{ code: "HELD_BACK" }] });
  expect(await json("prepare", "claud")).toMatchObject({ status: 2, diagnostics: [{ code: "HOST_UNKNOWN" }] });
  expect(readTree(project)).toEqual(CLAUDE);
  expect(await json("prepare", "--trust")).toMatchObject({ status: 0, changes: [{ path: ".claude/skills/a" }] });
});

test("a broken settings file is named with its line", async () => {
  const files = { ...CLAUDE, ...BOTH, ".codex/config.toml": "# Ours\nmodel = \n" };
  const { kitbag, project } = sandbox({ project: files, env: TRUSTED });
  const stderr = expect.stringMatching(/^error: \.codex\/config\.toml:2: /);
  expect(await kitbag("prepare")).toMatchObject({ status: 1, stdout: "", stderr });
  expect(readTree(project)).toEqual(files);
});

test("a write that runs out of room fails, and leaves the user's file whole", async () => {
  const config = "# A long comment of the user's.\n".repeat(4000);
  const { env, project } = sandbox({ project: { ...CLAUDE, ...BOTH, ".codex/config.toml": config }, env: TRUSTED });
  const limited = ["-c", 'ulimit -f 64 && exec node "$0" prepare', CLI];
  const { status, stderr } = await run("sh", limited, { cwd: project, env });
  expect(readTree(join(project, ".codex"))).toEqual({ "config.toml": config });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/\.codex\/config\.toml: EFBIG/) });
});

test("several runs at once do the work once, and lose no claim", async () => {
  const files = { ...BOTH, ...manySkills(40, "Text") };
  const [box, alone] = [sandbox({ project: files, env: TRUSTED }), sandbox({ project: files, env: TRUSTED })];
  const hosts = ["claude", "codex", "claude", "codex", "claude", "codex"];
  const results = await Promise.all(hosts.map((host) => box.json("prepare", host)));
  await alone.kitbag("prepare");

  expect(results.map(({ status }) => status)).toEqual([0, 0, 0, 0, 0, 0]);
  expect(results.map(({ changes }) => changes.length).sort((a, b) => a - b)).toEqual([0, 0, 0, 0, 40, 41]);
  expect(readTree(box.project)).toEqual(readTree(alone.project));
});

// Loaded into the CLI's process, so that a real SIGKILL lands at each step in turn, however busy the machine is.
const KILLER = `
const fs = require("node:fs");
let steps = 0;
for (const name of ["copyFileSync", "renameSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const inProject = args.some((arg) => String(arg).startsWith(process.cwd()));
    if (inProject && ++steps === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
require("node:module").syncBuiltinESMExports();
`;

test.each([
  { job: "a first prepare", command: "prepare", earlier: false },
  { job: "a refresh", command: "prepare", earlier: true },
  { job: "clean", command: "clean", earlier: true },
])("kill -9 at any step of $job leaves no half skill, and the next run completes it", async ({ command, earlier }) => {
  const files = { "kitbag.json": '{ "hosts": ["codex"] }', ".agents/": "", ...manySkills(1, "Old") };
  const { kitbag, project, root } = sandbox({ project: files, env: TRUSTED });
  writeTree(root, { "killer.cjs": KILLER });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(root, "killer.cjs"))}`;
  const copy = join(project, ".agents/skills/s0");
  const readCopy = () => (existsSync(copy) ? readTree(copy) : undefined);

  if (earlier) await kitbag("prepare");
  writeTree(project, manySkills(1, "New"));
  const [start, oldCopy] = [readTree(project), readCopy()];
  await kitbag(command);
  const [end, newCopy] = [readTree(project), readCopy()];
  expect(newCopy).not.toEqual(oldCopy);

  let step = 1;
  for (; ; step++) {
    for (const name of [".agents", ".codex", ".kitbag"]) rmSync(join(project, name), { recursive: true, force: true });
    writeTree(project, start);
    const { signal } = await kitbag(command, { env: { NODE_OPTIONS, KILL_AT: String(step) } });
    if (signal !== "SIGKILL") break;
    expect([oldCopy, newCopy, undefined]).toContainEqual(readCopy());
    const { status, stderr } = await kitbag(command);
    expect({ step, status, tree: readTree(project) }).toEqual({ step, status: 0, tree: end });
    expect(stderr).not.toContain("Waiting");
  }
  expect(step).toBeGreaterThan(5);
});
