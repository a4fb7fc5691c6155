// A file that kitbag cannot afford to read is refused by name. Without its guard, each case hangs or crashes.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { toDiagnostic } from "../../../src/base/errors.js";
import { parseJsonc } from "../../../src/base/jsonc.js";
import { parseToml } from "../../../src/base/toml.js";
import { clean, evaluate, openLibrary, prepare, projectContext, resolve, validate } from "../../../src/index.js";
import { readPluginParts } from "../../../src/plugins/plugin-parts.js";
import { plainSettings, sandbox } from "../../support/sandbox.js";
import { link, skill } from "../../support/tree.js";

const json = JSON.stringify;
const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at));
const byId = (amount, value) => Object.fromEntries(times(amount, (at) => [`n${at}`, value]));
const DEEP_JSON = `{ "a": ${"[".repeat(3000)}${"]".repeat(3000)} }`;
const MULTIPLIED = [
  "a0: &a0 [x, x, x, x]",
  ...times(30, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`),
].join("\n");
const JOINED_KEY = `a: &a ${"x".repeat(200_000)}\nb:\n  ? [${"*a,".repeat(50_000)}]\n  : c`;

const HIDDEN = { ".kitbag/skills/x/SKILL.md": skill("x", { extra: "disable-model-invocation: true" }) };
const OWN_PARTS = { "kitbag.json": json({ gateway: { mcp: ["claude"] } }) };
const CATALOG = { "air.json": json({ name: "x", catalogs: ["c"] }), "c/": "" };
const LISTED = { "air.json": json({ name: "x", hooks: ["hooks.json"] }), "hooks.json": json({ h: { path: "h" } }) };

async function list(options) {
  const library = await openLibrary(options);
  await library.list();
  return library;
}
const listTrusted = (options) => list({ ...options, trust: true });
const deliver = (more) => (options) => prepare({ ...options, trust: true, hosts: ["claude", "codex"], ...more });
const servers = async (options) => (await openLibrary(options)).capabilities();
const plugin = async ({ cwd }) => readPluginParts({ name: "kit", folder: cwd }, {});

/** The diagnostics that name the file. Anything thrown that is no refusal fails the test. */
async function saidOf(box, file, job) {
  const { diagnostics } = await job(box.options).catch((error) => ({ diagnostics: [toDiagnostic(error)] }));
  const path = join(box.project, file);
  const about = diagnostics.filter((one) => one.path === path || one.message.includes(path));
  return about.map(({ message }) => message).join("\n");
}

const projectWith = (files) => sandbox({ project: { "kitbag.json": plainSettings(), ...files } });

/** Each file, what reads it, and what must be there for that. */
const READERS = [
  [".kitbag/skills/x/SKILL.md", list],
  [".kitbag/skills/x.toml", list],
  ["kitbag.json", list],
  ["kitbag.lock", list],
  ["air.json", list],
  ["hooks.json", listTrusted, LISTED],
  ["h/HOOK.json", deliver({ select: { hooks: ["h"] } }), LISTED],
  ["p/.plugin/plugin.json", listTrusted, { ...CATALOG, "c/plugins.json": json({ p: { path: "../p" } }) }],
  [".kitbag/prepared.json", clean],
  [".claude/skills/x/.kitbag-delivered.json", deliver(), { ...HIDDEN, ".claude/skills/x/SKILL.md": skill("x") }],
  [".mcp.json", deliver(), OWN_PARTS],
  [".claude/settings.json", deliver(), OWN_PARTS],
  [".codex/config.toml", deliver()],
  ["opencode.json", servers],
  [".claude-plugin/plugin.json", plugin],
  [".claude-plugin/marketplace.json", plugin],
  ["secrets.json", deliver({ secretsFile: "secrets.json" })],
  ["tasks.tsv", (options) => evaluate("tasks.tsv", options)],
];

describe.each(READERS)("%s", (file, job, others = {}) => {
  test("is refused as a FIFO, a device and a huge file", async () => {
    const box = projectWith(others);
    const path = join(box.project, file);
    mkdirSync(dirname(path), { recursive: true });
    const saidAfter = (make) => {
      rmSync(path, { force: true });
      make();
      return saidOf(box, file, job);
    };
    expect(await saidAfter(() => execFileSync("mkfifo", [path]))).toMatch(/regular file|no file/);
    expect(await saidAfter(() => symlinkSync("/dev/zero", path))).toMatch(/regular file|no file|outside|is a link/);
    const sparse = () => [writeFileSync(path, ""), truncateSync(path, 3 * 1024 ** 3)];
    expect(await saidAfter(sparse)).toMatch(/(at most|limit of) [\d,]+ bytes/);
  });

  if (/\.(json|lock)$/.test(file)) {
    test("is refused when it nests too deeply", async () => {
      const said = await saidOf(projectWith({ ...others, [file]: DEEP_JSON }), file, job);
      // Nothing more is said of a secrets file, whatever its fault.
      expect(said).toContain(file === "secrets.json" ? "not valid JSON" : "past 100 levels");
    });
  }
});

const openai = ".kitbag/skills/x/agents/openai.yaml";
const ownHook = { type: "command", command: "kitbag hook claude 2>/dev/null || true" };
const tooManyIds = {
  "c/roots.json": json(byId(100, {})),
  "c/mcp.json": json({ db: { default_in_roots: times(10_001, () => "*") } }),
};
const plugins = { all: { mcp_servers: times(1100, (at) => `n${at}`) }, ...byId(1000, { plugins: ["all"] }) };

test.each(
  [
    ["aliases that multiply", ".kitbag/skills/x/SKILL.md", skill("x", { extra: MULTIPLIED }), list, "20 times"],
    ["aliases joined into a key", ".kitbag/skills/x/SKILL.md", skill("x", { extra: JOINED_KEY }), list, "20 times"],
    ["aliases that multiply", openai, MULTIPLIED, deliver(), "20 times", HIDDEN],
    ["deep YAML", openai, "[".repeat(50_000), deliver(), "32 levels", HIDDEN],
    ["2 MiB of YAML", openai, "a: b\n".repeat(420_000), deliver(), "1,048,576 bytes", HIDDEN],
    ["deep brackets", ".codex/config.toml", `a = ${"[".repeat(50_000)}`, deliver(), "100 levels"],
    ["a deep key", ".codex/config.toml", `[mcp_servers.x]\n${"a.".repeat(20_000)}a = 1`, deliver(), "100 levels"],
    [
      "many tables",
      ".codex/config.toml",
      times(1001, (at) => `[mcp_servers.n${at}]`).join("\n"),
      deliver(),
      "1,000 items",
    ],
    ["many servers", ".mcp.json", json({ mcpServers: byId(1001, {}) }), deliver(), "1,000 items"],
    [
      "many hooks",
      ".claude/settings.json",
      json({ hooks: { Stop: [{ hooks: times(1001, () => ownHook) }] } }),
      deliver(),
      "1,000 items",
    ],
    ["millions of values", "air.json", `{ "a": [${"0,".repeat(1_100_000)}] }`, list, "2,000,000 tokens"],
    ["a huge pattern", "c/.gitignore", "a".repeat(100_000), list, "1,024 characters", CATALOG],
    [
      "open variables",
      "c/mcp.json",
      json({ db: { command: "${a:-".repeat(200_000) } }),
      deliver({ select: { mcpServers: ["db"] } }),
      "100 variables",
      CATALOG,
    ],
    [
      "a huge command",
      "h/HOOK.json",
      json({ event: "stop", command: "a/b ".repeat(200_000) }),
      deliver({ select: { hooks: ["h"] } }),
      "32,768 characters",
      LISTED,
    ],
    [
      "a huge command",
      "hooks/hooks.json",
      json({ hooks: { Stop: [{ hooks: [{ command: "a ".repeat(20_000) }] }] } }),
      plugin,
      "32,768 characters",
      { ".claude-plugin/plugin.json": "{}" },
    ],
    [
      "ids that multiply",
      "c/mcp.json",
      tooManyIds["c/mcp.json"],
      list,
      "1,000,000 listed ids",
      { ...CATALOG, ...tooManyIds },
    ],
    [
      "plugins that multiply",
      "c/plugins.json",
      json(plugins),
      list,
      "1,000,000 listed ids",
      { ...CATALOG, "c/mcp.json": json(byId(1100, {})) },
    ],
    [
      "endless faults",
      "c/plugins.json",
      json({ p: { skills: times(130_000, () => "x") } }),
      resolve,
      "50,000 faults",
      CATALOG,
    ],
    [
      "many wildcards",
      "air.json",
      json({ name: "x", exclude: { mcp: times(1001, () => "@*/*") } }),
      list,
      "1,000 wildcard",
    ],
    ["many imports", "AGENTS.md", times(40, (at) => `@${at}.md`).join("\n"), projectContext, "first 32"],
    [
      "deep quotes",
      ".kitbag/skills/x/SKILL.md",
      skill("x", { body: `${"> ".repeat(20_000)}a` }),
      (options) => validate(options),
      "nests too deeply",
    ],
  ].map(([what, file, content, job, limit, others]) => ({ what, file, content, job, limit, others })),
)("$file with $what is refused by its limit", async ({ file, content, job, limit, others }) => {
  expect(await saidOf(projectWith({ ...others, [file]: content }), file, job)).toContain(limit);
});

test("100 levels are within the limit, in JSON and in TOML", () => {
  const nested = (levels) => `${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}`;
  for (const parse of [
    (levels) => parseJsonc(`{ "a": ${nested(levels)} }`, "f"),
    (levels) => parseToml(`a = ${nested(levels)}`, "f"),
  ]) {
    expect(json(parse(100).a)).toBe(nested(100));
    expect(() => parse(101)).toThrow("100 levels");
  }
});

test("patterns that would backtrack are read to the end", async () => {
  const box = projectWith({
    ...CATALOG,
    "c/.gitignore": `${"*a".repeat(30)}*b\n`,
    [`c/${"a".repeat(100)}/mcp.json`]: json({ db: { command: "db" } }),
    ".mcp.json": json({ mcpServers: { one: { command: "${a:-".repeat(60_000) } } }),
    "opencode.json": json({ mcp: { two: { command: ["{env:".repeat(200_000)] } } }),
  });
  const { integrations } = await servers({ ...box.options, trust: true });
  expect(integrations.map(({ id }) => id)).toEqual(expect.arrayContaining(["db", "one", "two"]));
});

test("an instruction file that is huge is cut, and one that is a FIFO is not opened", async () => {
  const box = projectWith({ "AGENTS.md": "Be brief.\n", "sub/": "" });
  truncateSync(join(box.project, "AGENTS.md"), 3 * 1024 ** 3);
  execFileSync("mkfifo", [join(box.project, "sub/CLAUDE.md")]);
  const context = (options) => projectContext({ ...options, paths: ["sub"], trust: true });
  expect(await saidOf(box, "AGENTS.md", context)).toContain("cut here");
  expect(await saidOf(box, "sub/CLAUDE.md", context)).toContain("regular file");
});

test("a huge file in a delivered folder is not read", async () => {
  const box = projectWith(HIDDEN);
  await deliver()(box.options);
  truncateSync(join(box.project, ".claude/skills/x/SKILL.md"), 3 * 1024 ** 3);
  expect(await saidOf(box, ".claude/skills/x/SKILL.md", clean)).toContain("524,288,000 bytes");
});

test("a marker that is a link is not read, so no error quotes the file behind it", async () => {
  const marker = ".claude/skills/x/.kitbag-delivered.json";
  const box = projectWith({ ...HIDDEN, "../home/token": "secret", [marker]: link("../../../../home/token") });
  const said = await saidOf(box, marker, deliver());
  expect(said).toContain("is a link");
  expect(said).not.toContain("secret");
});

test.each(["*a **a ", "!["])("validate stops at thousands of nested %j, and says so", async (opener) => {
  const file = ".kitbag/skills/x/SKILL.md";
  const body = `${opener.repeat(4000)}b${(opener === "![" ? "](x)" : " a** a*").repeat(4000)}`;
  expect(await saidOf(projectWith({ [file]: skill("x", { body }) }), file, validate)).toContain("not checked");
});
