// The journeys of docs/teams.md.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { canMount, OWN_MOUNTS, unshare } from "../support/mounts.js";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../support/tree.js";
import { CATALOG } from "../unit/doctor/support.js";

const CI_STEP = ["prepare", "--check", "--frozen", "--trust"];
const UP_TO_DATE = { status: 0, stdout: "The files of claude, codex are up to date.\n" };
const HOSTS = { hosts: ["claude", "codex"] };

const skills = (ids, body) => Object.fromEntries([...ids].map((id) => [`${id}/SKILL.md`, skill(id, { body })]));

test("a choice by flags says how to keep it, and CI then passes without a word about hosts' trust", async () => {
  const project = { ...CATALOG, "kitbag.json": JSON.stringify(HOSTS) };
  const box = sandbox({ project, env: { KITBAG_TRUST: "1" } });
  writeTree(box.bin, { kitbag: link(CLI) });
  const first = await box.kitbag("prepare", "--hook", "guard", "--mcp-server", "db");
  expect(first.stderr).toMatch(/Claude Code waits for your approval.*Codex skips these hooks/s);
  const choice = JSON.parse(/merge it into kitbag.json:\n(.+)\n$/.exec(first.stdout)[1]);
  writeTree(box.project, { "kitbag.json": JSON.stringify({ ...HOSTS, ...choice }) });
  expect(await box.kitbag(...CI_STEP)).toMatchObject({ ...UP_TO_DATE, stderr: "" });

  const { stderr } = await box.kitbag("prepare");
  expect(stderr).toContain("waits for your trust in the hosts themselves\n  `kitbag doctor` gives the 3 steps.\n");
  expect(stderr).not.toContain("Codex skips");
});

test("two branches that updated one package are merged by the manual's steps", async () => {
  const box = sandbox({ env: { KITBAG_TRUST: "1" } });
  const git = (...args) => box.git(box.project, ...args);
  const kit = box.repository("kit", skills("abcdefgh"));
  const added = await box.kitbag("add", kit.url, "--host", "claude", "--host", "codex", "--yes");
  expect(added.stdout).toContain("  + .claude/skills: a, b, c, d, e, f, g, h and 1 more\n");
  expect(added.stdout).toMatch(/\nCommit kitbag.json and kitbag.lock.*\n$/);
  const base = box.repository("project", {}).first;
  const updateOn = async (branch, files) => {
    git("checkout", "-b", branch, base);
    kit.commit(files);
    await box.kitbag("update", "--yes");
    git("commit", "--all", "--message", branch);
    return readTree(join(box.project, ".claude"));
  };
  const ours = await updateOn("ours", skills("a", "Second."));
  await updateOn("theirs", skills("ab", "Third."));
  git("checkout", "ours");
  expect(() => git("merge", "theirs")).toThrow();

  const conflictIn = (file, way) => new RegExp(`${file}:\\d+: The file has a merge conflict\n.*${way}`, "s");
  git("checkout", "--ours", "kitbag.lock");
  expect((await box.kitbag("prepare")).stderr).toMatch(conflictIn("delivered.json", "prepare --force"));
  expect(await box.kitbag("prepare", "--force")).toMatchObject({ status: 0 });
  expect(readTree(join(box.project, ".claude"))).toEqual(ours);
  expect(await box.kitbag(...CI_STEP)).toMatchObject(UP_TO_DATE);
});

test.each(["--ours", "--theirs"])("a server from each of two branches stays kitbag's, with %s", async (side) => {
  const box = sandbox({ env: { KITBAG_TRUST: "1" } });
  const git = (...args) => box.git(box.project, ...args);
  const choose = (...ids) =>
    writeTree(box.project, {
      "air.json": JSON.stringify({ name: "team", mcp: ["./mcp.json"] }),
      "mcp.json": JSON.stringify(Object.fromEntries(ids.map((id) => [id, { type: "stdio", command: `${id}-mcp` }]))),
      "kitbag.json": JSON.stringify({ hosts: ["claude"], select: { mcpServers: ids } }),
    });
  choose("db");
  await box.kitbag("prepare");
  const base = box.repository("project", {}).first;
  for (const id of ["metrics", "logs"]) {
    git("checkout", "-b", id, base);
    choose("db", id);
    await box.kitbag("prepare");
    git("commit", "--all", "--message", id);
  }
  expect(() => git("merge", "metrics")).toThrow();
  expect(readTree(box.project)[".kitbag/prepared.json"]).toContain("<<<<<<<");

  choose("db", "logs", "metrics");
  git("checkout", side, ".mcp.json");
  expect(await box.kitbag("prepare", "--force")).toMatchObject({ status: 0 });
  const servers = () => Object.keys(JSON.parse(readTree(box.project)[".mcp.json"]).mcpServers).sort();
  expect(servers()).toEqual(["db", "logs", "metrics"]);
  expect(JSON.parse(readTree(box.project)[".kitbag/prepared.json"]).hosts).toEqual(["claude"]);
  choose("db");
  await box.kitbag("prepare");
  expect(servers()).toEqual(["db"]);
});

test.each([
  ["kitbag.json", "{\n", '"hosts": []', "}\n"],
  [".claude/settings.json", "{\n", '"model": "a"', "}\n"],
  [".codex/config.toml", "# Ours\n", 'model = "a"', ""],
])("a merge conflict in %s is named as one", async (file, before, line, after) => {
  const text = `${before}<<<<<<< HEAD\n${line}\n=======\n${line}\n>>>>>>> theirs\n${after}`;
  const box = sandbox({ project: { [file]: text } });
  expect(await box.kitbag("prepare", "claude", "codex", "--trust")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(`${file}:2: Not valid (JSON|TOML): it has a merge conflict`),
  });
  expect(readTree(box.project)[file]).toBe(text);
});

test.runIf(canMount)("add blames a full disk, and not the network", async () => {
  const box = sandbox();
  const kit = box.repository("kit", { ...skills("a"), "a/noise.txt": randomBytes(600_000).toString("hex") });
  const script = 'mount -t tmpfs -o size=300k tmpfs "$HOME" && exec "$@"';
  const command = ["sh", "-c", script, "sh", process.execPath, CLI, "add", kit.url, "--yes"];
  const env = { ...box.env, PATH: `${box.env.PATH}:/usr/bin:/bin` };
  expect(await run(unshare, [...OWN_MOUNTS, ...command], { cwd: box.project, env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/The disk is too full to fetch .*\n {2}Free some disk space/),
  });
});

test("a script's `air install` does not stop it", async () => {
  expect(await sandbox().kitbag("air", "install", "--config", "air.json")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Nothing to install/),
    stderr: "",
  });
});

test("after a pull that moves a pin, trust shows the old and the new commit", async () => {
  const box = sandbox();
  const kit = box.repository("kit", skills("a"));
  await box.kitbag("add", kit.url, "--no-prepare", "--yes");
  const lock = readTree(box.project)["kitbag.lock"];
  const moved = "1".repeat(40);
  writeTree(box.project, { "kitbag.lock": lock.replace(kit.first, moved) });
  const { stdout } = await box.kitbag("trust");
  expect(stdout).toMatch(new RegExp(`changed +package +kit .*was: .* at ${kit.first},.*now: .* at ${moved},`, "s"));
});

test("a new hook says how to select it, and following that delivers it", async () => {
  const box = sandbox({ project: { "kitbag.json": "{}" } });
  const { stdout } = await box.kitbag("new", "hook", "guard");
  const [, choice] = /kitbag.json:\n(.+)\nNext: kitbag prepare\n$/.exec(stdout);
  writeTree(box.project, { "kitbag.json": choice });
  expect((await box.kitbag("prepare", "claude")).stdout).toContain("+ .claude/hooks/guard\n");
});
