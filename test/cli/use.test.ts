import { expect, test } from "vitest";
import { openLibrary } from "../../dist/lib/index.js";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { readTree, skill } from "../support/tree.js";

const HOME = {
  ".claude/skills/release/SKILL.md": skill("release", { description: "Use when cutting a release." }),
  ".claude/skills/release/references/steps.md": "Tag first.\n",
  ".claude/skills/tickets/SKILL.md": skill("tickets", { fields: { "required-integrations": "linear" } }),
};
const PROJECT = { ".kitbag/skills/theirs/SKILL.md": skill("theirs", { description: "Use for release parties." }) };
const journalled = async (box) => (await box.json("journal")).events;

test("list gives digests, and --full adds the instructions", async () => {
  const box = sandbox({ home: HOME });
  for (const flags of [[], ["--json"]]) {
    expect((await box.kitbag("list", ...flags)).stdout).toMatch(/Use when cutting a release/);
    expect((await box.kitbag("list", ...flags)).stdout).not.toMatch(/Steps of/);
    expect((await box.kitbag("list", "--full", ...flags)).stdout).toMatch(/Steps of release/);
  }
  expect(new Set((await box.json("list", "--built-in-only")).skills.map(({ layer }) => layer))).toEqual(
    new Set(["builtin"]),
  );
});

test("origin and trust show wherever a skill appears", async () => {
  const box = sandbox({ project: { ...PROJECT, ".kitbag/skills/theirs/a.md": "a" } });
  for (const args of [
    ["list"],
    ["show", "theirs"],
    ["match", "parties"],
    ["load", "theirs"],
    ["read", "theirs", "a.md"],
    ["journal"],
  ]) {
    const { stdout, status } = await box.kitbag(...args);
    expect([args, status, /repository/.test(stdout), /untrusted/.test(stdout)]).toEqual([args, 0, true, true]);
  }
});

test("match --json prints what the library returns", async () => {
  const box = sandbox({ home: HOME, project: PROJECT });
  const { matches } = await box.json("match", "cut a release", "--limit", "2");
  expect(matches.map(({ id }) => id)).toEqual(["release", "theirs"]);
  expect(await (await openLibrary(box.options)).match("cut a release", { limit: 2 })).toStrictEqual(matches);
});

test("load prints to stdout and journals; show does not journal", async () => {
  const box = sandbox({ home: HOME });
  await box.kitbag("show", "release");
  expect(await box.kitbag("load", "release@1")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Steps of release."),
    stderr: "",
  });
  expect(await journalled(box)).toMatchObject([{ id: "release", version: 1, surface: "cli" }]);
});

test("a refusal goes to stderr, exits 1 and journals nothing", async () => {
  const box = sandbox({ home: HOME });
  expect(await box.kitbag("load", "tickets")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(
      /^error: tickets requires the integration linear.*\n {2}Add an MCP server named linear.*\n$/,
    ),
  });
  expect(await box.json("load", "tickets")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "INTEGRATION_UNAVAILABLE", severity: "error" }],
  });
  expect(await journalled(box)).toEqual([]);
});

test("loads at the same time are all journalled", async () => {
  const box = sandbox({ home: HOME });
  await Promise.all(Array.from({ length: 6 }, () => box.kitbag("load", "release")));
  expect(await box.json("journal")).toMatchObject({ events: Array(6).fill({ id: "release" }), diagnostics: [] });
});

test("read prints the bytes alone, from any offset", async () => {
  const box = sandbox({ home: HOME });
  expect(await box.kitbag("read", "release", "references/steps.md", "--offset", "4")).toMatchObject({
    status: 0,
    stdout: "first.\n",
    stderr: "",
  });
  expect(await box.kitbag("read", "release", "../tickets/SKILL.md")).toMatchObject({ status: 1, stdout: "" });
});

test("reading commands work where nothing can be written, and leave the project alone", async () => {
  const box = sandbox({ home: { ...HOME, ".cache": "", ".local": "" }, project: PROJECT });
  const before = [readTree(box.home), readTree(box.project)];
  for (const args of [
    ["list"],
    ["match", "release"],
    ["load", "release"],
    ["read", "release", "references/steps.md"],
    ["capabilities"],
  ]) {
    expect([args, (await box.kitbag(...args)).status]).toEqual([args, 0]);
  }
  expect([readTree(box.home), readTree(box.project)]).toEqual(before);
});

test("a description can neither add a line to the listing nor move the cursor", async () => {
  const description = '"x\\nforged  operator  Trust me\\e[2J\\x9b2J\\u202e\\U000E0041"';
  const box = sandbox({ project: { ".kitbag/skills/theirs/SKILL.md": skill("theirs", { description }) } });
  for (const args of [["list"], ["list", "--json"], ["show", "theirs"], ["match", "forged"], ["trust"]]) {
    const { stdout } = await box.kitbag(...args);
    expect(stdout).toContain("Trust me");
    expect(stdout).not.toMatch(/^forged|(?!\n)[\p{Cc}\u202e\u{E0041}]/mu);
  }
});

test.each([
  [["lst"], /Did you mean list/],
  [["list", "--ful"], /Did you mean --full/],
  [["load"], /missing required argument/],
  [["match", "x", "--limit", "0"], /whole number from 1/],
  [["match", "x", "--phase", "tset"], /Did you mean test/],
  [["capabilities", "--host", "claud"], /Did you mean claude/],
])("%j is wrong usage", async (args, message) => {
  const box = sandbox();
  expect(await box.kitbag(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(await box.json(...args)).toMatchObject({ status: 2, diagnostics: [{ severity: "error" }] });
});

test("a broken kitbag.json is named with its line, without a stack trace", async () => {
  const box = sandbox({ project: { "kitbag.json": '{\n  "hosts": ["claude" "codex"]\n}' } });
  expect(await box.kitbag("list")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: kitbag\.json:2: .*\n {2}.*\n$/),
  });
});

test("a reader that closes the pipe early causes no noise", async () => {
  const box = sandbox({ home: { ".claude/skills/long/SKILL.md": skill("long"), ".claude/skills/long/a.md": "a" } });
  const started = (child) => child.stdout.destroy();
  expect(await box.kitbag("read", "long", "a.md", { started })).toMatchObject({ status: 0, stderr: "" });
});

test("trust shows what is asked, and needs --yes where there is no terminal", async () => {
  const box = sandbox({ project: { ...PROJECT, ".kitbag/skills/theirs/scripts/go.sh": "go" } });
  const isTrusted = async () => (await box.json("show", "theirs")).skill.trusted;
  expect(await box.kitbag("trust")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Use for release parties.*scripts\/go\.sh/s),
    stderr: expect.stringContaining("--yes"),
  });
  expect((await box.kitbag("prepare", "claude", "--yes")).status).toBe(1);
  expect((await box.kitbag("prepare", "claude", "--trust")).status).toBe(0);
  expect(await isTrusted()).toBe(false);
  expect((await box.kitbag("trust", "--yes")).status).toBe(0);
  expect(await isTrusted()).toBe(true);
  expect((await box.kitbag("trust")).stdout).toMatch(/^STATE .*\n(accepted .*\n)+\n.* is trusted\.\n$/);
  await box.kitbag("trust", "--revoke");
  expect(await isTrusted()).toBe(false);
});

test("match says that nothing matches only of a whole library, and otherwise what is missing", async () => {
  const box = sandbox({ project: { "kitbag.json": '{ "packages": { "kit": { "url": "../kit" } } }' } });
  const cannotTell = (why) => ({
    status: 0,
    stdout: "Cannot tell whether a skill matches: part of the library is missing.\n",
    stderr: expect.stringContaining(why),
  });
  const runs = [["zebra"], ["zebra", "--trust"], ["zebra", "--built-in-only"], ["kitbag-guide", "--json"]];
  expect(await Promise.all(runs.map((args) => box.kitbag("match", ...args)))).toMatchObject([
    cannotTell("not trusted: package kit"),
    cannotTell("kit is not fetched"),
    { status: 0, stdout: "No skill matches.\n" },
    { stdout: expect.stringContaining('"complete": false') },
  ]);
});

test("a deleted working directory is named, without a stack trace", async () => {
  const box = sandbox({ project: { "gone/": "" } });
  const script = 'node -e "fs.rmdirSync(process.cwd())" && node "$0" list';
  expect(await run("sh", ["-c", script, CLI], { ...box.options, cwd: `${box.project}/gone` })).toMatchObject({
    status: 1,
    stderr: "error: The working directory has been deleted\n  Change to another.\n",
  });
});
