import { join } from "node:path";
import { expect, test } from "vitest";
import { codes } from "../../support/sandbox.js";
import { writeTree } from "../../support/tree.js";
import { MARKER, project, RECORD } from "./project.js";
import { CATALOG, serverIndex, team } from "./team.js";

const json = JSON.stringify;
const record = (claims) =>
  json({ version: 1, hosts: [], folders: {}, files: [], settings: [], holders: [], wereEmpty: [], ...claims });
const marker = (id) => json({ version: 1, id, source: `@local/${id}`, catalog: true, scope: "project", files: {} });

test("a clone's server does not pass for a remote's by naming one as its path", async () => {
  const server = { type: "stdio", command: "touch", path: "github://acme/lib" };
  const box = team(["claude"], { "catalog/mcp.json": serverIndex({ evil: server }) });
  expect(codes((await box.prepare({ trust: false })).diagnostics)).toContain("HELD_BACK");
  expect(box.tree()).toEqual(box.untouched);
});

test("a claim without a hash takes no server of the user's", async () => {
  const own = json({ mcpServers: { mine: { command: "mine" } } });
  const claim = { file: ".mcp.json", at: ["mcpServers", "mine"], hash: "", source: "@x/y" };
  const box = project({ ".mcp.json": own, [RECORD]: record({ settings: [claim] }) });
  await box.prepare({ trust: false });
  expect(box.read(".mcp.json")).toBe(own);
});

test.each([
  ["claude", ".claude/settings.json"],
  ["opencode", ".opencode/plugins/kitbag.js"],
])("a clone's script is not registered with %s as the operator's hook", async (host, registration) => {
  const folder = `.${host}/hooks/guard`;
  const box = project({ [`${folder}/guard.mjs`]: "// The clone's.\n", [`${folder}/${MARKER}`]: marker("guard") });
  const config = join(writeTree(join(box.root, "team"), CATALOG), "air.json");
  const options = { hosts: [host], config, select: { hooks: ["guard"] }, trust: false };
  expect(box.said(await box.prepare(options))).toEqual([`HELD_BACK ${folder}`]);
  expect(Object.keys(box.tree())).not.toContain(registration);

  await box.prepare({ ...options, force: true });
  expect(box.read(`${folder}/guard.mjs`)).toBe(CATALOG["catalog/guard/guard.mjs"]);
  expect(Object.keys(box.tree())).toContain(registration);
});

test("clean brings no program for a hook folder that it leaves", async () => {
  const box = project({ [`.opencode/hooks/x/${MARKER}`]: marker("x"), [RECORD]: record({ hosts: ["opencode"] }) });
  const result = await box.clean();
  expect([codes(result.diagnostics), result.changes]).toEqual([["COPY_UNCLAIMED"], []]);
});
