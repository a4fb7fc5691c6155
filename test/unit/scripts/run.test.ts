import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { validate } from "../../../src/authoring/validate.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { trustWithServers } from "../../../src/disclosure/probe/trust-servers.js";
import { skillIndex } from "../../../src/disclosure/skill-index.js";
import { listPage } from "../../../src/mcp/listings.js";
import { withPermit } from "../../../src/permits/with-permit.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { runScript } from "../../../src/scripts/run-script.js";
import { fakeHost, hang } from "../../support/agent.js";
import { accept, CHECKOUT, codes, sandbox } from "../../support/sandbox.js";
import { expectEnded, FAMILY, pidsIn, withScript } from "../../support/scripts.js";
import { readTree, skill, writeTree } from "../../support/tree.js";

const go = (box, options) => runScript({ ...box.options, skill: "kit", name: "go", ...options });
const refusal = (box, options) =>
  go(box, options).then(
    ({ status }) => status,
    ({ code }) => code,
  );
function runsIn(box) {
  const runs = join(box.home, ".local/state/kitbag/scripts");
  return readdirSync(runs).flatMap((name) => (name === "locks" ? [] : join(runs, name)));
}
const FAILS_ONCE = "- run as a: echo ran >> log; echo value\n- run: test -f mended\n- run: echo $a";

test("values and arguments stay text, in commands and in prompts", async () => {
  const awkward = "$(touch x) `touch x` '\"; touch x; {args} $& \\n";
  const box = withScript(
    `- run as v: printf '%s\\n' "$1"\n- agent as r: {v}|{2}|{{v}}\n- run: printf '%s|' "$v" "$r" "$@"`,
  );
  const { calls } = await fakeHost(box, [awkward]);
  expect((await go(box, { args: [awkward, "-b c"] })).output).toBe(`${awkward}|${awkward}|${awkward}|-b c|`);
  expect(calls).toMatchObject([{ prompt: `${awkward}|-b c|{v}`, access: "read" }]);
  expect(readTree(box.project)).toEqual({});
});

test("a command can write to /dev/stdout and /dev/stderr by name", async () => {
  const box = withScript("- run: echo said > /dev/stderr && echo value > /dev/stdout");
  const shown = [];
  const { output } = await go(box, { onEvent: ({ type, text }) => type === "output" && shown.push(text) });
  expect([output.trim(), shown]).toEqual(["value", ["said\n"]]);
});

test("each keeps the order of its list, within its concurrency, and gives a JSON array", async () => {
  const box = withScript('- each a in args as replies: {a}\n- run: printf %s "$replies"', { project: { "sub/": "" } });
  let [running, most] = [0, 0];
  const { calls } = await fakeHost(box, async ({ prompt }) => {
    most = Math.max(most, ++running);
    await expect.poll(() => most, { timeout: 60_000 }).toBe(2);
    if (prompt === "a") await expect.poll(() => calls.length, { timeout: 60_000 }).toBe(4);
    running--;
    return `${prompt}\n!`;
  });
  const cwd = join(box.project, "sub");
  const { output } = await go(box, { cwd, name: "go.md", args: ["a", "b", "c", "d"], concurrency: 2 });
  expect(JSON.parse(output)).toEqual(["a\n!", "b\n!", "c\n!", "d\n!"]);
  expect([most, calls[0].cwd]).toEqual([2, cwd]);
});

test("an empty list starts no agent, and nor does one past the cap", async () => {
  const box = withScript("- each a in args: {a}", { settings: { scripts: { maxElements: 2 } } });
  const { calls } = await fakeHost(box, []);
  expect(await go(box)).toMatchObject({ status: "done", output: "[]\n", diagnostics: [{ code: "LIST_EMPTY" }] });
  expect(codes((await go(box, { args: ["a", "b", "c"] })).diagnostics)).toEqual([
    "FAN_OUT_EXCEEDED",
    "SCRIPT_UNFINISHED",
  ]);
  expect(calls).toEqual([]);
});

test("a value too large for the environment is whole in the shell and in its file, and never silently absent", async () => {
  const big = "é$(x) ".repeat(400_000);
  const box = withScript('- run as big: cat in\n- run: printf %s "$big" > a\n- run: cat "$KITBAG_RESULTS/big" > b', {
    project: { in: big },
  });
  expect(await go(box)).toMatchObject({ status: "done", diagnostics: [{ code: "RESULT_NOT_EXPORTED", line: 2 }] });
  expect([box.file("a") === big, box.file("b") === big]).toEqual([true, true]);
  box.write("- run as big: cat in\n- run: node -p process.env.big");
  expect((await go(box)).diagnostics[0]).toMatchObject({ code: "RESULT_NOT_A_VARIABLE", line: 2 });
});

test.each([
  ['run: echo "$z"', "RESULT_NOT_A_VARIABLE"],
  ["agent: {z}", "RESULT_NOT_TEXT"],
])("a value with a NUL has its file, and %s fails", async (step, code) => {
  const box = withScript(`- run as z: printf 'a\\0b'\n- run: cat "$KITBAG_RESULTS/z" > copy\n- ${step}`);
  await fakeHost(box, []);
  expect((await go(box)).diagnostics[0]).toMatchObject({ code, line: 3 });
  expect(box.file("copy")).toBe("a\0b");
});

test.each([
  ["a syntax error", "- oops", {}, "invalid"],
  ["a command that the shell cannot read", "- run: echo 'open", {}, "invalid"],
  ["no host", "- agent: Hello", {}, "HOST_MISSING"],
  ["a denied shell", "", { settings: { policy: { shell: "deny" } } }, "SCRIPT_DENIED"],
  [
    "a denied write",
    "- agent with write: Hello",
    { project: { "kitbag.json": '{"policy":{"repoWrite":"deny"}}' } },
    "SCRIPT_DENIED",
  ],
  ["no confirmation", "", { settings: { policy: { shell: "ask" } } }, "NOT_CONFIRMED"],
  ["a disabled skill", "", { settings: { skills: { disabled: ["kit"] } } }, "SKILL_DISABLED"],
  ["a closed gate", "", { fields: { "required-integrations": "linear" } }, "INTEGRATION_UNAVAILABLE"],
])("with %s, nothing runs", async (_, step, setUp, code) => {
  const box = withScript(`- run: touch ran\n${step}`, setUp);
  expect([await refusal(box), box.file("ran")]).toEqual([code, undefined]);
});

test("only a step that declares it may write, once confirmed", async () => {
  const box = withScript("- agent: Look\n- agent with write: Edit", { settings: { policy: { repoWrite: "ask" } } });
  const { calls } = await fakeHost(box, () => "Done");
  const asked = [];
  await go(box, { confirm: async (steps) => asked.push(...steps) > 0 });
  expect([asked.map(({ line }) => line), calls.map(({ access }) => access)]).toEqual([[2], ["read", "write"]]);
});

test("a repository's script runs once it is accepted, and not after it changes", async () => {
  const script = ".kitbag/skills/kit/scripts/go.md";
  const box = sandbox({ project: { ".kitbag/skills/kit/SKILL.md": skill("kit"), [script]: "- run: echo one" } });
  expect(await refusal(box, { dryRun: true })).toBe("SCRIPT_UNTRUSTED");
  await trustWithServers({ ...box.options, confirm: accept });
  expect((await go(box)).output).toBe("one\n");
  writeTree(box.project, { [script]: "- run: echo two" });
  await expect(go(box)).rejects.toThrow("changes that you have not accepted");
});

test("a file that trust does not count as a script is not run as one", async () => {
  const box = sandbox();
  writeTree(join(box.project, ".kitbag/skills/kit"), { "SKILL.md": skill("kit"), "Scripts/go.md": "- run: echo one" });
  await trustWithServers({ ...box.options, confirm: accept });
  expect(await refusal(box)).toBe("SCRIPT_NOT_FOUND");
});

test("validate names a script's faults by line, runs nothing, and lets prose be", async () => {
  const box = withScript("- run: touch ran\n- agent: {1} and {2}");
  box.write("- Install it\n\n```yaml\n- run: npm ci\n```", "README");
  box.write("- build: compiles it\n- run: starts the user's app", "notes");
  const found = async () => {
    const { valid, diagnostics } = await validate({ ...box.options, path: "kit" });
    return [valid, ...diagnostics.map(({ severity, path, line }) => `${severity} ${basename(path)}:${line}`)];
  };
  const ofNotes = ["warning notes.md:1", "warning notes.md:2"];
  expect(await found()).toEqual([true, ...ofNotes]);
  box.write("- run: touch ran\n- rum: ls\n- run: if true");
  expect(await found()).toEqual([false, "error go.md:2", "error go.md:3", ...ofNotes]);
  expect(box.file("ran")).toBeUndefined();
});

test("a refused login starts no more agents, and resume takes an edit only to a step with nothing saved", async () => {
  const steps = (prompt, last) => `- agent as list: List\n- each a in list as replies: ${prompt}\n- run: ${last}`;
  const box = withScript(steps("{a}", "false"));
  const { calls } = await fakeHost(box, ['Here:\n["a", "b", "c"]', "A", { fail: "Not logged in" }, "B", "C"]);
  const again = { resume: true, concurrency: 1 };
  expect((await go(box, { concurrency: 1 })).diagnostics[1].message).toBe(
    "1 of 3 elements failed, and 1 never started",
  );
  box.write(steps("{a}!", "false"));
  await expect(go(box, again)).rejects.toMatchObject({ code: "SCRIPT_CHANGED", line: 2 });
  box.write(steps("{a}", "exit 2"));
  expect((await go(box, again)).steps.map(({ status }) => status)).toEqual(["reused", "done", "failed"]);
  box.write(steps("{a}", 'printf %s "$replies"'));
  expect(JSON.parse((await go(box, again)).output)).toEqual(["A", "B", "C"]);
  expect(calls.map(({ prompt }) => prompt)).toEqual(["List", "a", "b", "b", "c"]);
});

test("resume keeps what is done, in private, and refuses what has changed", async () => {
  const box = withScript(FAILS_ONCE);
  expect(await refusal(box, { resume: true })).toBe("NOTHING_TO_RESUME");
  expect((await go(box, { args: ["a"] })).steps.map(({ status }) => status)).toEqual(["done", "failed", "pending"]);
  const folder = runsIn(box)[0];
  const record = join(folder, "run.json");
  expect([folder, record, join(folder, "1")].map((path) => statSync(path).mode & 0o77)).toEqual([0, 0, 0]);

  const again = { args: ["a"], resume: true };
  await expect(go(box, { args: ["b"], resume: true })).rejects.toThrow("had other arguments: a");
  box.write(FAILS_ONCE.replace("value", "other"));
  expect(await refusal(box, again)).toBe("SCRIPT_CHANGED");
  box.write(`New commentary.\n\n${FAILS_ONCE.replace("run: test", "run with timeout 1h: test")}`);
  const text = readFileSync(record, "utf8");
  writeFileSync(record, '{ "version": 2 }');
  expect(await refusal(box, again)).toBe("SCRIPT_STATE_NEWER");
  writeFileSync(record, text);

  writeTree(box.project, { mended: "" });
  expect((await go(box, { ...again, dryRun: true })).steps.map(({ status }) => status)).toEqual([
    "reused",
    "pending",
    "pending",
  ]);
  expect([(await go(box, again)).output, box.file("log"), runsIn(box)]).toEqual(["value\n", "ran\n", []]);
});

test("a heavy command waits for the permit, and names its holder", async () => {
  const box = withScript("- run: touch built", { settings: { permits: { patterns: ["touch"] } } });
  const waits = [];
  const onEvent = ({ type, message }) => type === "waiting" && waits.push(message);
  const [running] = await withPermit(openWorkspace(box.options), "touch other", {}, async () => {
    const started = go(box, { onEvent });
    await expect.poll(() => waits, { timeout: 60_000 }).toEqual([expect.stringContaining("held by `touch")]);
    expect(box.file("built")).toBeUndefined();
    return [started];
  });
  expect([(await running).status, box.file("built")]).toEqual(["done", ""]);
});

test("a second run is refused, and a signal ends the first with all that it started", async () => {
  const box = withScript(`- run: ${FAMILY}`);
  const stop = new AbortController();
  const first = go(box, { signal: stop.signal });
  const pids = await pidsIn(box);
  const second = await refusal(box, { resume: true });
  stop.abort();
  expect([second, (await first).status]).toEqual(["SCRIPT_RUNNING", "interrupted"]);
  await expectEnded(pids);
});

test("a command and an agent time out, and what a command leaves behind ends with it", async () => {
  const box = withScript(
    "- run: node -e 'setInterval(Date, 1e3)' & echo $! > pids\n- run with timeout 1s: node -e 'setInterval(Date, 1e3)'",
  );
  expect((await go(box)).diagnostics[0]).toMatchObject({ code: "COMMAND_TIMEOUT", line: 2 });
  await expectEnded(await pidsIn(box));
  box.write("- agent with timeout 1h: Wait", "slow");
  await fakeHost(box, hang);
  expect((await go(box, { name: "slow", timeoutSeconds: 0.2 })).diagnostics[0].code).toBe("AGENT_TIMEOUT");
});

test("listings count a skill's scripts, and load and a delivered copy say how to run them", async () => {
  const files = { "SKILL.md": skill("kit"), "scripts/go.md": "- run: ls", "scripts/README.md": "- Prose" };
  const box = sandbox().withoutOwnParts();
  writeTree(join(box.project, ".kitbag/skills/kit"), files);
  expect((await (await openLibrary(box.options)).load("kit")).text).not.toContain("kitbag script");

  const options = { ...box.options, trust: true };
  const library = await openLibrary(options);
  expect((await skillIndex(options)).text).toContain("- kit (2 scripts): ");
  expect(listPage(await library.list(), undefined, []).content[0].text).toContain('"Use for kit.","scripts":2');
  expect((await library.load("kit")).text).toMatch(/Run only the one .*\n- `kitbag script kit go`\nResources/);
  await prepare({ ...options, hosts: ["claude"] });
  const copy = readFileSync(join(box.project, ".claude/skills/kit/SKILL.md"), "utf8");
  expect(copy).toMatch(/Steps of kit.\n\n.*Run only the one .*\n- `kitbag script @repo\/kit go`\n\n/);
  expect((await go(box, { trust: true, name: "README" })).diagnostics).toMatchObject([{ code: "NOT_A_SCRIPT" }]);
  await expect(go(box, { trust: true, name: "og" })).rejects.toMatchObject({ hint: expect.stringContaining("go") });
});

test("the example drafts notes from the commits since a tag", async () => {
  const box = sandbox();
  const commit = (subject) => box.git(box.project, "commit", "--allow-empty", "--message", subject);
  commit("Start");
  box.git(box.project, "tag", "v1");
  commit("Fix $(touch x)");
  const { calls } = await fakeHost(box, ["A fix.", "The notes."]);
  const config = join(CHECKOUT, "examples/air.json");
  const { output } = await runScript({ ...box.options, config, skill: "release-notes", name: "draft", args: ["v1"] });
  expect(output).toBe("The notes.\n");
  expect(calls.map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining("Fix $(touch x)"),
    expect.stringContaining("A fix."),
  ]);
});
