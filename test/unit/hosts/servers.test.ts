// biome-ignore-all lint/suspicious/noTemplateCurlyInString: catalogs and hosts write variables this way
import { expect, test } from "vitest";
import { HOSTS } from "../../../src/hosts/hosts.js";
import {
  mapServerTemplates,
  serverTemplates,
  serverVariables,
  valueGaps,
} from "../../../src/hosts/server-variables.js";
import { generated } from "../../../src/portable/files.js";
import { fillTemplate } from "../../../src/portable/template.js";
import { onEachHost, remote, stdio, supportOf } from "./server-support.js";

const url = "https://example.com/mcp";
const tools = ["*"];
const ALL = HOSTS.map(({ id }) => id);
const hostsWhere = (server, holds) =>
  Object.entries(onEachHost(server, holds)).flatMap(([id, result]) => (result ? [id] : []));

test("a command, with a fixed and a passed-on variable", () => {
  const [command, args] = ["db-mcp", ["--fast"]];
  const env = { MODE: "safe", TOKEN: "${TOKEN}" };
  expect(onEachHost(stdio({ args, env }))).toStrictEqual({
    claude: { command, args, env },
    codex: { command, args, env: { MODE: "safe" }, env_vars: ["TOKEN"] },
    pi: { command, args, env },
    gemini: { command, args, env },
    opencode: { type: "local", command: [command, ...args], environment: { MODE: "safe" } },
    cursor: { type: "stdio", command, args, env: { MODE: "safe", TOKEN: "${env:TOKEN}" } },
    copilot: { type: "stdio", command, args, env, tools },
  });
});

test("a bare command gets no empty lists, but for the one that Copilot CLI requires", () => {
  const command = "db-mcp";
  expect(onEachHost(stdio())).toStrictEqual({
    claude: { command },
    codex: { command },
    pi: { command },
    gemini: { command },
    opencode: { type: "local", command: [command] },
    cursor: { type: "stdio", command },
    copilot: { type: "stdio", command, args: [], tools },
  });
});

test("streamable HTTP with a bearer token and a fixed header", () => {
  const headers = { Authorization: "Bearer ${TOKEN}", "X-Team": "web" };
  expect(onEachHost(remote({ headers }))).toStrictEqual({
    claude: { type: "http", url, headers },
    codex: { url, bearer_token_env_var: "TOKEN", http_headers: { "X-Team": "web" } },
    pi: { url, headers },
    gemini: { type: "http", url, headers },
    opencode: { type: "remote", url, headers: { ...headers, Authorization: "Bearer {env:TOKEN}" } },
    cursor: { url, headers: { ...headers, Authorization: "Bearer ${env:TOKEN}" } },
    copilot: { type: "http", url, headers, tools },
  });
  expect(onEachHost(remote({ headers: { "X-Key": "${KEY}" } })).codex).toEqual({
    url,
    env_http_headers: { "X-Key": "KEY" },
  });
});

test("SSE", () => {
  const { codex, pi, ...native } = onEachHost(remote({ type: "sse" }));
  expect(native).toStrictEqual({
    claude: { type: "sse", url },
    gemini: { type: "sse", url },
    opencode: { type: "remote", url },
    cursor: { url },
    copilot: { type: "sse", url, tools },
  });
  expect([codex.command, pi.command]).toEqual(["node", "node"]);
});

const redirectUri = "http://localhost:8765/callback";
const authServerMetadataUrl = "https://example.com/meta";
const scopes = ["read", "write"];

test("OAuth settings arrive in each host's words, and the rest are named", () => {
  const client = { clientId: "team", clientSecret: "${SECRET}" };
  const oauth = { clientId: ["team"], clientSecret: [{ name: "SECRET" }], scopes, redirectUri, authServerMetadataUrl };
  const lacks = (...names) => names.map((name) => `it has no setting for the OAuth ${name}`);
  expect(onEachHost(remote({ oauth }), ({ entry, gaps }) => [entry, gaps])).toStrictEqual({
    claude: [
      { type: "http", url, oauth: { ...client, scopes: "read write", callbackPort: 8765, authServerMetadataUrl } },
      ["it does not read the OAuth client secret from its settings"],
    ],
    codex: [
      { url, scopes, oauth: { client_id: "team", callback_url: redirectUri, callback_port: 8765 } },
      ["it cannot read the OAuth client secret from the variable SECRET", ...lacks("metadata URL")],
    ],
    pi: [{ url, oauth: { ...client, scope: "read write", callbackUrl: redirectUri, authServerMetadataUrl } }, []],
    gemini: [{ type: "http", url, oauth: { enabled: true, ...client, scopes, redirectUri } }, lacks("metadata URL")],
    opencode: [
      { type: "remote", url, oauth: { ...client, clientSecret: "{env:SECRET}", scope: "read write", redirectUri } },
      lacks("metadata URL"),
    ],
    cursor: [
      { url, auth: { CLIENT_ID: "team", CLIENT_SECRET: "${env:SECRET}", scopes } },
      lacks("redirect URI", "metadata URL"),
    ],
    copilot: [
      { type: "http", url, oauthClientId: "team", tools },
      lacks("client secret", "scopes", "redirect URI", "metadata URL"),
    ],
  });
});

test("a client id in a variable is a gap where the host would not read it", () => {
  const server = remote({ oauth: { clientId: [{ name: "ID" }], clientSecret: ["public"] } });
  const gap = "it cannot read the OAuth client id from the variable ID";
  expect(hostsWhere(server, ({ gaps }) => gaps.includes(gap))).toEqual(["claude", "codex", "pi", "copilot"]);
  // A secret without an id would make Codex refuse its whole file.
  expect(onEachHost(server).codex).toEqual({ url });
});

test("a server that needs both OAuth and the launcher is left out, unless a header may do instead", () => {
  const gaps = ["it can reach this server only through the launcher, which cannot sign in with OAuth"];
  const translate = (fields) => supportOf("pi").translate(remote({ type: "sse", oauth: {}, ...fields }), "project");
  expect(translate({})).toEqual({ gaps });
  expect(translate({ headers: { "X-Key": "${KEY}" } })).toMatchObject({ entry: { command: "node" }, gaps });
});

test.each([
  ["a variable in an argument", stdio({ args: ["${A}"] }), ["codex", "pi", "opencode", "copilot"]],
  ["a variable in the command", stdio({ command: "${A}/db" }), ["codex", "pi", "opencode", "copilot"]],
  ["a renamed variable", stdio({ env: { B: "${A}" } }), ["codex", "opencode"]],
  ["a fallback", stdio({ env: { A: "${A:-x}" } }), ["codex", "pi", "gemini", "opencode", "cursor"]],
  ["a variable in the URL", remote({ url: "${A}/mcp" }), ["codex", "pi", "copilot"]],
  ["a header that is one variable", remote({ headers: { "X-Key": "${A}" } }), ["opencode"]],
  ["that header with OAuth", remote({ headers: { "X-Key": "${A}" }, oauth: {} }), []],
  ["a variable inside a header", remote({ headers: { Authorization: "Basic ${A}" } }), ["codex", "opencode"]],
  ["a literal $HOME", stdio({ args: ["$HOME"] }), ["gemini", "copilot"]],
  ["a price", stdio({ args: ["5 $"] }), []],
  ["a literal ${X} in two pieces", stdio({ args: [["$", "{X}"]] }), ["claude", "gemini", "cursor", "copilot"]],
  ["a literal {file:x}", stdio({ env: { A: "{file:x}" } }), ["opencode"]],
  ["such a name", stdio({ env: { "{env:X}": "a" } }), ["opencode"]],
  ["a literal ~", stdio({ args: ["~/x"] }), ["pi"]],
  ["PYTHONPATH", stdio({ env: { PYTHONPATH: "lib" } }), ["gemini"]],
  ["NODE_ENV", stdio({ env: { NODE_ENV: "test" } }), []],
  ["the project's root", stdio({ args: ["${CLAUDE_PROJECT_DIR}"] }), ALL],
  ["files of its own", stdio({ files: new Map() }), ALL],
])("the hosts that need the launcher for %s", (_, server, hosts) => {
  expect(hostsWhere(server, ({ files }) => files)).toEqual(hosts);
});

test("Pi's own escapes keep a command and a dollar as text", () => {
  expect(onEachHost(stdio({ env: { A: "!id $HOME! ${B}" } })).pi.env).toEqual({ A: "$!id $$HOME! ${B}" });
});

test("a launched entry names its variables where the host would withhold them", () => {
  const files = new Map([["db.js", generated("")]]);
  const server = stdio({ args: ["${CLAUDE_PLUGIN_ROOT}/db.js", "${A}", "${A:-x}"], files });
  const found = (folder, isTop = "has('.git')") => [
    "-e",
    `let d = process.cwd(), f = '${folder}/servers/db/.kitbag-launch.mjs', has = p => fs.existsSync(path.join(d, p)); ` +
      `while (!(has(f) || ${isTop} || d == path.dirname(d))) d = path.dirname(d); ` +
      "import(url.pathToFileURL(path.join(d, f)))",
  ];
  const command = "node";
  expect(onEachHost(server)).toStrictEqual({
    claude: { command, args: found(".claude", "has('.git') && has('.mcp.json')") },
    codex: { command, args: found(".codex"), env_vars: ["A"] },
    pi: { command, args: found(".pi") },
    gemini: { command, args: found(".gemini"), env: { KITBAG_VALUE_A: "\\${A}" } },
    opencode: { type: "local", command: [command, ...found(".opencode")] },
    cursor: {
      type: "stdio",
      command,
      args: ["${workspaceFolder}/.cursor/servers/db/.kitbag-launch.mjs"],
      env: { KITBAG_VALUE_A: "${env:A}" },
    },
    copilot: { type: "stdio", command, args: found(".github"), env: { KITBAG_VALUE_A: "${A}" }, tools },
  });
  expect(onEachHost(server, undefined, "global")).toMatchObject({
    codex: { env_vars: ["A", "CODEX_HOME"] },
    cursor: { args: ["${userHome}/.cursor/servers/db/.kitbag-launch.mjs"] },
    copilot: { env: { COPILOT_HOME: "${COPILOT_HOME:-}" } },
  });
  const delivered = supportOf("codex").translate(server, "project").files;
  expect([...delivered.keys()]).toEqual(["db.js", ".kitbag-launch.mjs", ".kitbag-server.json"]);
});

test("an id that a host rejects is a gap, and one that it would expand is kept from it", () => {
  const server = stdio({ id: "$HOME[1]", args: ["$HOME"] });
  expect(onEachHost(server, (result) => result)).toMatchObject({
    codex: { gaps: ["it takes only letters, digits and _ - . : @ / in a server's id"] },
    pi: { gaps: ["it takes only letters, digits, _ and - in a server's id"] },
  });
  expect(hostsWhere(server, ({ entry }) => !entry)).toEqual(["codex", "pi"]);
  expect(onEachHost(server).gemini.args.join()).not.toContain("$");
});

test("a variable named __proto__ is an ordinary one", () => {
  const server = stdio({ env: JSON.parse('{"__proto__": "text"}') });
  expect(hostsWhere(server, ({ entry }) => JSON.stringify(entry).includes('{"__proto__":"text"}'))).toEqual(ALL);
});

test("a value that a host would damage is named, and never shown", () => {
  const server = remote({ headers: { Authorization: "Bearer ${TOKEN}" } });
  const gapsFor = (TOKEN) =>
    Object.entries(onEachHost(server, (result) => valueGaps(result, { TOKEN }))).filter(([, gaps]) => gaps.length > 0);
  const clause = (which) => [`it cannot pass on the value of TOKEN, which ${which}`];
  expect([gapsFor("a-b.c/d+e="), gapsFor(undefined)]).toEqual([[], []]);
  expect(gapsFor("")).toEqual([["pi", clause("is empty")]]);
  expect(gapsFor("pa$word")).toEqual([["gemini", clause("holds a $ that it would expand")]]);
  expect(gapsFor('a"b')).toEqual([["opencode", clause("holds a quote, a backslash, a line break or {file:")]]);
});

test("every template of a server is listed and mapped", () => {
  const local = stdio({ command: "${A}", args: ["${B}", "${CLAUDE_PLUGIN_ROOT}"], env: { X: "${C}" } });
  const far = remote({
    url: "${A}",
    headers: { X: "${B}" },
    oauth: { clientId: [{ name: "C" }], clientSecret: [{ name: "D" }], scopes },
  });
  const names = (server) => serverVariables(server).map(({ name }) => name);
  expect(names(local)).toEqual(["A", "B", "CLAUDE_PLUGIN_ROOT", "C"]);
  expect(names({ ...local, files: new Map() })).toEqual(["A", "B", "C"]);
  const fill = (server) =>
    mapServerTemplates(server, (template) => fillTemplate(template, { A: "a", B: "b", C: "c", D: "d" }));
  expect(serverTemplates(fill(local))).toEqual([["a"], ["b"], [{ name: "CLAUDE_PLUGIN_ROOT" }], ["c"]]);
  expect(fill(far)).toEqual(
    remote({ url: "a", headers: { X: "b" }, oauth: { clientId: ["c"], clientSecret: ["d"], scopes } }),
  );
});

test.each([
  [
    "pi",
    {
      "/p/.pi/mcp.json": { mcpServers: { off: { enabled: false } } },
      "/h/.pi/agent/mcp.json": { mcpServers: { on: {}, off: {} } },
    },
  ],
  [
    "opencode",
    {
      "/p/opencode.jsonc": { mcp: { on: {} } },
      "/h/.config/opencode/opencode.json": { mcp: { off: { enabled: false } } },
    },
  ],
  [
    "gemini",
    {
      "/p/.gemini/settings.json": { mcpServers: { on: {}, barred: {}, Off: {}, unlisted: {} } },
      "/h/.gemini/settings.json": { mcp: { excluded: ["barred"], allowed: ["on", "barred", "Off"] } },
      "/h/.gemini/mcp-server-enablement.json": { off: { enabled: false } },
    },
  ],
  ["cursor", { "/h/.cursor/mcp.json": { mcpServers: { on: {} } } }],
  ["copilot", { "/p/.github/mcp.json": { mcpServers: { on: {} } } }],
])("%s counts only the servers that are on", (id, files) => {
  const servers = supportOf(id).enabledServers({ home: "/h", env: {}, projectRoot: "/p" }, (path) => files[path]);
  expect(servers.map(({ name }) => name)).toEqual(["on"]);
});
