import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { evidenceFolder } from "../../../src/evidence/folders.js";
import { init } from "../../../src/install/init.js";
import { withPermit } from "../../../src/permits/with-permit.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { readEvents } from "../../../src/stats/log.js";
import { trustRepository } from "../../../src/trust.js";
import { checkEvidence, freshEvidence } from "../../../src/verify/evidence.js";
import { verify } from "../../../src/verify/run-checks.js";
import { CHECKS_FILE, checksToml, withChecks } from "../../support/checks.js";
import { accept, codes, plainSettings, sandbox } from "../../support/sandbox.js";
import { expectEnded, FAMILY, pidsIn } from "../../support/scripts.js";
import { executable, readTree, skill, writeTree } from "../../support/tree.js";

const statusOf = async (box) => (await freshEvidence(box.options)).status;
const storeOf = (box) => evidenceFolder(openWorkspace(box.options), "verify");
const commit = (box) => [box.git(box.project, "add", "--all"), box.git(box.project, "commit", "-qm", "Change")];
const FAILS_ON_DEMAND = "test ! -f ../fail";

test("outside git, where build output cannot be told from source, no check runs", async () => {
  const box = withChecks({ unit: "true" });
  rmSync(join(box.project, ".git"), { recursive: true });
  await expect(verify(box.trusted)).rejects.toMatchObject({ code: "NOT_A_REPOSITORY" });
});

test("a pass belongs to the tree's content, and is kept outside it", async () => {
  const box = withChecks({ unit: "echo ran >> ../log" });
  const before = readTree(box.project);
  expect(await statusOf(box)).toBe("missing");
  expect(await verify(box.trusted)).toMatchObject({ status: "passed", scope: "final", diagnostics: [] });
  expect(readTree(box.project)).toEqual(before);
  commit(box);
  expect(await statusOf(box)).toBe("passed");

  box.write({ "a.txt": "b", "new.txt": "" });
  expect(await freshEvidence(box.options)).toMatchObject({
    passed: false,
    reason: "The tree has changed since the checks passed: a.txt, new.txt",
    diagnostics: [{ code: "EVIDENCE_STALE" }],
  });
  box.write({ "a.txt": "a" });
  rmSync(join(box.project, "new.txt"));
  expect([await statusOf(box), box.file("log")]).toEqual(["passed", "ran\n"]);

  box.git(box.project, "worktree", "add", "-q", "../other");
  expect((await freshEvidence({ ...box.options, cwd: join(box.root, "other") })).status).toBe("missing");
  expect(readEvents(openWorkspace(box.options)).records).toMatchObject([{ event: { type: "checks", passed: true } }]);
});

test("every check runs, from the project's root, and a failure keeps its output in order and in private", async () => {
  const box = withChecks(
    { bad: "echo 1; echo 2 >&2; echo 3; exit 4", broken: "if", good: "test -f a.txt" },
    { "in/": "" },
  );
  const { status, checks, diagnostics } = await verify({ ...box.trusted, cwd: join(box.project, "in") });
  expect([status, codes(diagnostics)]).toEqual(["failed", ["CHECKS_FAILED"]]);
  expect(checks).toMatchObject([
    { status: "failed", reason: "exited with 4", output: "1\n2\n3" },
    { status: "failed", output: expect.stringMatching(/syntax error/i) },
    { status: "passed" },
  ]);
  expect([readFileSync(checks[0].log, "utf8"), statSync(checks[0].log).mode & 0o077]).toEqual(["1\n2\n3\n", 0]);
});

test("a check can write to /dev/stderr and /dev/stdout by name", async () => {
  const box = withChecks({ unit: "echo 1 > /dev/stderr && echo 2 > /dev/stdout && exit 3" });
  expect((await verify(box.trusted)).checks).toMatchObject([{ reason: "exited with 3", output: "1\n2" }]);
});

test("no checks are never a pass", async () => {
  const plain = sandbox();
  const none = withChecks({ quick: { command: "true", final_check: false } });
  for (const { options } of [plain, withChecks({}), none])
    expect(await verify({ ...options, trust: true })).toMatchObject({ status: "no-checks" });
  expect((await verify({ ...none.trusted, changed: true })).status).toBe("passed");
  expect([await statusOf(plain), await statusOf(none)]).toEqual(["no-checks", "partial"]);
});

test("--check is no evidence, and --changed opens the test gate alone", async () => {
  const box = withChecks({ web: { command: "true", paths: ["web"] }, api: { command: "true", paths: ["api"] } });
  const gates = async () => [
    (await checkEvidence(openWorkspace(box.options), { need: "changed" })).status,
    await statusOf(box),
  ];
  commit(box);
  box.write({ "web/page.html": "" });
  await expect(verify({ ...box.trusted, checks: ["wbe"] })).rejects.toMatchObject({ hint: "Did you mean web?" });
  await expect(verify({ ...box.trusted, checks: [] })).rejects.toMatchObject({ code: "USAGE" });
  expect((await verify({ ...box.trusted, checks: ["web", "api"] })).status).toBe("passed");
  expect(await gates()).toEqual(["partial", "partial"]);
  expect(await verify({ ...box.trusted, changed: true })).toMatchObject({ status: "passed", omitted: ["api"] });
  expect(await gates()).toEqual(["passed", "partial"]);
  commit(box);
  box.git(box.project, "mv", "web", "api");
  expect(await verify({ ...box.trusted, changed: true })).toMatchObject({ scope: "final", omitted: [] });
  expect(await gates()).toEqual(["passed", "passed"]);
});

test("a check that leaves the tree changed is no pass", async () => {
  const box = withChecks({ build: "echo > out.js" });
  const diagnostics = [{ code: "TREE_CHANGED", hint: expect.stringContaining(".gitignore") }];
  expect(await verify(box.trusted)).toMatchObject({ status: "tree-changed", touched: ["out.js"], diagnostics });
  expect(await freshEvidence(box.options)).toMatchObject({
    reason: expect.stringMatching(/ran: out\.js$/),
    diagnostics,
  });
});

test("a check that rewrites a file with the same bytes passes, and only it runs twice, and only once", async () => {
  const box = withChecks({ build: "printf a > a.txt; printf b >> ../log", unit: "printf u >> ../log" });
  for (const log of ["bub", "bubbu"]) {
    expect(await verify(box.trusted)).toMatchObject({ status: "passed", touched: [], diagnostics: [] });
    expect([await statusOf(box), box.file("log")]).toEqual(["passed", log]);
  }
});

/** Acts as someone who edits beside the run: just before its nth check, the files are set to `edits[n]`. */
const editing = (box, ...edits) => ({
  ...box.trusted,
  onEvent: ({ type }) => type === "started" && box.write(edits.shift() ?? {}),
});

test("checks that passed only on an edit that was put back fail", async () => {
  const box = withChecks({
    first: "true",
    unit: 'read -r text < a.txt; echo $text >> ../log; test "$text" = b',
    last: "true",
  });
  const { checks } = await verify(editing(box, { "a.txt": "b" }, {}, { "a.txt": "a" }));
  expect([box.file("log"), checks[1].status, await statusOf(box)]).toEqual(["b\na\n", "failed", "failed"]);
});

test("a second round in which other files are written is no pass, and teaches nothing", async () => {
  const box = withChecks({ unit: "printf u >> ../log" }, { "b.txt": "b" });
  const result = await verify(editing(box, { "a.txt": "a" }, { "b.txt": "b" }));
  expect([result.touched, await statusOf(box)]).toEqual([["b.txt"], "tree-changed"]);
  expect([(await verify(editing(box, { "b.txt": "b" }))).status, box.file("log")]).toEqual(["passed", "uuuu"]);
});

test("an edit that stays, to the very file that a check runs again for, is no pass", async () => {
  const box = withChecks({ unit: "true" });
  const result = await verify(editing(box, { "a.txt": "a" }, { "a.txt": "b" }));
  expect(result).toMatchObject({ status: "tree-changed", touched: ["a.txt"] });
});

test("a file that one check rewrites is still watched during the others", async () => {
  const box = withChecks({ build: "printf a > a.txt", unit: "printf u >> ../log" });
  await verify(box.trusted);
  await verify(editing(box, {}, { "a.txt": "a" }));
  expect(box.file("log")).toBe("uuu");
});

test("of a command's several lines, any can fail it", async () => {
  const box = withChecks({ lines: "false\necho done", tolerant: "false || true\necho done" });
  expect((await verify(box.trusted)).checks).toMatchObject([{ status: "failed" }, { status: "passed" }]);
});

test("a project that git ignores is refused, since no edit would make it stale", async () => {
  const inner = { "lab/kitbag.json": "{}", [`lab/${CHECKS_FILE}`]: checksToml({ unit: "true" }), ".gitignore": "lab" };
  const box = withChecks({}, inner);
  await expect(verify({ ...box.trusted, cwd: join(box.project, "lab") })).rejects.toMatchObject({
    code: "PROJECT_IGNORED",
  });
});

test("--changed names a path that fits no file, if its check is left out", async () => {
  const box = withChecks({
    text: { command: "true", paths: ["*.txt", "gone"] },
    web: { command: "true", paths: ["*.{ts,txt}", ".kitbag"] },
  });
  commit(box);
  box.write({ "a.txt": "b" });
  expect((await verify({ ...box.trusted, changed: true, dryRun: true })).diagnostics).toMatchObject([
    { code: "PATHS_UNMATCHED", message: "web was left out, but no file fits its path *.{ts,txt}" },
  ]);
});

test("ignored output changes nothing, and evidence is stale once an ignored verify.toml names other checks", async () => {
  const box = withChecks({ build: "echo > out.js" }, { ".gitignore": "out.js\n.kitbag\n" });
  expect((await verify(box.trusted)).status).toBe("passed");
  box.write({ [CHECKS_FILE]: checksToml({ build: "false" }) });
  expect(await freshEvidence(box.options)).toMatchObject({
    status: "stale",
    reason: expect.stringMatching(/not those/),
  });
});

test("a later failure voids a pass, even if the clock went back", async () => {
  const box = withChecks({ unit: FAILS_ON_DEMAND });
  await verify(box.trusted);
  writeTree(box.root, { fail: "" });
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() - 3_600_000);
  onTestFinished(() => clock.mockRestore());
  await verify({ ...box.trusted, checks: ["unit"] });
  expect(await freshEvidence(box.options)).toMatchObject({ reason: "Failed on this tree: unit (exited with 1)" });
  rmSync(join(box.root, "fail"));
  await verify(box.trusted);
  expect(await statusOf(box)).toBe("passed");
});

test("a pass that ends last does not hide a failure that overlapped it", async () => {
  const wait = `node -e 'fs.writeFileSync("../waits", "y"); setInterval(() => fs.existsSync("../go") && process.exit(), 20)'`;
  const box = withChecks({ unit: { kind: "custom", command: `test ! -f ../waits && ${wait}` } });
  const slow = verify(box.trusted);
  await expect.poll(() => box.file("waits"), { timeout: 60_000 }).toBe("y");
  expect((await verify(box.trusted)).status).toBe("failed");
  writeTree(box.root, { go: "" });
  expect(await slow).toMatchObject({ status: "passed", diagnostics: [{ code: "PASS_OUTWEIGHED" }] });
  expect(await statusOf(box)).toBe("failed");
});

test("the store is bounded, and a damaged or newer run is an error that names it", async () => {
  const box = withChecks({ unit: "true" });
  await verify(box.trusted);
  const [first] = readdirSync(storeOf(box)).map((name) => join(storeOf(box), name));
  const text = readFileSync(first, "utf8");
  for (let turn = 1; turn <= 30; turn++)
    writeFileSync(join(storeOf(box), `${String(turn).padStart(15, "0")}-00000000.json`), text);
  await verify(box.trusted);
  expect(readdirSync(storeOf(box))).toHaveLength(20);
  for (const [content, code] of Object.entries({ "{": "CHECK_RUN_INVALID", '{"version":2}': "CHECK_RUN_NEWER" })) {
    writeFileSync(first, content);
    for (const job of [verify, freshEvidence])
      await expect(job(box.trusted)).rejects.toMatchObject({ code, path: first });
  }
});

test("a timeout is no pass, though the command then exits 0", async () => {
  const hang = "trap 'exit 0' TERM; node -e 'setInterval(Date, 1e3)' & wait";
  const box = withChecks({ slow: { command: hang, timeout_secs: 1 }, next: "true" });
  const result = await verify(box.trusted);
  expect(result.checks).toMatchObject([{ status: "timed-out", reason: "timed out after 1 s" }, { status: "passed" }]);
  expect([result.status, await statusOf(box)]).toEqual(["failed", "failed"]);
});

test("a signal ends the check with all that it started", async () => {
  const box = withChecks({ slow: `cd ..; ${FAMILY}`, next: "true" });
  const stop = new AbortController();
  const running = verify({ ...box.trusted, signal: stop.signal });
  const pids = await pidsIn(box);
  stop.abort();
  expect((await running).checks.map(({ status }) => status)).toEqual(["interrupted", "not-run"]);
  await expectEnded(pids);
  expect(await statusOf(box)).toBe("interrupted");
});

test.each([
  ["command", { kind: "custom", command: "./build.sh" }],
  ["kind", { kind: "integration", command: "echo ran >> ../log" }],
])("a check that is heavy by its %s waits for the permit, and a signal ends the wait", async (_, check) => {
  const box = withChecks({ check }, { "build.sh": executable("#!/bin/sh\necho ran >> ../log") });
  const stop = new AbortController();
  const onEvent = ({ type, message }) => type === "waiting" && message.includes("`make`") && stop.abort("SIGINT");
  const held = await withPermit(openWorkspace(box.options), "make", {}, () =>
    verify({ ...box.trusted, signal: stop.signal, onEvent }),
  );
  expect([held.status, box.file("log")]).toEqual(["interrupted", undefined]);
  expect([(await verify(box.trusted)).status, box.file("log")]).toEqual(["passed", "ran\n"]);
});

test("a light check runs while another command holds the permit", async () => {
  const box = withChecks({ lint: { kind: "lint", command: "true" } });
  const stop = new AbortController();
  const onEvent = ({ type }) => type === "waiting" && stop.abort("SIGINT");
  const run = () => verify({ ...box.trusted, signal: stop.signal, onEvent });
  expect((await withPermit(openWorkspace(box.options), "make", {}, run)).status).toBe("passed");
});

test("commands are accepted as they stand, and an unaccepted one does not hold up prepare", async () => {
  const own = { ".kitbag/skills/own/SKILL.md": skill("own"), "kitbag.json": plainSettings({ hosts: ["claude"] }) };
  const box = withChecks({ unit: "echo 1 >> ../log", lint: "true" }, own);
  const asked = [];
  const answer = (yes) => async (_, requests) => asked.push(requests.map(({ kind, name }) => `${kind} ${name}`)) && yes;
  await expect(verify({ ...box.options, confirmTrust: answer(false) })).rejects.toMatchObject({
    code: "REPOSITORY_UNTRUSTED",
  });
  expect((await trustRepository({ ...box.options, confirm: answer(true) })).trusted).toBe(true);
  expect((await verify(box.options)).status).toBe("passed");

  box.write({ [CHECKS_FILE]: checksToml({ unit: "echo 2 >> ../log", lint: { command: "true", timeout_secs: 9 } }) });
  await expect(verify(box.options)).rejects.toMatchObject({
    code: "CHECKS_UNTRUSTED",
    message: expect.stringMatching(/of unit$/),
  });
  expect((await prepare(box.options)).diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect((await trustRepository({ ...box.options, confirm: async () => false })).trusted).toBe(false);
  expect([(await verify({ ...box.options, dryRun: true })).status, box.file("log")]).toEqual(["planned", "1\n"]);
  expect((await verify({ ...box.options, confirmTrust: answer(true) })).status).toBe("passed");
  expect((await verify(box.options)).status).toBe("passed");
  const all = ["skill own", "check unit", "check lint"];
  expect([asked, box.file("log")]).toEqual([[all, all, ["check unit"]], "1\n2\n2\n"]);
});

test("the trust that init gives unasked covers discovered checks only where there is no remote", async () => {
  const box = sandbox({ project: { "go.mod": "" } });
  writeTree(box.bin, { go: executable("#!/bin/sh\n"), npm: executable("#!/bin/sh\n") });
  expect((await init({ ...box.options, prepare: false })).trusted).toBe(true);
  expect((await verify(box.options)).status).toBe("passed");
  box.git(box.project, "remote", "add", "origin", "../theirs");
  await expect(verify(box.options)).rejects.toMatchObject({ code: "CHECKS_UNTRUSTED" });
  await trustRepository({ ...box.options, confirm: accept });
  writeTree(box.project, { "package.json": '{"scripts":{"lint":"eslint"}}' });
  expect((await verify(box.options)).checks.map(({ status }) => status)).toEqual(["passed", "passed", "passed"]);
});

test("a broken verify.toml is reported by trust, and what it later says is still asked about", async () => {
  const box = withChecks({ Bad: "true" });
  expect(codes((await trustRepository({ ...box.options, confirm: accept })).diagnostics)).toEqual(["CHECKS_INVALID"]);
  box.write({ [CHECKS_FILE]: checksToml({ good: "true" }) });
  await expect(verify(box.options)).rejects.toMatchObject({ code: "CHECKS_UNTRUSTED" });
});

test("policy.shell denies checks, or asks first", async () => {
  const box = withChecks({ unit: "echo ran >> ../log" });
  const policy = (shell) => box.write({ "kitbag.json": JSON.stringify({ policy: { shell } }) });
  policy("deny");
  await expect(verify({ ...box.trusted, confirm: accept })).rejects.toMatchObject({ code: "CHECKS_DENIED" });
  policy("ask");
  await expect(verify(box.trusted)).rejects.toMatchObject({ code: "NOT_CONFIRMED" });
  expect([(await verify({ ...box.trusted, confirm: accept })).status, box.file("log")]).toEqual(["passed", "ran\n"]);
});
