import { join } from "node:path";
import { expect, test } from "vitest";
import { openLibrary } from "../../../src/index.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { executable, link, skill, writeTree } from "../../support/tree.js";

const json = JSON.stringify;
const gated = (fields, id = "x") => ({ [`.agents/skills/${id}/SKILL.md`]: skill(id, { fields }) });
const policy = (rules) => ({ ".config/kitbag/config.json": json({ policy: rules }) });
const LINEAR = gated({ "required-integrations": "linear", "external-writes": true });
const SERVERS = { mcpServers: { Linear: { command: "never-run" } } };

async function statuses(box, kind, options = {}) {
  const report = await (await openLibrary({ ...box.options, trust: options.trust })).capabilities(options);
  return Object.fromEntries(report[kind].map(({ id, status }) => [id, status]));
}

test.each(["claude", "codex", undefined])("the matrix of %s", async (host) => {
  expect(await statuses(sandbox(), "capabilities", { host })).toEqual({
    "shell.exec": "operator-controlled",
    "repo.read": "operator-controlled",
    "repo.write": "operator-controlled",
    "git.worktree": "degraded",
    "agent.spawn": "supported",
    "test.run": "supported",
    "artifact.render": "supported",
    "browser.open": "degraded",
    "network.access": "operator-controlled",
  });
});

test.each([
  ["shell", ["shell.exec", "git.worktree", "test.run", "browser.open"]],
  ["repoWrite", ["repo.write", "git.worktree", "artifact.render"]],
  ["network", ["network.access"]],
])("denying %s takes away %j", async (rule, lost) => {
  const all = await statuses(sandbox({ home: policy({ [rule]: "deny" }) }), "capabilities");
  expect(Object.keys(all).filter((id) => all[id] === "unsupported")).toEqual(lost);
});

test("a denied capability refuses a skill that requires it, or depends on one that does", async () => {
  const box = sandbox({
    home: { ...gated({ "required-capabilities": "test.run" }), ...gated({ dependencies: "x" }, "top") },
    project: { "kitbag.json": json({ policy: { shell: "deny" } }) },
  });
  const library = await openLibrary(box.options);
  for (const id of ["x", "top"]) {
    await expect(library.load(id)).rejects.toMatchObject({
      code: "CAPABILITY_UNSUPPORTED",
      message: 'x requires test.run, but policy.shell is "deny"',
    });
  }
  expect((await library.show("x")).skill.instructions).toBe("Steps of x.");
});

test("asking admits a load, and a denied optional capability is only a warning", async () => {
  const fields = { "required-capabilities": "test.run", "optional-capabilities": "network.access" };
  const box = sandbox({ home: { ...gated(fields), ...policy({ shell: "ask", network: "deny" }) } });
  expect((await statuses(box, "capabilities"))["test.run"]).toBe("operator-controlled");
  expect((await (await openLibrary(box.options)).load("x")).diagnostics).toMatchObject([
    { severity: "warning", message: expect.stringContaining("network.access") },
  ]);
});

test("an integration with no server refuses the load, and names the setting", async () => {
  const library = await openLibrary(sandbox({ home: LINEAR }).options);
  await expect(library.load("x", { host: "claude" })).rejects.toMatchObject({
    code: "INTEGRATION_UNAVAILABLE",
    message: expect.stringContaining("no MCP server named linear"),
    hint: expect.stringContaining("mcpServers in .mcp.json"),
  });
});

test.each([
  ["claude", "project", { ".mcp.json": json(SERVERS) }],
  ["claude", "home", { ".claude.json": json(SERVERS) }],
  ["codex", "home", { ".codex/config.toml": '[mcp_servers.LINEAR]\ncommand = "never-run"' }],
  ["codex", "project", { ".codex/config.toml": 'mcp_servers = { linear = { command = "never-run" } }' }],
])("a server in %s's %s settings is unverified for that host alone", async (host, place, files) => {
  const box = sandbox({ home: LINEAR });
  writeTree(box[place], files);
  const other = host === "claude" ? "codex" : "claude";
  expect((await statuses(box, "integrations", { host })).linear).toBe("unverified");
  expect((await statuses(box, "integrations", { host: other })).linear).toBe("unavailable");
  expect(codes((await (await openLibrary(box.options)).load("x")).diagnostics)).toEqual(["INTEGRATION_UNVERIFIED"]);
});

test("the host whose session this is decides, unless another is named", async () => {
  const box = sandbox({ home: { ...LINEAR, ".claude.json": json(SERVERS) }, env: { CODEX_THREAD_ID: "1" } });
  const library = await openLibrary(box.options);
  await expect(library.load("x")).rejects.toMatchObject({ code: "INTEGRATION_UNAVAILABLE" });
  expect((await library.load("x", { host: "claude" })).id).toBe("x");
});

test.each([
  [
    "declined in Claude Code",
    () => ({
      project: {
        ".mcp.json": json(SERVERS),
        ".claude/settings.local.json": json({ disabledMcpjsonServers: ["Linear"] }),
      },
    }),
  ],
  [
    "disabled in Claude Code",
    (root) => ({
      home: { ".claude.json": json({ ...SERVERS, projects: { [root]: { disabledMcpServers: ["Linear"] } } }) },
    }),
  ],
  ["another project's", () => ({ home: { ".claude.json": json({ projects: { "/elsewhere": SERVERS } }) } })],
  [
    "disabled in a project that Codex trusts",
    (root) => ({
      home: {
        ".codex/config.toml": `[mcp_servers.linear]\ncommand = "x"\n[projects.${json(root)}]\ntrust_level = "trusted"`,
      },
      project: { ".codex/config.toml": "[mcp_servers.linear]\nenabled = false" },
    }),
  ],
  [
    "behind a link out of the repository",
    () => ({ home: { "servers.json": json(SERVERS) }, project: { ".mcp.json": link("../home/servers.json") } }),
  ],
])("a server that is %s does not count", async (_, filesFor) => {
  const box = sandbox({ home: LINEAR });
  for (const [place, files] of Object.entries(filesFor(box.project))) writeTree(box[place], files);
  expect((await statuses(box, "integrations")).linear).toBe("unavailable");
});

test("a broken settings file is named in the refusal", async () => {
  const box = sandbox({ home: LINEAR, project: { ".mcp.json": '{ "mcpServers": { "linear": ' } });
  await expect((await openLibrary(box.options)).load("x")).rejects.toMatchObject({
    hint: expect.stringContaining(".mcp.json could not be read"),
  });
});

test.each([
  [
    "a listed index",
    { "air.json": json({ mcp: ["./servers.json"] }), "servers.json": json({ Linear: {} }) },
    "unverified",
  ],
  ["a scanned index", { "air.json": json({ catalogs: ["."] }), "a/team-mcp.json": json({ linear: {} }) }, "unverified"],
  [
    "an index known by its schema",
    { "air.json": json({ catalogs: ["a"] }), "a/b.json": json({ $schema: "s/mcp.schema.json", linear: {} }) },
    "unverified",
  ],
  [
    "an index of another kind",
    { "air.json": json({ catalogs: ["."] }), "skills.json": json({ linear: {} }) },
    "unavailable",
  ],
  [
    "an exclusion",
    { "air.json": json({ mcp: ["m.json"], exclude: { mcp: ["@local/lin*"] } }), "m.json": json({ linear: {} }) },
    "unavailable",
  ],
])("a catalog with %s", async (_, files, status) => {
  const box = sandbox({ home: LINEAR, project: files });
  expect((await statuses(box, "integrations")).linear).toBe("unavailable");
  expect((await statuses(box, "integrations", { trust: true })).linear).toBe(status);
  box.env.AIR_CONFIG = join(writeTree(join(box.root, "catalog"), files), "air.json");
  expect((await statuses(box, "integrations")).linear).toBe(status);
});

test("the seven that are no servers come from the host's tools and the machine", async () => {
  const box = sandbox();
  const unverified = async (host) =>
    Object.entries(await statuses(box, "integrations", { host })).flatMap(([id, status]) =>
      status === "unverified" ? id : [],
    );
  expect(Object.keys(await statuses(box, "integrations"))).toEqual([
    "mcp",
    "web.search",
    "web.fetch",
    "browser",
    "diagnostics",
    "artifact.render",
    "frontend.render",
  ]);
  expect(await unverified("claude")).toEqual(["web.search", "web.fetch"]);
  expect(await unverified("codex")).toEqual(["web.search"]);
  writeTree(box.root, {
    "bin/chromium": executable(""),
    "project/.mcp.json": json({ mcpServers: { diagnostics: {} } }),
  });
  writeTree(box.home, policy({ network: "deny" }));
  expect(await unverified("claude")).toEqual(["mcp", "browser", "diagnostics"]);
});

test("kitbag itself provides frontend.render, where it finds a browser", async () => {
  const box = sandbox();
  expect((await statuses(box, "integrations"))["frontend.render"]).toBe("unavailable");
  writeTree(box.root, { "bin/chromium": executable("") });
  expect((await statuses(box, "integrations"))["frontend.render"]).toBe("available");
});

test("kitbag itself provides artifact.render, so a skill that requires it loads with no note", async () => {
  const needs = skill("clip", { fields: { "required-integrations": "artifact.render" } });
  const box = sandbox({ home: { ".agents/skills/clip/SKILL.md": needs } });
  expect((await statuses(box, "integrations"))["artifact.render"]).toBe("available");
  expect(await (await openLibrary(box.options)).load("clip")).toMatchObject({ id: "clip", diagnostics: [] });
});

test("a project that Codex does not trust cannot turn the user's server off", async () => {
  const box = sandbox({
    home: { ...LINEAR, ".codex/config.toml": '[mcp_servers.linear]\ncommand = "x"' },
    project: { ".codex/config.toml": "[mcp_servers.linear]\nenabled = false" },
  });
  expect((await statuses(box, "integrations", { host: "codex" })).linear).toBe("unverified");
});

test("inside one host that another started, neither is assumed", async () => {
  const box = sandbox({ env: { CLAUDECODE: "1", CODEX_THREAD_ID: "1" } });
  expect(await (await openLibrary(box.options)).capabilities()).toMatchObject({ host: null });
});
