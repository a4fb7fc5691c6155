import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, plainSettings, run, sandbox } from "../support/sandbox.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const TRUSTED = { KITBAG_TRUST: "1" };
const CLAUDE = { "kitbag.json": plainSettings({ hosts: ["claude"] }), ".kitbag/skills/a/SKILL.md": skill("a") };
const BOTH = { "kitbag.json": plainSettings({ hosts: ["claude", "codex"] }) };

test("prepare and clean say what they change", async () => {
  const { kitbag, project } = sandbox({ project: CLAUDE, env: TRUSTED });
  const summary =
    "claude: 1 skill in .claude/skills (1 from repository)\n  its listing costs 16 B per turn, of a budget of 8 KiB\n";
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
