import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { plainSettings } from "../../support/sandbox.js";
import { link, readTree, skill } from "../../support/tree.js";
import { CODEX_CONFIG, RECORD, writeTimes } from "./project.js";
import { ALL_HOSTS, DB, GUARD, keyed, serverIndex, team } from "./team.js";

const SETTINGS = ".claude/settings.json";
const RUNNER = ".claude/hooks/kitbag-run.mjs";
const NO_GUARD = { without: { hooks: ["guard"] } };
const NEW_DB = { "catalog/mcp.json": serverIndex({ db: { ...DB, command: "db-two" } }) };
const edit = (box, path, from, to) => {
  expect(box.read(path)).toContain(from);
  box.write({ [path]: box.read(path).replace(from, to) });
};

test("on all hosts, a second run writes nothing, and clean leaves the tree as it was", async () => {
  const box = team(ALL_HOSTS);
  const { hosts } = await box.prepare();
  expect(
    hosts.map(({ host, skills, servers, hooks }) => `${host} ${skills.length} ${servers.length} ${hooks.length}`),
  ).toEqual([
    "claude 1 2 2",
    "codex 1 2 2",
    "pi 1 2 2",
    "gemini 1 2 2",
    "opencode 1 2 2",
    "cursor 1 2 0",
    "copilot 1 2 0",
  ]);
  const times = writeTimes(box.project);
  expect(await box.prepare()).toMatchObject({ changes: [], keptEdits: [] });
  expect(writeTimes(box.project)).toEqual(times);
  await box.clean();
  expect(box.tree()).toEqual(box.untouched);
});

test("the output is the same for any home, checkout path and environment, and names none of them", async () => {
  const [one, other] = [
    team(ALL_HOSTS),
    team(ALL_HOSTS, {}, { home: { ".claude/skills/ship/SKILL.md": skill("ship", { body: "Mine." }) }, env: {} }),
  ];
  await one.prepare();
  expect(await other.prepare()).toMatchObject({ unsetVariables: ["URL"] });
  expect(await one.prepare({ env: { ...one.env, URL: undefined } })).toMatchObject({ unsetVariables: ["URL"] });
  expect(other.tree()).toEqual(one.tree());
  for (const text of [one.root, "from-the-environment"]) expect(JSON.stringify(one.tree())).not.toContain(text);
});

test("hosts prepared one at a time come to what one run writes, and leave one at a time", async () => {
  const [box, atOnce] = [team(ALL_HOSTS), team(ALL_HOSTS)];
  for (const host of ALL_HOSTS.toReversed()) await box.prepare({ hosts: [host] });
  await atOnce.prepare();
  expect(box.tree()).toEqual(atOnce.tree());
  for (const host of ALL_HOSTS) {
    expect(box.tree()).toHaveProperty([".agents/skills/ship/SKILL.md"]);
    await box.clean({ hosts: [host] });
  }
  expect(box.tree()).toEqual(box.untouched);
});

test("in the hosts' user folders, prepare and clean leave the home as it was", async () => {
  const home = { ".claude.json": '{"numStartups":3}', ".config/opencode/opencode.jsonc": "// Mine\n{}\n" };
  const box = team([], {}, { home, env: { URL: "x", KITBAG_HOME: "../kitbag" } });
  const options = { global: true, hosts: ALL_HOSTS, config: "air.json", root: "web" };
  expect(keyed(await box.prepare(options))).toEqual(
    expect.arrayContaining([
      "add .claude.json mcpServers.db",
      "add .config/opencode/opencode.jsonc mcp.db",
      "add .pi/agent/extensions/kitbag.js",
    ]),
  );
  expect(JSON.stringify(readTree(box.home))).not.toContain(box.root);
  await box.clean({ global: true });
  expect([readTree(box.home), box.tree()]).toEqual([home, box.untouched]);
});

test.each([SETTINGS, ".mcp.json", ".codex/hooks.json", ".gemini/settings.json", ".pi/mcp.json", "opencode.json"])(
  "a broken %s is an error with its line, and nothing at all is written",
  async (path) => {
    const box = team(ALL_HOSTS, { [path]: '{\n  "a": 1\n  "b": 2\n}' });
    await expect(box.prepare()).rejects.toMatchObject({ code: "JSON_INVALID", path: box.at(path), line: 3 });
    expect(box.tree()).toEqual(box.untouched);
  },
);

describe("a server", () => {
  test.each([
    ["claude", ".mcp.json", '{ "mcpServers": { "db": { "command": "mine" } } }'],
    ["codex", CODEX_CONFIG, '[mcp_servers.db]\ncommand = "mine"\n'],
    ["codex", CODEX_CONFIG, 'mcp_servers = { db = { command = "mine" } }\n'],
  ])("of the user's with a selected id stays theirs on %s, even under force", async (host, path, text) => {
    const box = team([host], { [path]: text, "catalog/mcp.json": serverIndex({ db: DB }) });
    const result = await box.prepare({ force: true });
    expect([box.said(result), result.hosts[0].servers]).toEqual([[`SETTING_NOT_OURS ${path}`], []]);
    await box.clean({ force: true });
    expect(box.tree()).toEqual(box.untouched);
  });

  test("of the user's that is just what is wanted serves, and is not removed", async () => {
    const box = team(["claude"], {
      ".mcp.json": JSON.stringify({ mcpServers: { db: { env: DB.env, command: "db-mcp" } } }),
    });
    const result = await box.prepare();
    expect([box.said(result), result.hosts[0].servers.map(({ id }) => id)]).toEqual([[], ["db", "docs"]]);
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test("follows the catalog, and the diff shows that entry alone", async () => {
    const box = team(["claude"], { ".mcp.json": '{"mcpServers":{"mine":{"env":{"KEY":"s3cret"}}}}' });
    await box.prepare();
    box.write(NEW_DB);
    const result = await box.prepare({ diff: true });
    expect(keyed(result)).toEqual(["update .mcp.json mcpServers.db", "remove .mcp.json mcpServers.docs"]);
    expect(result.changes[0].diff).toContain('\n-  "command": "db-mcp",\n+  "command": "db-two",\n');
    expect(JSON.stringify(result)).not.toContain("s3cret");
  });

  test.each([
    ["claude", ".mcp.json", '"db-mcp"', '"db-mine"'],
    ["claude", ".mcp.json", '"db-mcp",', '"db-mcp", // why'],
    ["codex", CODEX_CONFIG, '"db-mcp"', '"db-mcp"\nenabled = false'],
    ["codex", CODEX_CONFIG, '"db-mcp"', '"db-mcp" # why'],
  ])("that was edited on %s (%s: %j to %j) stays until forced", async (host, path, from, to) => {
    const box = team([host]);
    await box.prepare();
    edit(box, path, from, to);
    box.write(NEW_DB);
    for (const command of [box.prepare, box.clean]) {
      const result = await command();
      expect([box.said(result), result.keptEdits]).toEqual([
        [`SETTING_EDITED ${path}`],
        [expect.stringContaining(".db)")],
      ]);
      expect(box.read(path)).toContain(to);
    }
    const { backup } = await box.clean({ force: true });
    expect(readTree(backup)[path]).toContain(to);
    expect(box.tree()).toEqual({ ...box.untouched, ...NEW_DB });
  });

  test("is not seen as edited when the host saves its file in another order and spacing", async () => {
    const box = team(["claude"]);
    await box.prepare();
    const { db, docs } = box.parsed(".mcp.json").mcpServers;
    box.write({ ".mcp.json": JSON.stringify({ mcpServers: { docs, db: { env: db.env, command: db.command } } }) });
    expect(await box.prepare()).toMatchObject({ changes: [], keptEdits: [] });
  });

  test("goes once into a file that a link gives to two hosts", async () => {
    const box = team(["claude", "cursor"], { ".cursor/mcp.json": link("../.mcp.json") });
    expect(box.said(await box.prepare())).toEqual(["PLACE_SHARED"]);
    expect(box.parsed(".mcp.json").mcpServers.db.env).toEqual(DB.env);
    expect(await box.prepare()).toMatchObject({ changes: [] });
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });
});

describe("a hook", () => {
  const MINE = { type: "command", command: "./mine.sh" };

  test("that changes keeps its place, and leaves the user's item in its group", async () => {
    const box = team(["claude"]);
    await box.prepare();
    const { hooks } = box.parsed(SETTINGS);
    hooks.PreToolUse[0].hooks.push(MINE);
    box.write({
      [SETTINGS]: JSON.stringify({ hooks }),
      "catalog/guard/HOOK.json": JSON.stringify({ ...GUARD, timeout_seconds: 1 }),
    });
    expect(keyed(await box.prepare())).toEqual(["update .claude/hooks/guard", `update ${SETTINGS} hooks.guard`]);
    expect(box.parsed(SETTINGS).hooks.PreToolUse).toMatchObject([
      { hooks: [{ command: expect.stringContaining("guard") }, MINE] },
    ]);
    await box.clean();
    expect(box.parsed(SETTINGS)).toEqual({
      hooks: { PreToolUse: [{ matcher: hooks.PreToolUse[0].matcher, hooks: [MINE] }] },
    });
  });

  test("whose registration was edited keeps its body and its runner when it is deselected", async () => {
    const box = team(["claude"]);
    await box.prepare();
    edit(box, SETTINGS, '"matcher": "', '"matcher": "Mine|');
    expect(box.said(await box.clean())).toEqual([`SETTING_EDITED ${SETTINGS}`]);
    expect(Object.keys(box.tree())).toEqual(expect.arrayContaining([RUNNER, ".claude/hooks/guard/guard.mjs"]));
    await box.clean({ force: true });
    expect(box.tree()).toEqual(box.untouched);
  });

  test("whose script was edited is unregistered, keeps the edit, and can come back", async () => {
    const box = team(["claude"]);
    await box.prepare();
    box.write({ ".claude/hooks/guard/guard.mjs": "// Mine.\n" });
    await box.prepare(NO_GUARD);
    expect(box.read(SETTINGS)).not.toContain("guard");
    expect(box.delivered(".claude/hooks/guard")).toEqual({ "guard.mjs": "// Mine.\n" });
    expect(box.said(await box.prepare())).toEqual(["FILE_EDITED .claude/hooks/guard/guard.mjs"]);
    expect(box.read(SETTINGS)).toContain("guard");
  });

  test("is not registered where the user's own folder has its id", async () => {
    const box = team(["claude"], { ".claude/hooks/guard/mine.sh": "exit 0\n" });
    expect(box.said(await box.prepare({ force: true }))).toEqual(["FOLDER_NOT_OURS .claude/hooks/guard"]);
    expect(box.read(SETTINGS)).not.toContain("guard");
    await box.clean({ force: true });
    expect(box.tree()).toEqual(box.untouched);
  });

  test("whose event a host lacks is reported for that host, and not counted", async () => {
    const box = team(["claude", "codex"], {
      "catalog/greet/HOOK.json": JSON.stringify({ event: "notification", command: "true" }),
    });
    const { hosts, diagnostics } = await box.prepare();
    expect(hosts.map(({ hooks }) => hooks.map(({ id }) => id))).toEqual([["greet", "guard"], ["guard"]]);
    expect(diagnostics.filter(({ code }) => code === "HOST_UNSUPPORTED")).toMatchObject([
      { message: expect.stringMatching(/^@local\/greet was not delivered to Codex: /) },
    ]);
  });

  test("has a runner that stays once edited, and never takes the place of the user's file", async () => {
    const box = team(["claude"]);
    await box.prepare();
    box.write({ [RUNNER]: box.read(RUNNER).replaceAll("\n", "\r\n") });
    expect(await box.prepare()).toMatchObject({ changes: [], keptEdits: [] });
    box.write({ [RUNNER]: `${box.read(RUNNER)}// Mine.\n` });
    expect(await box.clean()).toMatchObject({ keptEdits: [RUNNER] });
    box.write({ [RUNNER]: "// Mine.\n" });
    await expect(box.prepare({ force: true })).rejects.toMatchObject({ code: "FILE_NOT_OURS" });
  });
});

describe("the record", () => {
  test("when lost, is not needed to know what has a mark", async () => {
    const box = team(["codex"]);
    await box.prepare();
    const before = box.tree();
    box.write({ [RECORD]: null });
    expect(await box.prepare()).toMatchObject({ changes: [] });
    expect(box.tree()).toEqual(before);
    box.write({ [RECORD]: null });
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test("when forged, reaches neither a deny rule nor the user's hook", async () => {
    const text = JSON.stringify({
      permissions: { deny: ["Bash"] },
      hooks: { Stop: [{ hooks: [{ command: "mine" }] }] },
    });
    const settings = [["permissions", "deny"], ["hooks", "Stop"], ["hooks", "mine"], ["hooks"]].map((at) => ({
      file: SETTINGS,
      at,
      hash: "",
      source: "@local/x",
    }));
    const record = {
      version: 1,
      hosts: ["claude"],
      folders: {},
      files: [SETTINGS],
      settings,
      holders: [],
      wereEmpty: [],
    };
    const box = team(["claude"], { [SETTINGS]: text, [RECORD]: JSON.stringify(record) });
    await box.clean({ force: true });
    expect(box.read(SETTINGS)).toBe(text);
  });
});

test("a run that names no root takes nothing of the catalog's away, unless that is asked for", async () => {
  const box = team(["claude"], { "kitbag.json": plainSettings({ hosts: ["claude"] }) });
  await box.prepare({ root: "web" });
  const forgetful = await box.prepare();
  expect([forgetful.changes, box.said(forgetful)]).toEqual([[], ["NOTHING_SELECTED", "SELECTION_MISSING"]]);
  await box.prepare({ withoutDefaults: true });
  expect(box.tree()).toEqual(box.untouched);
});

test("a script that git checked out with CRLF, which no shell runs, is written again", async () => {
  const box = team(["claude"], { "catalog/guard/run": "#!/bin/sh\nexit 2\n" });
  await box.prepare();
  box.write({
    ".claude/hooks/guard/run": "#!/bin/sh\r\nexit 2\r\n",
    ".claude/hooks/guard/guard.mjs": "// Guards.\r\n",
  });
  expect(box.said(await box.prepare())).toEqual([]);
  expect(box.tree(".claude/hooks/guard")).toMatchObject({ run: "#!/bin/sh\nexit 2\n", "guard.mjs": "// Guards.\r\n" });
});

test.each([
  [".mcp.json", '{ "mcpServers": null }'],
  [".mcp.json", "[]"],
  [".claude/settings.json", '{ "hooks": [] }'],
  [".claude/settings.json", '{ "hooks": { "PreToolUse": {} } }'],
])("nothing is written when %s has no place for an entry: %s", async (file, text) => {
  const box = team(["claude", "codex"], { [file]: text });
  await expect(box.prepare()).rejects.toMatchObject({ path: box.at(file) });
  expect(box.tree()).toEqual(box.untouched);
});

describe("a secrets file", () => {
  const VALUE = 'se"cret $HOME';
  const SECRETS = { "secrets.json": JSON.stringify({ URL: VALUE }), "catalog/mcp.json": serverIndex({ db: DB }) };
  const options = { secretsFile: "secrets.json", diff: true };

  test("has its values written, privately, with a warning until git ignores the file, and never shown", async () => {
    const box = team(["claude"], SECRETS, { env: {} });
    const results = [await box.prepare(options)];
    expect(box.said(results[0])).toEqual(["SECRETS_NOT_IGNORED .mcp.json"]);
    expect(box.parsed(".mcp.json").mcpServers.db.env).toEqual({ URL: VALUE });
    expect(statSync(box.at(".mcp.json")).mode & 0o077).toBe(0);

    box.write({ ".gitignore": ".mcp.json\n" });
    expect(box.said(await box.prepare(options))).toEqual([]);
    box.git(box.project, "add", "--force", ".mcp.json");
    expect(box.said(await box.prepare(options))).toEqual(["SECRETS_NOT_IGNORED .mcp.json"]);

    results.push(await box.prepare({ diff: true }));
    expect(box.said(results[1])).toEqual(["VARIABLE_UNSET"]);
    expect(box.read(".mcp.json") + box.read(RECORD) + JSON.stringify(results)).not.toContain("cret $");
  });

  test("fills a hook's x-config, which otherwise is named as unfilled", async () => {
    const box = team(["claude"], {
      ...SECRETS,
      "catalog/guard/HOOK.json": JSON.stringify({ ...GUARD, "x-config": { to: ["${URL}"] } }),
    });
    expect(box.said(await box.prepare())).toEqual(["VARIABLE_NOT_FILLED"]);
    expect(box.said(await box.prepare(options))).toEqual([
      "SECRETS_NOT_IGNORED .mcp.json",
      "SECRETS_READABLE .mcp.json",
      "SECRETS_NOT_IGNORED .claude/hooks/guard",
    ]);
    expect(box.parsed(".claude/hooks/guard/HOOK.json")["x-config"]).toEqual({ to: [VALUE] });
  });

  test.each([
    [null, "SECRETS_MISSING"],
    ["URL=s3cret", "SECRETS_INVALID"],
    ['["s3cret"]', "SECRETS_INVALID"],
    ['{ "URL": { "a": "s3cret" } }', "SECRETS_INVALID"],
  ])("of %j is refused without being quoted", async (text, code) => {
    const box = team(["claude"]);
    box.write({ "secrets.json": text });
    await expect(box.prepare(options)).rejects.toMatchObject({ code, message: expect.not.stringContaining("s3cret") });
  });
});

describe("a hidden skill", () => {
  const HIDDEN = { "catalog/ship/SKILL.md": skill("ship", { extra: "disable-model-invocation: true" }) };
  const copies = (box) =>
    Object.keys(box.tree())
      .filter((path) => /^\..*ship\/SKILL.md$/.test(path))
      .sort();

  test.each([
    [["claude", "codex", "pi"], [".agents", ".claude"], 0],
    [["claude", "codex", "pi", "gemini"], [".claude", ".codex", ".pi"], 1],
    [["claude", "opencode"], [], 2],
  ])("for %j lies only in %j", async (hosts, folders, withheld) => {
    const box = team(hosts, HIDDEN);
    expect(box.said(await box.prepare())).toEqual(Array(withheld).fill("HIDDEN_SKILL_WITHHELD"));
    expect(copies(box)).toEqual(folders.map((folder) => `${folder}/skills/ship/SKILL.md`));
  });

  test("is named when a host that is added later can see it in another's folder", async () => {
    const box = team(["claude"], HIDDEN);
    await box.prepare();
    expect(box.said(await box.prepare({ hosts: ["opencode"] }))).toEqual([
      "HIDDEN_SKILL_WITHHELD",
      "HIDDEN_SKILL_SHOWN .claude/skills/ship",
    ]);
  });
});
