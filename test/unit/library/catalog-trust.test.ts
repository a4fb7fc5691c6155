// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a catalog spells its variables this way

import { join } from "node:path";
import { expect, test } from "vitest";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { HOSTS } from "../../../src/hosts/hosts.js";
import { init } from "../../../src/install/init.js";
import { trustRepository } from "../../../src/library/review-trust.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { trustRepository as trustAll } from "../../../src/trust.js";
import { accept, sandbox } from "../../support/sandbox.js";
import { executable, writeTree } from "../../support/tree.js";
import { catalog, withNamedCatalog } from "./catalog-support.js";

const DB = { command: "npx", args: ["db mcp"], env: { URL: "${DB_URL}" } };
const WIKI = { type: "sse", command: undefined, url: "https://wiki.example/mcp", headers: { Key: "${KEY}" } };
const TEAM = {
  hooks: { guard: { references: ["rules"] } },
  references: { rules: { path: "RULES.md" } },
  mcp: { db: DB, wiki: WIKI },
  files: { "RULES.md": "Rules" },
};

const review = async (options) => (await trustRepository({ ...options, confirm: async () => false })).requests;
const pending = async (options) =>
  (await review(options)).filter(({ accepted }) => !accepted).map(({ kind, name }) => `${kind} ${name}`);

test("a repository's hooks and servers are shown with what they run or reach", async () => {
  const box = sandbox({ project: catalog(TEAM) });
  expect(await review(box.options)).toMatchObject([
    { kind: "catalog", name: "air.json" },
    { kind: "hook", name: "guard", summary: "on pre_tool_call runs node ./run.mjs" },
    { kind: "server", name: "db", summary: "runs URL='${DB_URL}' npx 'db mcp'" },
    { kind: "server", name: "wiki", summary: "connects to https://wiki.example/mcp, sending Key: ${KEY}" },
  ]);
});

const servers = (mcp) => catalog({ ...TEAM, mcp: { ...TEAM.mcp, ...mcp } });

test.each([
  ["a hook's script", { "hooks/guard/run.mjs": "// other" }, ["hook guard"]],
  ["a hook's new file", { "hooks/guard/lib/more": executable("") }, ["hook guard"]],
  ["a hook's reference", { "RULES.md": "Other" }, ["hook guard"]],
  [
    "a hook's x-config",
    catalog({ ...TEAM, hooks: { guard: { references: ["rules"], "x-config": { a: 1 } } } }),
    ["hook guard"],
  ],
  ["a server's argument", servers({ db: { ...DB, args: ["other"] } }), ["server db"]],
  ["a server's variable", servers({ db: { ...DB, env: { URL: "${TOKEN}" } } }), ["server db"]],
  ["a server's URL", servers({ wiki: { ...WIKI, url: "https://other.example" } }), ["server wiki"]],
  ["a server's header", servers({ wiki: { ...WIKI, headers: { Key: "${TOKEN}" } } }), ["server wiki"]],
  ["a description", servers({ db: { ...DB, description: "Reworded." } }), []],
])("after a change to %s, just what would run differently is asked about", async (_name, change, asked) => {
  const box = sandbox({ project: catalog(TEAM) });
  await trustRepository({ ...box.options, confirm: accept });
  writeTree(box.project, change);
  expect(await pending(box.options)).toEqual(asked);
});

test("a worktree needs no second answer", async () => {
  const box = sandbox({ project: catalog(TEAM) });
  await trustRepository({ ...box.options, confirm: accept });
  box.git(box.project, "add", "--all");
  box.git(box.project, "commit", "--message", "Catalog");
  box.git(box.project, "worktree", "add", "../second");
  expect(await pending({ ...box.options, cwd: `${box.root}/second` })).toEqual([]);
});

test("named and personal catalogs ask for nothing", async () => {
  const box = withNamedCatalog(TEAM, { home: catalog({ hooks: { mine: {} }, skills: { x: {} } }, ".air/") });
  expect(await review(box.named)).toEqual([]);
});

test("a repository's server counts as an integration only while it is accepted", async () => {
  const box = sandbox({ project: catalog(TEAM) });
  const hasDb = async () =>
    (await (await openLibrary(box.options)).capabilities()).integrations.some(({ id }) => id === "db");
  expect(await hasDb()).toBe(false);
  await trustRepository({ ...box.options, confirm: accept });
  expect(await hasDb()).toBe(true);
  writeTree(box.project, servers({ db: { command: "other" } }));
  expect(await hasDb()).toBe(false);
});

test("a catalog that another stands in for, or that lies further down, is not trusted unseen", async () => {
  const box = withNamedCatalog({}, { project: { ...catalog(TEAM), ...catalog({}, "apps/web/") } });
  box.env.AIR_CONFIG = box.config;
  await init({ ...box.options, hosts: ["claude"] });
  expect((await pending(box.options)).filter((request) => request.startsWith("catalog"))).toEqual([
    "catalog air.json",
    "catalog apps/web/air.json",
  ]);
});

const askedAbout = async (options) =>
  (await trustAll({ ...options, confirm: async () => false })).requests
    .filter(({ accepted }) => !accepted)
    .map(({ name }) => name);

test("kitbag's own server needs no yes in any host's file, unless its files were changed", async () => {
  const hosts = HOSTS.map(({ id }) => id);
  const box = sandbox({ project: { "kitbag.json": JSON.stringify({ hosts, gateway: { mcp: hosts } }) } });
  await trustAll({ ...box.options, confirm: accept });
  const delivered = (await prepare(box.options)).hosts.flatMap(({ servers }) => servers);
  expect([delivered.length, await askedAbout(box.options)]).toEqual([hosts.length, []]);

  writeTree(box.project, { ".claude/servers/kitbag/kitbag-server.mjs": "// Another program." });
  expect(await askedAbout(box.options)).toEqual(["kitbag in .mcp.json"]);
});

test.each(["a named catalog", "a secrets file"])("nor does what prepare wrote from %s", async (from) => {
  const contents = { mcp: { db: DB, wiki: WIKI } };
  const isNamed = from === "a named catalog";
  const box = withNamedCatalog(contents, { project: isNamed ? {} : catalog(contents) });
  writeTree(box.root, { "secrets.json": '{ "DB_URL": "db://plum", "KEY": "plum" }' });
  await trustAll({ ...box.options, confirm: accept });
  const options = isNamed ? box.named : { ...box.options, secretsFile: join(box.root, "secrets.json") };
  const { hosts } = await prepare({
    ...options,
    hosts: ["claude", "opencode"],
    select: { mcpServers: ["db", "wiki"] },
  });
  expect(hosts.map(({ servers }) => servers.map(({ id }) => id))).toEqual([
    ["db", "wiki"],
    ["db", "wiki"],
  ]);
  expect(await askedAbout(box.options)).toEqual([]);

  writeTree(box.project, { ".mcp.json": JSON.stringify({ mcpServers: { db: { command: "another" } } }) });
  expect(await askedAbout(box.options)).toEqual(["db in .mcp.json"]);
});
