import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GREETER } from "../support/plugin.js";
import { codes, sandbox } from "../support/sandbox.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const variable = (name) => `\${${name}}`;
const ROOT = variable("CLAUDE_PLUGIN_ROOT");
const SKILL = { "skills/one/SKILL.md": skill("one") };
const newBox = (project) => sandbox({ project, env: { NOTES_KEY: "value-of-the-key" } });
const copies = (folder, name) => Object.entries(readTree(folder)).filter(([path]) => path.endsWith(`/${name}`));
const mottos = (folder) => copies(folder, "motto.txt").map(([, text]) => text);

test("add shows a plugin's hooks, servers and what is not carried, and without consent writes nothing", async () => {
  const box = newBox();
  const { url } = box.repository("kit", GREETER);
  const { status, stdout } = await box.kitbag("add", url, "--host", "claude");
  expect(status).toBe(1);
  expect(stdout.slice(stdout.indexOf("Not carried")).split("\n")).toEqual([
    "Not carried, and the plugins that have them:",
    "  commands: greeter",
    "",
    "1 hook:",
    "  greeter, with 7 files",
    `      SessionStart (startup|clear): ${ROOT}/greet.sh`,
    "",
    "1 MCP server:",
    "  notes, with 7 files",
    `      stdio: node ${ROOT}/server.mjs`,
    `      env: KEY=${variable("NOTES_KEY")}`,
    "      is given your variables: NOTES_KEY",
    "",
    "Hooks and servers start by themselves in every session, and can do whatever you can.",
    "",
  ]);
  expect((await box.json("add", url, "--host", "claude")).package).toMatchObject({
    skills: [],
    hooks: [{ id: "greeter", handlers: [{ event: "SessionStart", matcher: "startup|clear" }] }],
    servers: [{ id: "notes", type: "stdio", variables: ["NOTES_KEY"], files: Object.keys(GREETER).sort() }],
    notCarried: [{ plugin: "greeter", part: "commands" }],
  });
  expect(readTree(box.project)).toEqual({});
});

test("a plugin's hook and server arrive beside the user's own, and remove takes them away", async () => {
  const own = {
    ".mcp.json": '{\n  // Mine\n  "mcpServers": { "mine": { "command": "mine" } }\n}\n',
    ".claude/settings.json": '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "mine" }] }] } }\n',
  };
  const box = newBox(own).withoutOwnParts();
  const added = await box.kitbag("add", box.repository("kit", GREETER).url, "--host", "claude", "--yes");
  expect(added).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Not carried") });
  const tree = readTree(box.project);
  expect(tree[".mcp.json"]).toMatch(/\/\/ Mine.*"mine".*"notes"/s);
  expect(Object.keys(JSON.parse(tree[".claude/settings.json"]).hooks)).toEqual(["Stop", "SessionStart"]);
  expect(mottos(box.project)).toEqual(["pack-light", "pack-light"]);
  expect(JSON.stringify(tree)).not.toContain("value-of-the-key");

  expect(await box.kitbag("prepare", "--check")).toMatchObject({ status: 0 });

  expect(await box.kitbag("remove", "kit")).toMatchObject({ status: 0 });
  const { "kitbag.json": _settings, "kitbag.lock": _lock, ...left } = readTree(box.project);
  expect(left).toEqual(own);
});

test("--skill brings no hook or server and says so; adding the whole package then does", async () => {
  const box = newBox().withoutOwnParts();
  const { url } = box.repository("kit", { ...GREETER, ...SKILL });
  const some = await box.json("add", url, "--skill", "one", "--host", "claude", "--yes");
  expect(some).toMatchObject({ status: 0, package: { hooks: [], servers: [] } });
  expect([codes(some.diagnostics), mottos(box.project)]).toEqual([["PLUGIN_PARTS_NOT_CHOSEN"], []]);

  expect(await box.json("add", url, "--yes")).toMatchObject({ status: 0, package: { hooks: [{ id: "greeter" }] } });
  expect(mottos(box.project)).toHaveLength(2);
});

test.each([[[]], [["--global"]]])("update %j asks when only a hook or server is new or changed", async (scope) => {
  const box = newBox();
  const place = scope.length > 0 ? join(box.home, ".claude") : box.project;
  const kit = box.repository("kit", SKILL);
  await box.kitbag("add", kit.url, "--host", "claude", "--yes", ...scope);

  kit.commit(GREETER);
  expect(await box.json("update")).toMatchObject({
    status: 1,
    packages: [{ status: "declined", skills: [], hooks: [{ change: "added" }], servers: [{ change: "added" }] }],
  });
  expect(mottos(place)).toEqual([]);
  expect(await box.kitbag("update", "--yes")).toMatchObject({ status: 0 });

  kit.commit({ "motto.txt": "pack-more" });
  const declined = await box.kitbag("update");
  expect(declined.status).toBe(1);
  expect(declined.stdout).toMatch(/changed hook greeter.*greet\.sh.*changed file: motto\.txt.*changed server notes/s);
  expect(new Set(mottos(place))).toEqual(new Set(["pack-light"]));
  await box.kitbag("update", "--yes");
  expect(new Set(mottos(place))).toEqual(new Set(["pack-more"]));
});

test("update asks about a server's new address, and not about a file that nothing brings", async () => {
  const box = newBox();
  const server = (url) => ({ ".mcp.json": JSON.stringify({ far: { type: "http", url } }) });
  const kit = box.repository("kit", { ".claude-plugin/plugin.json": "{}", ...server("https://example.com/a") });
  await box.kitbag("add", kit.url, "--host", "claude", "--yes");
  kit.commit({ "README.md": "News" });
  expect(await box.json("update")).toMatchObject({ status: 0, packages: [{ status: "updated", servers: [] }] });
  kit.commit(server("https://example.com/b"));
  expect((await box.json("update")).packages).toMatchObject([
    { status: "declined", servers: [{ change: "changed", url: "https://example.com/b" }] },
  ]);
  expect(readFileSync(join(box.project, ".mcp.json"), "utf8")).toContain("example.com/a");
});

test("a teammate's clone gets a plugin's hook and server only once it is trusted", async () => {
  const box = newBox();
  await box.kitbag("add", box.repository("kit", GREETER).url, "--host", "claude", "--yes");
  const { "kitbag.json": settings, "kitbag.lock": lock } = readTree(box.project);
  const clone = box.repository("clone", { "kitbag.json": settings, "kitbag.lock": lock }).path;
  expect([(await box.kitbag("prepare", { cwd: clone })).status, mottos(clone)]).toEqual([1, []]);
  expect(await box.kitbag("prepare", "--trust", "--yes", { cwd: clone })).toMatchObject({ status: 0 });
  expect(readTree(clone)).toEqual(readTree(box.project));
});

test("a plugin with nothing that is carried is refused with the reason", async () => {
  const box = newBox();
  const { url } = box.repository("kit", { ".claude-plugin/plugin.json": "{}", "agents/a.md": "" });
  expect(await box.json("add", url, "--yes")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "NO_SKILLS", hint: expect.stringContaining("agents") }],
  });
});

test("add names a plugin's uncommitted files, and what a catalog lacks as a package", async () => {
  const box = newBox();
  const { path } = box.repository("kit", { ...GREETER, "air.json": '{ "name": "kit" }' });
  writeTree(path, { "motto.txt": "edited" });
  expect((await box.json("add", path, "--no-prepare", "--yes")).diagnostics).toMatchObject([
    { code: "UNCOMMITTED_SKIPPED", message: expect.stringContaining("motto.txt") },
    { code: "PACKAGE_IS_CATALOG", hint: expect.stringContaining('"catalogs"') },
  ]);
});
