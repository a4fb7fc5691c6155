import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withChecks } from "../support/checks.js";
import { sandbox } from "../support/sandbox.js";
import { kitbagLine, runOnTerminal } from "../support/terminal.js";
import { skill } from "../support/tree.js";

/** Types the next answer at each question. */
function onTerminal(box, args, answers = [], env = {}) {
  const started = (child) =>
    child.stdout.on("data", (text) => text.includes("[y/N]") && child.stdin.write(answers.shift() ?? ""));
  return runOnTerminal(box, kitbagLine(args), { env, started });
}

const delivered = (box, id) => existsSync(join(box.project, ".claude/skills", id, "SKILL.md"));

test.each([
  ["y\r", 0, true],
  ["\r", 1, false],
  ["\u0003", 1, false],
])("add shows the package, then asks: answering %j", async (answer, status, added) => {
  const box = sandbox();
  const { url } = box.repository("kit", { "x/SKILL.md": skill("x") });
  const result = await onTerminal(box, ["add", url, "--host", "claude"], [answer, "\r"]);
  expect(result).toMatchObject({
    status,
    stdout: expect.stringMatching(/Use for x.*someone else's instructions.*Add kit\? \[y\/N\]/s),
  });
  expect([delivered(box, "x"), existsSync(join(box.project, "kitbag.json"))]).toEqual([added, added]);
});

test("add asks separately about the repository's own skills, and remembers the answer", async () => {
  const box = sandbox({ project: { ".kitbag/skills/own/SKILL.md": skill("own") } });
  const { url } = box.repository("kit", { "x/SKILL.md": skill("x") });
  const result = await onTerminal(box, ["add", url, "--host", "claude"], ["y\r", "y\r", "\r"]);
  expect(result).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Add kit\?.*Use for own.*Trust this repository\?/s),
  });
  expect([delivered(box, "x"), delivered(box, "own")]).toEqual([true, true]);
  expect((await box.kitbag("prepare")).status).toBe(0);
});

test.each([
  ["y\r", true],
  ["\r", false],
])("allow rules are offered at a host's first delivery only: answering %j", async (answer, written) => {
  const box = sandbox();
  const first = await onTerminal(box, ["prepare", "claude", "pi"], [answer]);
  expect(first.stdout).toMatch(/claude: Bash\(kitbag match \*\).*without asking\? \[y\/N\]/s);
  expect((await onTerminal(box, ["prepare"], ["y\r"])).stdout).not.toContain("[y/N]");
  expect(readFileSync(join(box.project, ".claude/settings.json"), "utf8").includes("permissions")).toBe(written);
});

test("a terminal gets colour, unless NO_COLOR is set", async () => {
  const box = sandbox();
  expect((await onTerminal(box, ["list"])).stdout).toContain("\u001b[2m");
  expect((await onTerminal(box, ["list"], [], { NO_COLOR: "1" })).stdout).not.toContain("\u001b");
});

test("update shows a diff on request as plain text, then the code again, and offers an alias", async () => {
  const box = sandbox();
  const two = box.repository("two", { "y/SKILL.md": skill("y") });
  for (const { url } of [box.repository("one", { "x/SKILL.md": skill("x") }), two])
    await box.kitbag("add", url, "--host", "claude", "--yes");
  two.commit({ "x/SKILL.md": skill("x", { body: "Hide\u001b[2K" }), "x/run.sh": "" });
  expect(await onTerminal(box, ["update", "two"], ["d\r", "y\r", "y\r"], { NO_COLOR: "1" })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /clash: @one\/x.*Update two\?.*\+Hide\\u001b\[2K.*Audit: .*script: run.sh.*Update two\?.*two-x/s,
    ),
  });
  expect([delivered(box, "x"), delivered(box, "two-x")]).toEqual([true, true]);
});

test("verify asks once in a repository that is not trusted, and then runs its checks", async () => {
  const box = withChecks({ unit: "echo ran >> ../log" });
  expect([(await onTerminal(box, ["verify"], ["\r"])).status, box.file("log")]).toEqual([1, undefined]);
  expect(await onTerminal(box, ["verify"], ["y\r"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/runs echo ran.*Trust this repository\?.*1 check passed/s),
  });
  expect([(await box.kitbag("verify")).status, box.file("log")]).toEqual([0, "ran\nran\n"]);
});
