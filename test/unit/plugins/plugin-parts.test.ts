import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { STRICT_LIMITS } from "../../../src/config/settings.js";
import { readPluginParts } from "../../../src/plugins/plugin-parts.js";
import { codes } from "../../support/sandbox.js";
import { executable, link, tempTree } from "../../support/tree.js";

const variable = (name) => `\${${name}}`;
const ROOT = variable("CLAUDE_PLUGIN_ROOT");
const MANIFEST = ".claude-plugin/plugin.json";
const MARKETPLACE = ".claude-plugin/marketplace.json";

const json = (value) => JSON.stringify(value, null, 2);
const events = (event, ...items) => ({ [event]: [{ hooks: items.map((item) => ({ type: "command", ...item })) }] });
const hooksFile = (command) => json({ hooks: events("Stop", { command }) });
const plugin = (fields = {}) => ({ [MANIFEST]: json({ name: "kit", ...fields }) });
const ids = (parts) => parts.map(({ id }) => id);
const commands = ({ hooks }) => hooks.flatMap(({ handlers }) => handlers.map(({ command }) => command));

function read(files, { below = "", ...source } = {}) {
  const root = tempTree(files);
  return { root, ...readPluginParts({ name: "pack", folder: join(root, below), ...source }, STRICT_LIMITS) };
}

test("a plugin's hooks are one hook with its files, and a server has them only if it names their folder", () => {
  const { hooks, servers, diagnostics } = read({
    ...plugin(),
    "hooks/hooks.json": json({
      description: "Two of them",
      hooks: {
        SessionStart: [
          { matcher: "*", hooks: [{ type: "command", command: `"${ROOT}/go"`, shell: "bash", async: false }] },
        ],
        PreToolUse: [
          { matcher: "Bash|mcp__plugin_kit_own__.*", hooks: [{ type: "command", command: "guard", timeout: 5 }] },
        ],
      },
    }),
    ".mcp.json": json({
      mcpServers: {
        own: { command: "node", args: [`${ROOT}/server.js`] },
        plain: { command: "db", env: { URL: variable("DB_URL"), AT: variable("CLAUDE_PROJECT_DIR") } },
        far: { type: "sse", url: "https://example.com", oauth: { clientId: "id", callbackPort: 81, scopes: "a b" } },
      },
    }),
    go: executable("#!/bin/sh\n"),
  });
  const [{ files }] = hooks;
  expect([...files.keys()]).toEqual([MANIFEST, ".mcp.json", "go", "hooks/hooks.json"]);
  expect(files.get("go").executable).toBe(true);
  expect(hooks).toEqual([
    {
      id: "kit",
      fromPlugin: true,
      source: "@pack/kit",
      files,
      handlers: [
        { event: "SessionStart", command: `"${ROOT}/go"`, args: [], env: {} },
        { event: "PreToolUse", matcher: "Bash|mcp__own__.*", command: "guard", args: [], env: {}, timeoutSeconds: 5 },
      ],
    },
  ]);
  const oauth = { clientId: ["id"], scopes: ["a", "b"], redirectUri: "http://localhost:81/callback" };
  const args = [[{ name: "CLAUDE_PLUGIN_ROOT" }, "/server.js"]];
  const env = { URL: [{ name: "DB_URL" }], AT: [{ name: "CLAUDE_PROJECT_DIR" }] };
  expect(servers).toEqual([
    { id: "far", source: "@pack/far", type: "sse", url: ["https://example.com"], headers: {}, oauth },
    { id: "own", source: "@pack/own", type: "stdio", command: ["node"], args, env: {}, files },
    { id: "plain", source: "@pack/plain", type: "stdio", command: ["db"], args: [], env },
  ]);
  expect(diagnostics).toEqual([]);
});

test("a repository's own .mcp.json and hooks make no plugin, but hooks that name a plugin's folder do", () => {
  const own = { ".mcp.json": json({ db: { command: "db" } }), "commands/a.md": "" };
  for (const text of [hooksFile("lint"), "{ broken"]) {
    expect(read({ ...own, "hooks/hooks.json": text })).toMatchObject({ hooks: [], servers: [], diagnostics: [] });
  }
  expect(ids(read({ "hooks/hooks.json": hooksFile(`${ROOT}/go`) }).hooks)).toEqual(["pack"]);
});

test("a manifest adds to the default files inline, by path and in lists, and a file counts once", () => {
  const parts = read({
    ...plugin({
      hooks: ["./hooks/hooks.json", "./more.json", "more.json", events("Stop", { command: "inline" })],
      mcpServers: ["./servers.json", { a: { command: "later" } }],
    }),
    "hooks/hooks.json": hooksFile("default"),
    "more.json": hooksFile("more"),
    ".mcp.json": json({ a: { command: "earlier" }, b: { url: "https://example.com" } }),
    "servers.json": json({ $schema: "x", mcpServers: { c: { command: "c" } } }),
  });
  expect(commands(parts)).toEqual(["default", "more", "inline"]);
  expect(parts.servers).toMatchObject([{ id: "a", command: ["later"] }, { id: "b", type: "http" }, { id: "c" }]);
  expect(parts.diagnostics).toEqual([]);
});

test("a BOM, CRLF, comments and trailing commas change nothing", () => {
  const untidy = (text) => `\uFEFF// Ours\n${text.replace(/\n}$/, ",\n}")}`.replaceAll("\n", "\r\n");
  const parts = read({ [MANIFEST]: untidy(json({ name: "kit" })), "hooks/hooks.json": untidy(hooksFile("go")) });
  expect(parts).toMatchObject({ hooks: [{ id: "kit", handlers: [{ command: "go" }] }], diagnostics: [] });
});

describe("a marketplace", () => {
  test("gives its local plugins, each folder once, and names the remote ones", () => {
    const parts = read({
      [MARKETPLACE]: json({
        metadata: { pluginRoot: "./plugins" },
        plugins: [
          { name: "bare", source: "bare" },
          { name: "again", source: "./plugins/bare/" },
          { name: "loose", source: "./loose", strict: false, hooks: events("Stop", { command: "entry" }) },
          { name: "far", source: { source: "github", repo: "a/b" } },
        ],
      }),
      ".mcp.json": json({ developers: { command: "theirs" } }),
      "plugins/bare/hooks/hooks.json": hooksFile("bare"),
      "plugins/unlisted/hooks/hooks.json": hooksFile("unlisted"),
      "loose/go": "",
    });
    expect(commands(parts)).toEqual(["bare", "entry"]);
    expect(parts.hooks.map(({ files }) => [...files.keys()])).toEqual([["hooks/hooks.json"], ["go"]]);
    expect(parts.servers).toEqual([]);
    expect(parts.notCarried).toEqual([{ plugin: "far", part: "remote source", reason: "it is not fetched" }]);
  });

  test("that lists the package itself does not double its hooks, nor cost them when it is broken", () => {
    for (const text of [json({ plugins: [{ name: "kit", source: "./" }] }), "{"]) {
      expect(commands(read({ ...plugin(), [MARKETPLACE]: text, "hooks/hooks.json": hooksFile("go") }))).toEqual(["go"]);
    }
  });

  test("loses only what is bad, and names its file and line", () => {
    const names = ["syntax", "shape", "large", "gone", "good"];
    const { root, ...parts } = read({
      [MARKETPLACE]: json({ plugins: [7, ...names.map((name) => ({ name, source: `./${name}` }))] }),
      [`syntax/${MANIFEST}`]: '{\n  "name" "x"\n}',
      "shape/hooks/hooks.json": json({ hooks: events("Stop", { command: 7 }, { command: "second" }) }),
      "shape/.mcp.json": json({ bad: { args: [] }, fine: { command: "x" } }),
      "large/hooks/hooks.json": hooksFile("large"),
      "large/data": "x".repeat(70_000),
      "good/hooks/hooks.json": hooksFile("good"),
    });
    expect([commands(parts), ids(parts.servers)]).toEqual([["good", "second"], ["fine"]]);
    expect(
      parts.diagnostics.map(({ severity, code, path, line }) => [severity, code, path.slice(root.length + 1), line]),
    ).toEqual([
      ["warning", "PLUGIN_INVALID", MARKETPLACE, 3],
      ["warning", "PLUGIN_INVALID", MARKETPLACE, 18],
      ["warning", "JSON_INVALID", `syntax/${MANIFEST}`, 2],
      ["warning", "PLUGIN_INVALID", "shape/hooks/hooks.json", 8],
      ["warning", "LIMIT_EXCEEDED", "large/data", undefined],
      ["warning", "PLUGIN_INVALID", "shape/.mcp.json", 2],
    ]);
  });

  test("with one server id twice keeps the first, and warns only if they differ", () => {
    const parts = read({
      [MARKETPLACE]: json({ plugins: ["a", "b", "c"].map((name) => ({ name, source: `./${name}` })) }),
      "a/.mcp.json": json({ db: { command: "one" } }),
      "b/.mcp.json": json({ db: { command: "one" } }),
      "c/.mcp.json": json({ DB: { command: "two" } }),
    });
    expect(parts).toMatchObject({
      servers: [{ command: ["one"] }],
      diagnostics: [{ code: "PLUGIN_ID_TAKEN", message: expect.stringContaining("of plugin c") }],
    });
  });
});

test("what is not carried is named, in one note", () => {
  const parts = read({
    ...plugin({ userConfig: { key: {} }, agents: [], lspServers: { go: {} }, mcpServers: "./server.mcpb" }),
    "commands/a.md": "",
    "hooks/hooks.json": json({
      hooks: events(
        "Stop",
        { type: "prompt", prompt: "Done?" },
        { command: "a", if: "Bash(git *)" },
        { command: "b", async: true },
        { command: "c", shell: "powershell" },
        { command: `rm -r "${variable("CLAUDE_PLUGIN_DATA")}/cache"` },
        { command: "kept", statusMessage: "Working" },
      ),
    }),
    ".mcp.json": json({
      socket: { type: "ws", url: "wss://example.com" },
      asks: { command: "x", env: { KEY: variable("user_config.key") } },
      kept: { command: "x", cwd: "/", description: "Fine" },
    }),
  });
  expect([commands(parts), ids(parts.servers)]).toEqual([["kept"], ["kept"]]);
  expect(parts.notCarried.map(({ part, reason }) => [part, reason].filter(Boolean).join(": "))).toEqual([
    'Stop hook: its type is "prompt"',
    'Stop hook: it sets "if"',
    'Stop hook: it sets "async"',
    'Stop hook: its shell is "powershell"',
    "Stop hook: it needs CLAUDE_PLUGIN_DATA",
    "bundle ./server.mcpb",
    'server socket: its type is "ws"',
    "server asks: it needs the plugin's user config",
    '"cwd" of server kept',
    "commands",
    "LSP servers",
    "user config",
  ]);
  expect(parts.diagnostics).toMatchObject([{ severity: "info", message: expect.stringContaining("commands of kit") }]);
});

test("whoever chose single skills gets no hook or server, and is told", () => {
  const files = { ...plugin({ mcpServers: { db: { command: "db" } } }), "hooks/hooks.json": hooksFile("go") };
  expect(read(files, { only: ["one"] })).toMatchObject({
    hooks: [],
    servers: [],
    diagnostics: [{ code: "PLUGIN_PARTS_NOT_CHOSEN", message: expect.stringContaining("hook kit, server db") }],
  });
  expect(read(plugin(), { only: ["one"] }).diagnostics).toEqual([]);
});

test.each([
  ["a path with ..", { hooks: "../outside/hooks/hooks.json" }, {}, "PLUGIN_INVALID"],
  ["an absolute path", { hooks: "/hooks.json" }, {}, "PLUGIN_INVALID"],
  ["a path into .git", { hooks: "./.git/x.json" }, { ".git/x.json": hooksFile("go") }, "LINK_OUTSIDE"],
  ["a linked folder of hooks", {}, { hooks: link("../outside/hooks") }, "LINK_OUTSIDE"],
  ["a link among its files", {}, { "hooks/hooks.json": hooksFile("go"), data: link("../outside") }, "LINK_OUTSIDE"],
  [
    "a linked source",
    {},
    { [MARKETPLACE]: json({ plugins: [{ name: "a", source: "./a" }] }), a: link("../outside") },
    "LINK_OUTSIDE",
  ],
])("nothing outside the package arrives through %s", (_, fields, files, code) => {
  const inside = Object.entries({ ...plugin(fields), ...files }).map(([path, content]) => [`pack/${path}`, content]);
  const parts = read({ ...Object.fromEntries(inside), "outside/hooks/hooks.json": hooksFile("go") }, { below: "pack" });
  expect([parts.hooks, codes(parts.diagnostics)]).toEqual([[], [code]]);
});

test("a package's folder that is a link out of its repository is not read", () => {
  const root = tempTree({ "pack/part": link("../outside"), "outside/hooks/hooks.json": hooksFile(`${ROOT}/go`) });
  const parts = readPluginParts(
    { name: "pack", folder: join(root, "pack/part"), boundary: join(root, "pack") },
    STRICT_LIMITS,
  );
  expect([parts.hooks, codes(parts.diagnostics)]).toEqual([[], ["LINK_OUTSIDE"]]);
});

test("names become ids that are safe as folders and keys", () => {
  const parts = read({
    ...plugin({ name: "../My Kït$[1]" }),
    "hooks/hooks.json": hooksFile("go"),
    ".mcp.json": '{ "__proto__": { "command": "a" }, "constructor": { "command": "b" }, "..": { "command": "c" } }',
  });
  expect([ids(parts.hooks), ids(parts.servers)]).toEqual([["My-Kit-1"], ["constructor", "proto", "server"]]);
});

test("a hook with args has no shell, and ./ is the working directory", () => {
  const items = [{ command: `${ROOT}/a b`, args: [`${ROOT}/x`, variable("HOME")] }, { command: "./gradlew check" }];
  expect(read(plugin({ hooks: events("Stop", ...items) })).hooks[0]).toMatchObject({
    fromPlugin: true,
    handlers: [
      { command: `"${ROOT}"'/a b'`, args: [[{ name: "CLAUDE_PLUGIN_ROOT" }, "/x"], [variable("HOME")]] },
      { command: "./gradlew check" },
    ],
  });
});

test("a skill that names the plugin's folder is said to lose it, also when it was chosen alone", () => {
  const uses = `Run ${ROOT}/scripts/go.`;
  const files = {
    ...plugin({ skills: "./more/" }),
    "skills/a/SKILL.md": uses,
    "skills/b/SKILL.md": "",
    "more/c/SKILL.md": uses,
  };
  expect(read(files).notCarried.map(({ part }) => part)).toEqual([`${ROOT} in skill a`, `${ROOT} in skill c`]);
  expect(read(files, { only: ["b", "c"] }).diagnostics).toMatchObject([
    { message: `Not carried from package pack: ${ROOT} in skill c (its paths into the plugin will not work) of kit` },
  ]);
});
