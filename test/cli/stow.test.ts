import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stow } from "../../src/install/stow/stow.js";
import { unstow } from "../../src/install/stow/unstow.js";
import { stride } from "../support/depth.js";
import { accept, codes, sandbox } from "../support/sandbox.js";
import { AGENTS, CLAUDE, hasOtherFileSystem, onOtherFileSystem, snapshot, winners } from "../support/stow.js";
import { link, skill, writeTree } from "../support/tree.js";

const LINKED = {
  [`${AGENTS}/x/SKILL.md`]: skill("x"),
  [`${AGENTS}/x/lib`]: link("../_shared"),
  [`${CLAUDE}/x`]: link("../../.agents/skills/x"),
  [`${CLAUDE}/y/SKILL.md`]: skill("y"),
};

test("it previews the saving, moves only when told to, and undoes without asking", async () => {
  const box = sandbox({ home: LINKED });
  const before = snapshot(box.home);
  const unasked = await box.kitbag("stow");
  expect(unasked).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  // Each entry is `- x: Use for x.` and a line break.
  expect(unasked.stdout).toMatch(/2 skills: x, y\n[\s\S]*Claude Code +32 B +0 B +32 B/);
  // It reads ~/.agents/skills too, but is not installed.
  expect(unasked.stdout).not.toContain("Codex");
  const { savings, status } = await box.json("stow", "--all", "--keep", "y", "--dry-run");
  expect([status, savings[0]]).toEqual([
    0,
    { host: "claude", name: "Claude Code", installed: true, bytesBefore: 32, bytesAfter: 16 },
  ]);
  expect((await box.kitbag("stow", "x", "--all")).status).toBe(2);
  expect(snapshot(box.home)).toEqual(before);

  expect(await box.kitbag("stow", "--yes")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Stowed 2 skills."),
  });
  expect((await box.kitbag("show", "x")).stdout).toContain("Steps of x.");
  expect(await box.json("stow", "x", "--yes")).toMatchObject({ status: 0, diagnostics: [{ code: "STOWED_ALREADY" }] });
  expect((await box.kitbag("stow", "--undo", "--dry-run")).stdout).toBe("Would put back 2 skills: x, y\n");
  expect((await box.kitbag("stow", "--undo")).stdout).toBe("Put back 2 skills: x, y\n");
  expect(snapshot(box.home)).toEqual(before);
});

test("a listing that the host cuts costs, and can save, no more than the host keeps", async () => {
  const description = "Use when the moon is full. ".repeat(30).trim();
  const own = Array.from({ length: 60 }, (_, n) => [
    `${CLAUDE}/s${n + 10}/SKILL.md`,
    skill(`s${n + 10}`, { description }),
  ]);
  const box = sandbox({ home: Object.fromEntries(own) });
  // Claude Code has room for 30,000 characters, of which its own skills take 6,400.
  expect((await box.json("stow", "--dry-run")).savings[0]).toMatchObject({ bytesBefore: 60 * 817, cutAtBytes: 23_600 });
  expect((await box.kitbag("stow", "--dry-run")).stdout).toMatch(/Claude Code +23 KiB +0 B +23 KiB\n.* cuts 47.9 KiB/);
  expect((await box.kitbag("stow", "s10", "--dry-run")).stdout).toMatch(/Claude Code +23 KiB +23 KiB +0 B/);
  expect((await box.kitbag()).stdout).toContain("about 23 KiB (cut from 47.9 KiB) per turn on claude");
  expect((await box.kitbag("prepare", "claude")).stdout).toMatch(/costs about 23 KiB \(cut from 48 KiB\) per turn/);
});

test("the next step after stowing works as it is printed, and a bare kitbag says the same until it is taken", async () => {
  const box = sandbox({ home: LINKED });
  const nextAfter = async (...args) => /^Next: kitbag (.*)/m.exec((await box.kitbag(...args)).stdout)[1];
  const next = await nextAfter("stow", "--yes");
  expect([next, await nextAfter("init")]).toEqual(["prepare --global claude", next]);
  expect((await box.kitbag(...next.split(" "))).status).toBe(0);
  expect(await nextAfter()).toBe('match "<task>"');
  expect((await box.kitbag("undo")).stdout).toContain("`kitbag stow --undo`");
});

test("kitbag's delivered copies are not stowed, but named", async () => {
  const box = sandbox({ home: { [`${CLAUDE}/y/SKILL.md`]: skill("y") } });
  await box.kitbag("prepare", "--global", "codex");
  const delivered = snapshot(join(box.home, AGENTS));
  expect(delivered).toHaveProperty(["y/SKILL.md"]);
  const { ids, diagnostics } = await box.json("stow", "--yes");
  expect([ids, codes(diagnostics)]).toEqual([["y"], ["STOW_COPIES_LEFT"]]);
  expect(snapshot(join(box.home, AGENTS))).toEqual(delivered);
});

test("runs at once do the work once", async () => {
  const skills = Array.from({ length: 30 }, (_, index) => [`${CLAUDE}/s${index}/SKILL.md`, skill(`s${index}`)]);
  const box = sandbox({ home: Object.fromEntries(skills) });
  const before = snapshot(box.home);
  for (const flag of ["--yes", "--undo"]) {
    const results = await Promise.all([1, 2, 3].map(() => box.json("stow", flag)));
    expect(results.map(({ status, ids }) => [status, ids.length]).sort()).toEqual([
      [0, 0],
      [0, 0],
      [0, 30],
    ]);
  }
  expect(snapshot(box.home)).toEqual(before);
});

// Loaded into the CLI's process, so that a real SIGKILL lands before each change in turn.
const KILLER = `
const fs = require("node:fs");
let steps = 0;
for (const name of ["renameSync", "symlinkSync", "copyFileSync", "rmSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const counts = args.some((arg) => /skills|stowed/.test(arg)) && (name !== "rmSync" || fs.existsSync(args[0]));
    if (counts && ++steps === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}
require("node:module").syncBuiltinESMExports();
`;

test.for([
  ["--yes", "one file system"],
  ["--undo", "one file system"],
  ["--yes", "two file systems"],
  ["--undo", "two file systems"],
])("kill -9 at any step of stow %s on %s loses nothing", { timeout: 300_000 }, async ([flag, where], { skip }) => {
  const crosses = where === "two file systems";
  if (crosses && !hasOtherFileSystem) skip();
  const KITBAG_HOME = crosses ? onOtherFileSystem() : undefined;
  const { [`${CLAUDE}/y/SKILL.md`]: _, ...home } = LINKED;
  const box = sandbox({ home, env: { KITBAG_HOME } });
  writeTree(box.root, { "killer.cjs": KILLER });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(box.root, "killer.cjs"))}`;
  const [files, before] = [snapshot(box.home), await winners(box.options)];
  const stowAll = () => stow({ ...box.options, confirm: accept });

  const gap = crosses ? stride(3) : 1;
  let lastKilled = 0;
  for (let step = 1, signal = "SIGKILL"; signal; step += gap) {
    if (flag === "--undo") await stowAll();
    ({ signal } = await box.kitbag("stow", flag, { env: { NODE_OPTIONS, KILL_AT: String(step) } }));
    if (signal) lastKilled = step;
    // Either command must cope with what was left.
    if (step % 2 === 0) {
      await stowAll();
      expect([await winners(box.options), readdirSync(join(box.home, AGENTS))]).toEqual([before, []]);
    }
    await unstow(box.options);
    expect({ step, ...snapshot(box.home), ...(crosses && snapshot(KITBAG_HOME)) }).toEqual({ step, ...files });
  }
  expect(lastKilled).toBeGreaterThanOrEqual(5);
});
