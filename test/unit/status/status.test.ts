import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newArtifact } from "../../../src/authoring/new-artifact.js";
import { sha256 } from "../../../src/base/hash.js";
import { addPackage } from "../../../src/install/add.js";
import { init } from "../../../src/install/init.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { projectStatus } from "../../../src/status/status.js";
import { startWorkflow } from "../../../src/workflow/start.js";
import { accept, sandbox } from "../../support/sandbox.js";
import { readTree, skill, writeTree } from "../../support/tree.js";

const CLAUDE = { ".claude/settings.json": "{}" };

/** Fails if looking wrote anything. */
async function look(box, more = {}) {
  const before = readTree(box.root);
  const status = await projectStatus({ ...box.options, ...more });
  expect(readTree(box.root)).toEqual(before);
  return { ...status, next: status.next.command, states: status.deliveries.map(({ state }) => state) };
}

test("outside a project it leads to the global delivery", async () => {
  const box = sandbox({ home: { ...CLAUDE, "notes/": "" } });
  for (const cwd of [box.home, join(box.home, "notes")])
    expect(await look(box, { cwd })).toMatchObject({ project: null, next: "kitbag prepare --global claude" });
  await prepare({ ...box.options, global: true, hosts: ["claude"] });
  expect(await look(box, { cwd: box.home })).toMatchObject({
    states: ["current"],
    next: "kitbag add <git url> --global",
  });
});

test("a full ~/.claude/skills leads to stow", async () => {
  const description = "Use when the moon is full. ".repeat(30);
  const own = Array.from({ length: 12 }, (_, n) => [`.claude/skills/s${n}/SKILL.md`, skill(`s${n}`, { description })]);
  expect(await look(sandbox({ home: Object.fromEntries(own) }))).toMatchObject({
    skills: { operator: 12, builtin: 1 },
    ownListing: { host: "claude", skills: 12 },
    next: "kitbag stow",
  });
});

test("it follows a project from its start, through stale and edited output, to a workflow", async () => {
  const box = sandbox({ home: CLAUDE });
  expect(await look(box)).toMatchObject({ project: { root: box.project, awaitsTrust: false }, next: "kitbag init" });
  await init(box.options);
  expect(await look(box)).toMatchObject({ states: ["current"], next: "kitbag add <git url>" });
  writeTree(box.project, { ".kitbag/skills/own/SKILL.md": skill("own") });
  expect(await look(box)).toMatchObject({ skills: { repository: 1 }, states: ["stale"], next: "kitbag prepare" });
  await prepare(box.options);
  expect(await look(box)).toMatchObject({ states: ["current"], next: 'kitbag match "<task>"' });
  await startWorkflow({ ...box.options, task: "Fix the total" });
  expect(await look(box)).toMatchObject({ workflow: { task: "Fix the total" }, next: "kitbag workflow status" });
  writeTree(box.project, { ".claude/skills/own/SKILL.md": "Edited" });
  expect(await look(box)).toMatchObject({ states: ["edited"], next: "kitbag doctor" });
});

test("a fresh clone leads to trust, and then to prepare", async () => {
  const box = sandbox();
  const { url } = box.repository("kit", { "x/SKILL.md": skill("x") });
  await addPackage(url, { ...box.options, hosts: ["codex"], confirm: accept });
  rmSync(join(box.home, ".local"), { recursive: true });
  expect(await look(box)).toMatchObject({ packages: [{ name: "kit", status: "untrusted" }], next: "kitbag trust" });
  expect(await look(box, { trust: true })).toMatchObject({
    packages: [{ status: "not-fetched" }],
    states: ["unknown"],
    next: "kitbag prepare",
  });
});

test("an AIR project leads to prepare, for the host and the catalog that AIR had", async () => {
  const own = sandbox({ home: CLAUDE, project: { "air.json": '{ "name": "team" }' } });
  expect((await look(own)).next).toBe("kitbag trust");
  expect((await look(own, { trust: true })).next).toBe("kitbag prepare claude");

  const box = sandbox({ home: { ".air/air.json": '{ "name": "mine" }' } });
  writeTree(box.home, { [`.air/manifests/${sha256(box.project)}.json`]: '{ "version": 2, "adapter": "codex" }' });
  expect((await look(box)).next).toBe(`kitbag prepare codex --config ${box.home}/.air/air.json`);
});

test.each([
  ["project", "kitbag.json"],
  ["project", "kitbag.lock"],
  ["home", ".config/kitbag/config.json"],
  ["home", ".local/state/kitbag/trust.json"],
])("a damaged file in the %s, %s, is named once, beside what can be read", async (place, file) => {
  const settings = { "kitbag.json": '{ "packages": { "kit": { "url": "../kit" } } }' };
  const box = sandbox({ project: settings });
  writeTree(box[place], { [file]: "{ oops" });
  expect(await look(box)).toMatchObject({
    skills: { builtin: 1 },
    diagnostics: [{ severity: "error", path: join(box[place], file) }],
    next: "kitbag doctor",
  });
});

test("a hook or server that nothing speaks of leads to selecting it", async () => {
  const box = sandbox({ home: CLAUDE });
  await init(box.options);
  await newArtifact("hook", "guard", box.options);
  await prepare({ ...box.options, select: { hooks: ["guard"] } });
  expect((await look(box)).next).toBe("kitbag add <git url>");
  await newArtifact("mcp", "db", box.options);
  expect((await look(box)).next).toBe("kitbag prepare --hook guard --mcp-server db");
  writeTree(box.project, { "kitbag.json": '{ "hosts": ["claude"], "without": { "mcpServers": ["db"] } }' });
  expect((await look(box)).next).toBe("kitbag add <git url>");
});
