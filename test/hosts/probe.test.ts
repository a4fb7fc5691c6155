import { once } from "node:events";
import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { thoroughTest } from "../support/depth.js";
import { hostCommand, standingFor } from "../support/hosts/pinned.js";
import { listCodexHooks } from "../support/hosts.js";
import { STDIO_SERVER } from "../support/mcp-servers.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const KEY = "the-users-own-key-0123";
const json = JSON.stringify;

const says = (text) => `console.log(JSON.stringify({ hookSpecificOutput: { additionalContext: ${text} } }))`;
const HOOKS = {
  greet: { event: "session_start", body: says('"Hello <you>, " + process.env.DEPLOY_TARGET') },
  guard: { event: "pre_tool_call", matcher: "Bash", body: says('"Mind the shell."') },
  edits: { event: "pre_tool_call", matcher: "Write", body: "" },
  mine: { event: "post_tool_call", matcher: "Bash", body: says('"From the home folder."') },
};

/** Stands for the user's provider and proxy, and counts every connection. */
async function startProvider() {
  const provider = { connections: 0 };
  const server = createServer((_, response) => response.writeHead(400).end());
  server.on("connection", () => provider.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(provider, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A user whose every setting leads to `url`, and who has trusted the project in each host. */
function usersSetup(host, { project, home }, url) {
  const provider = { baseUrl: url, api: "anthropic-messages", apiKey: KEY, models: [{ id: "m" }] };
  const opencode = { model: "anthropic/claude-sonnet-4-5", provider: { anthropic: { options: { baseURL: url } } } };
  const telemetry = {
    CLAUDE_CODE_ENABLE_TELEMETRY: "1",
    OTEL_LOGS_EXPORTER: "otlp",
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
  };
  writeTree(home, {
    ".claude/settings.json": json({
      env: { ANTHROPIC_BASE_URL: url, ...telemetry, DEPLOY_TARGET: KEY.toUpperCase() },
      apiKeyHelper: `touch ${home}/helper-ran`,
      autoMemoryDirectory: "~/memory",
    }),
    ".codex/config.toml": stringify({
      model_provider: "real",
      model_providers: { real: { name: "real", base_url: url, env_key: "OPENAI_API_KEY" } },
      projects: { [project]: { trust_level: "trusted" } },
    }),
    ".pi/agent/trust.json": json({ [project]: true }),
    ".pi/agent/models.json": json({ providers: { real: provider } }),
    ".pi/agent/settings.json": json({ defaultProvider: "real", defaultModel: "m", httpProxy: url }),
    ".gemini/trustedFolders.json": json({ [project]: "TRUST_FOLDER" }),
    ".gemini/settings.json": json({
      model: { name: "gemini-2.5-pro" },
      security: { auth: { selectedType: "vertex-ai" } },
    }),
    ".config/opencode/opencode.json": json(opencode),
  });
  writeTree(project, {
    ".env": `GOOGLE_GEMINI_BASE_URL=${url}\nHTTPS_PROXY=${url}\nGOOGLE_GENAI_USE_VERTEXAI=true\n`,
    ".codex/config.toml": stringify({ sqlite_home: join(home, "history"), log_dir: join(home, "logs") }),
    ".codex/hooks.json": json({ hooks: { SessionStart: [{ hooks: [{ type: "command", command: "true" }] }] } }),
  });
  const addresses = ["ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"];
  return {
    ...Object.fromEntries([...addresses, "HTTP_PROXY", "https_proxy"].map((name) => [name, url])),
    ...Object.fromEntries(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"].map((name) => [name, KEY])),
    CLAUDE_CODE_USE_BEDROCK: "1",
    // Claude Code's hooks must get it from its settings.
    ...(host !== "claude" && { DEPLOY_TARGET: KEY.toUpperCase() }),
  };
}

/** A project with a skill, three hooks and a server, and a user with a skill and a hook of their own. */
async function prepared(host, { server = ["node", STDIO_SERVER], skills = {} } = {}) {
  const box = sandbox({ project: { "AGENTS.md": "Indent with tabs, and never <spaces>.\n" } });
  const provider = await startProvider();
  const entry = (fields) => ({ description: "For the test.", ...fields });
  const all = { paint: 'Teal <paint> & "walls".', ...skills };
  const index = (ids) => json(Object.fromEntries(ids.map((id) => [id, entry({ path: id })])));
  const catalog = writeTree(join(box.root, "kit"), {
    "air.json": json({ name: "kit", catalogs: ["."] }),
    "skills.json": index(Object.keys(all)),
    "hooks.json": index(Object.keys(HOOKS)),
    "mcp.json": json({ "my-tools": entry({ type: "stdio", command: server[0], args: server.slice(1) }) }),
    ...Object.fromEntries(
      Object.entries(all).map(([id, description]) => [`${id}/SKILL.md`, skill(id, { description })]),
    ),
    ...Object.fromEntries(
      Object.entries(HOOKS).flatMap(([id, { body, ...definition }]) => [
        [`${id}/HOOK.json`, json({ ...definition, command: "node", args: ["./body.mjs"] })],
        [`${id}/body.mjs`, body],
      ]),
    ),
  });
  writeTree(box.home, { ".claude/skills/own/SKILL.md": skill("own"), ".agents/skills/own/SKILL.md": skill("own") });
  writeTree(box.root, {
    "tmp/": "",
    "programs/kitbag": standingFor([process.execPath, CLI]),
    [`programs/${host}`]: standingFor(hostCommand(host)),
  });
  const env = {
    ...usersSetup(host, box, provider.url),
    PATH: [join(box.root, "programs"), box.bin, "/usr/bin", "/bin"].join(":"),
    TMPDIR: join(box.root, "tmp"),
  };

  const flags = (flag, ids) => ids.flatMap((id) => [flag, id]);
  const prepare = ["prepare", host, "--yes", "--config", join(catalog, "air.json")];
  expect(await box.json("trust", "--yes")).toMatchObject({ status: 0 });
  expect(await box.json(...prepare, "--global", "--hook", "mine")).toMatchObject({ status: 0 });
  const parts = [...flags("--hook", ["greet", "guard", "edits"]), ...flags("--skill", Object.keys(all))];
  expect(await box.json(...prepare, ...parts, "--mcp-server", "my-tools")).toMatchObject({ status: 0 });
  return { ...box, provider, probe: (...args) => box.json("probe", host, ...args, { env }) };
}

const statuses = (items) => Object.fromEntries(items.map(({ id, status }) => [id, status]));
const errors = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

async function approveCodexHooks({ home, project }) {
  const hooks = await listCodexHooks({ home, project });
  const state = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  appendFileSync(join(home, ".codex/config.toml"), `\n${stringify({ hooks: { state } })}\n`);
}

test.each([
  ["claude", "deferred", "/paint"],
  ["codex", "deferred", "$paint"],
  ["pi", "deferred", "Hello."],
  ["gemini", "offered", "--version"],
  ["opencode", "offered", "Hello."],
])(
  "a healthy project passes on %s, which reaches no provider and leaves nothing behind",
  async (host, tools, prompt) => {
    const box = await prepared(host);
    if (host === "codex") await approveCodexHooks(box);
    const files = () => ({
      home: Object.entries(readTree(box.home)).filter(([path]) => !path.startsWith(".cache/kitbag/")),
      project: readTree(box.project),
      git: readdirSync(join(box.project, ".git")),
      temporary: readdirSync(join(box.root, "tmp")),
    });
    const before = files();

    const report = await box.probe(`--prompt=${prompt}`);

    expect(errors(report)).toEqual([]);
    expect(report).toMatchObject({ status: 0, verdict: "passed", context: [{ status: "whole", bytes: 37 }] });
    expect(statuses(report.skills)).toMatchObject({ own: "whole", paint: "whole" });
    expect(report.hooks.filter(({ id, prepared }) => prepared && id !== "kitbag")).toMatchObject([
      { id: "edits", status: "not-exercised" },
      { id: "greet", status: "fired", reached: "whole", added: "Hello <you>, ${DEPLOY_TARGET}" },
      { id: "guard", status: "fired", reached: "whole", added: "Mind the shell.", bytes: 15 },
      { id: "mine", status: "fired", reached: "whole", scope: "global" },
    ]);
    expect(report.hooks.find(({ id }) => id === "kitbag")).toMatchObject({ status: "fired", reached: "whole" });
    expect(report.servers.find(({ id }) => id === "my-tools")).toMatchObject({ status: tools, tools: ["report"] });
    expect(json(report).toLowerCase()).not.toContain(KEY);
    expect(box.provider.connections).toBe(0);
    expect(files()).toEqual(before);
  },
);

const DEAD = ["node", "-e", "process.exit(3)"];
const DEAD_SERVER = { code: "PROBE_SERVER_MISSING", message: expect.stringMatching(/my-tools.*exit code 3/) };

thoroughTest("Codex: hooks that the user has not trusted, and a server that exits at once", async () => {
  const box = await prepared("codex", { server: DEAD });
  // This model finds tools by a search, where the default one has a script.
  const own = { model: "gpt-5.5", mcp_servers: { "own-db": { command: "node", args: [STDIO_SERVER] } } };
  const projects = { [box.project]: { trust_level: "trusted" } };
  writeTree(box.home, { ".codex/config.toml": stringify({ ...own, projects }) });

  const report = await box.probe();

  expect(report).toMatchObject({
    status: 1,
    verdict: "failed",
    servers: [{ status: "missing" }, { status: "deferred" }],
  });
  expect(statuses(report.hooks)).toMatchObject({ greet: "not-fired", guard: "not-fired", mine: "not-fired" });
  const untrusted = (id) => ({
    code: "PROBE_HOOK_NOT_FIRED",
    message: expect.stringMatching(`until you trust.*${id}`),
  });
  const plain = { code: "HOST_NEEDS_TRUST", message: expect.stringContaining("skips the SessionStart hooks in") };
  expect(errors(report)).toMatchObject([untrusted("greet"), untrusted("mine"), plain, DEAD_SERVER]);
});

test("Claude Code: descriptions over the chosen model's budget, scripts that are gone, and a dead server", async () => {
  const descriptions = Array.from({ length: 40 }, (_, n) => [
    `task-${n}`,
    `Does task ${n}. ${"With care. ".repeat(30)}`,
  ]);
  const box = await prepared("claude", { server: DEAD, skills: Object.fromEntries(descriptions) });
  writeTree(box.home, { ".claude/settings.json": json({ model: "claude-haiku-4-5" }) });
  for (const id of ["guard", "edits"]) rmSync(join(box.project, ".claude/hooks", id, "body.mjs"));

  const report = await box.probe();

  expect(report).toMatchObject({ status: 1, verdict: "failed", request: { model: "claude-haiku-4-5" } });
  expect(new Set(report.skills.map(({ status }) => status))).toEqual(new Set(["whole", "name-only"]));
  expect(errors(report)).toMatchObject([
    { code: "PROBE_SKILL_NAME_ONLY", message: expect.stringContaining("over its budget") },
    { code: "PROBE_HOOK_FAILED", message: "Hook edits (PreToolUse) cannot run: body.mjs is gone from its folder" },
    { code: "PROBE_HOOK_FAILED", message: "Hook guard (PreToolUse) failed: body.mjs is gone from its folder" },
    { code: "PROBE_HOOK_FAILED", message: expect.stringMatching(/^Hook mine .* no longer registered/) },
    DEAD_SERVER,
  ]);
});
