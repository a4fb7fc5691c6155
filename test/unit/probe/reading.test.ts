import { expect, onTestFinished, test, vi } from "vitest";
import { PROBES } from "../../../src/hosts/probe-table.js";
import { arrivalOf, comparable, readRequest } from "../../../src/probe/request.js";
import { ownerOf } from "../../../src/probe/tool-owner.js";
import { isUnderstood } from "../../../src/probe/version.js";
import { trace } from "../../../src/runtime/hooks/trace.js";
import { redactor } from "../../../src/secrets/redactor.js";
import { readTree, tempTree } from "../../support/tree.js";

const listed = (host, text) =>
  PROBES[host].listing({ texts: [text], tools: [] })?.map(({ name, description }) => [name, description]);

test("tools are read from each protocol, with their namespace, and their definitions are not text", () => {
  const { texts, tools } = readRequest({
    tools: [
      { name: "a", description: "unsaid" },
      { name: "b", defer_loading: true },
      { functionDeclarations: [{ name: "c" }] },
    ],
    input: [
      { type: "additional_tools", tools: [{ name: "functions", tools: [{ name: "exec" }] }] },
      { type: "tool_search_output", tools: [{ name: "mcp__db", tools: [{ name: "query" }] }] },
    ],
  });
  expect(tools.map(({ name, deferred }) => [name, deferred])).toEqual([
    ["a", false],
    ["b", true],
    ["c", false],
    ["exec", false],
    ["mcp__db__query", true],
  ]);
  expect(texts).not.toContain("unsaid");
});

const SERVER = "awslabs-aws-documentation-mcp-server-for-the-whole-team";

test.each([
  ["opencode", ["a", "a_b"], "a_b_c", "a_b"],
  ["opencode", ["a"], "ab_c", undefined],
  ["gemini", ["mcp_server_git"], "mcp_server_git_log", "mcp_server_git"],
  ["gemini", [SERVER], "mcp_awslabs-aws-documentation-...rver-for-the-whole-team_report", SERVER],
  ["gemini", [SERVER, `${SERVER}-2`], "mcp_awslabs-aws-documentation-...rver-for-the-whole-team_report", undefined],
  ["gemini", [SERVER], "mcp_awslabs-aws-documentation-x_report", undefined],
  ["pi", [SERVER], "mcp__awslabs_aws_documentation_mcp_server_for_the_whole_5256c1d4", SERVER],
])("on %s, of the servers %j, the tool %s comes from %s", (host, ids, name, owner) => {
  expect(ownerOf(PROBES[host], ids, name)?.id).toBe(owner);
});

test("Codex waits for trust in each plain hook that has had no answer", () => {
  const places = { env: {}, home: "/home", repositoryRoot: "/p", projectRoot: "/p", mainRepositoryRoot: "/p" };
  const groups = [{ hooks: [{ type: "command", command: "true" }] }];
  const state = {
    "/p/.codex/hooks.json:session_start:0:0": { trusted_hash: "sha256:0" },
    "/p/.codex/hooks.json:stop:0:0": { enabled: false },
  };
  const files = {
    "/p/.codex/hooks.json": { hooks: { SessionStart: groups, PreToolUse: groups, Stop: groups } },
    "/home/.codex/config.toml": { hooks: { state } },
  };
  const waiting = (scope) => PROBES.codex.unapprovedHooks(scope, places, (path) => files[path]);
  expect(waiting("project")).toMatchObject([{ message: expect.stringContaining("skips the PreToolUse hooks in /p/") }]);
  expect(waiting("global")).toEqual([]);
});

test("Claude Code's listing has bare names, other names in brackets, and plugins' names", () => {
  const text = [
    "- before: Not a skill.",
    "The following skills are available for use with the Skill tool:",
    "",
    "- bare",
    "- folder (name): Has: a colon (and brackets).",
    "- kit:one: From a plugin.",
    "",
    "- after: Not a skill.",
  ].join("\n");
  expect(listed("claude", text)).toEqual([
    ["bare", ""],
    ["folder", "Has: a colon (and brackets)."],
    ["kit:one", "From a plugin."],
  ]);
});

test("Codex's listing has a file after each entry", () => {
  const text =
    "\n### Available skills\n- a: (file: r0/a/SKILL.md)\n- b: Does (file: x) too. (file: r0/b/SKILL.md)\n### How";
  expect(listed("codex", text)).toEqual([
    ["a", ""],
    ["b", "Does (file: x) too."],
  ]);
});

test("an XML listing may hold line breaks and unescaped signs", () => {
  const entry = "<skill>\n<name>a</name>\n<description>One <b>\ntwo</description>\n<location>/a</location>\n</skill>";
  expect(listed("gemini", `See <available_skills>.\n<available_skills>\n${entry}`)).toEqual([["a", "One <b>\ntwo"]]);
});

test.each(Object.keys(PROBES))("a listing of another form is none on %s", (host) => {
  expect(listed(host, "Skills:\n* a: Does a.")).toBeUndefined();
});

const LONG = "The first line is long enough to be told apart.\nThe second is <short>.\n";

test.each([
  ["whole", "The first line is long enough\n  to be told apart. The second is &lt;short&gt;.", 71],
  ["cut", "The first line is long enough to be told apart.\n[cut]", 48],
  ["absent", "The second is <short>.", 0],
])("a text arrives %s", (status, sent, bytes) => {
  expect(arrivalOf(LONG, comparable(sent))).toEqual({ status, bytes });
});

test("a line that is cut counts as far as it came", () => {
  expect(arrivalOf("x".repeat(500), `${"x".repeat(120)}…`)).toEqual({ status: "cut", bytes: 120 });
});

test("a variable's value gives way to its name, and other credentials go", () => {
  const variables = { DB: 'two "words" here', API_KEY: "abcd", HOME: "/home/someone", USER: "someone-else", N: "1" };
  const redact = redactor(Object.entries(variables));
  expect(redact(`${JSON.stringify(variables.DB)} abcd /home/someone someone-else 1`)).toBe(
    '"${DB}" ${API_KEY} /home/someone someone-else 1',
  );
  expect(redact(`https://u:pw@example.invalid ghp_${"a".repeat(36)} Bearer abcdefgh12 password=hunter2hunter2`)).toBe(
    "https://example.invalid ghp_**** Bearer **** password=****",
  );
});

test.each([
  ["0.177.9", true],
  ["0.160.0", true],
  ["0.230.0", false],
  ["1.177.3", false],
])("beside 0.177.3, version %s is understood: %s", (version, expected) => {
  expect(isUnderstood(version, "0.177.3")).toBe(expected);
});

test("a trace names the variables that a hook printed, and no others", () => {
  const folder = tempTree();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("KITBAG_PROBE", folder).stubEnv("FROM_DOT_ENV", "printed-value").stubEnv("OTHER", "unprinted-one");
  trace({ id: "greet", event: "SessionStart", context: "It is printed-value." });
  const { variables } = JSON.parse(readTree(folder)["trace.jsonl"]);
  expect(variables).toContainEqual(["FROM_DOT_ENV", "printed-value"]);
  expect(variables).not.toContainEqual(["OTHER", "unprinted-one"]);
});
