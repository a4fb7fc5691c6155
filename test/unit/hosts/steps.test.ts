import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOSTS, hostsNamed } from "../../../src/hosts/hosts.js";
import { settingsReader } from "../../../src/hosts/read-settings.js";
import { link, tempTree, writeTree } from "../../support/tree.js";

const NOTHING = { scope: "project", skills: false, servers: false, hooks: false };
const ALL = { skills: true, servers: true, hooks: true };

/** The messages of the steps left for a project at ROOT/work/app. An object is written as JSON. */
function stepsOf(id, arrivals, files = {}, env = {}) {
  const root = tempTree({ "home/": "", "work/app/": "", linked: link("work") });
  const fill = (value) => (typeof value === "string" ? value : JSON.stringify(value)).replaceAll("ROOT", root);
  writeTree(root, Object.fromEntries(Object.entries(files).map(([path, value]) => [path, fill(value)])));
  const projectRoot = join(root, "work/app");
  const roots = { projectRoot, repositoryRoot: projectRoot, mainRepositoryRoot: projectRoot };
  const places = { home: join(root, "home"), env: JSON.parse(fill(env)), ...roots };
  const diagnostics = [];
  const steps = hostsNamed([id])[0].stepsLeft({ ...NOTHING, ...arrivals }, places, settingsReader(places, diagnostics));
  return [...steps.map(({ message }) => message), ...diagnostics.map(({ code }) => code)];
}

test.each(HOSTS)("$name needs nothing when nothing arrived, or only the user's own skills", ({ id }) => {
  expect(stepsOf(id, {})).toEqual([]);
  expect(stepsOf(id, { scope: "global", skills: true })).toEqual([]);
});

test.each([
  ["pi", ALL, "Pi ignores this project's skills, MCP servers and hooks until you trust the project in Pi"],
  ["gemini", { hooks: true }, "Gemini CLI ignores this project's hooks until you trust the folder in Gemini CLI"],
  [
    "gemini",
    { ...ALL, scope: "global" },
    "Gemini CLI uses your MCP servers and hooks only in folders that you trust in Gemini CLI, and this is not one",
  ],
  ["codex", { servers: true }, "Codex ignores this project's MCP servers until you trust this project in Codex"],
  ["copilot", ALL, "Copilot CLI ignores this project's MCP servers until you trust the folder in Copilot CLI"],
])("%s names what it holds back of %j", (id, arrivals, message) => {
  expect(stepsOf(id, arrivals)).toEqual([message]);
});

describe("a project is trusted by the host's own rules", () => {
  const [PI, PI_SETTINGS] = ["home/.pi/agent/trust.json", "home/.pi/agent/settings.json"];
  const [GEMINI, GEMINI_SETTINGS] = ["home/.gemini/trustedFolders.json", "home/.gemini/settings.json"];
  const [CODEX, COPILOT] = ["home/.codex/config.toml", "home/.copilot/config.json"];
  const always = { [PI_SETTINGS]: { defaultProjectTrust: "always" } };
  const trustOff = { security: { folderTrust: { enabled: false } } };

  test.each([
    ["pi", { [PI]: { "ROOT/work": true, "ROOT/work/app": null } }, {}],
    ["pi", { [PI]: '\uFEFF{\r\n"ROOT/work/app": true\r\n}' }, {}],
    ["pi", always, {}],
    ["pi", { "home/pi/trust.json": { "ROOT/work": true } }, { PI_CODING_AGENT_DIR: "~/pi" }],
    ["gemini", { [GEMINI]: { "ROOT/work/other": "TRUST_PARENT" } }, {}],
    ["gemini", { [GEMINI]: { "ROOT/linked/app": "TRUST_FOLDER", ROOT: "DO_NOT_TRUST" } }, {}],
    ["gemini", { [GEMINI_SETTINGS]: trustOff }, {}],
    ["gemini", {}, { GEMINI_CLI_TRUST_WORKSPACE: "true" }],
    ["gemini", { "t.json": { ROOT: "TRUST_FOLDER" } }, { GEMINI_CLI_TRUSTED_FOLDERS_PATH: "ROOT/t.json" }],
    ["codex", { [CODEX]: '[projects."ROOT/work/app"]\ntrust_level = "trusted"' }, {}],
    ["copilot", { [COPILOT]: '// Managed\n{ "trustedFolders": ["ROOT/work"] }' }, {}],
  ])("%s trusts it with %j and %j", (id, files, env) => {
    expect(stepsOf(id, ALL, files, env)).toEqual([]);
  });

  test.each([
    ["pi", { [PI]: { "ROOT/work": true, "ROOT/work/app": false } }, {}],
    ["pi", { ...always, [PI]: { ROOT: false } }, {}],
    ["pi", { "work/app/.pi/settings.json": { defaultProjectTrust: "always" } }, {}],
    ["gemini", { [GEMINI]: { ROOT: "TRUST_FOLDER", "ROOT/work": "DO_NOT_TRUST" } }, {}],
    ["gemini", { [GEMINI]: { "ROOT/work/ap": "TRUST_FOLDER" } }, {}],
    ["gemini", { [GEMINI]: { ROOT: "TRUST_FOLDER" } }, { GEMINI_CLI_TRUST_WORKSPACE: "false" }],
    ["gemini", { "work/app/.gemini/settings.json": trustOff }, {}],
    ["codex", { [CODEX]: '[projects."ROOT/work"]\ntrust_level = "trusted"' }, {}],
    ["copilot", { [COPILOT]: { trustedFolders: ["ROOT/work/ap"] } }, {}],
  ])("%s does not with %j and %j", (id, files, env) => {
    expect(stepsOf(id, ALL, files, env)).toEqual([expect.stringContaining("until you trust")]);
  });

  test("a broken trust file is named, and counts as no trust", () => {
    expect(stepsOf("pi", ALL, { [PI]: "{" })).toEqual([expect.stringContaining("until you trust"), "JSON_INVALID"]);
  });
});

describe("Claude Code waits for approval of", () => {
  const [USER, PROJECT] = ["home/.claude/settings.json", "work/app/.claude/settings.json"];
  const LOCAL = "work/app/.claude/settings.local.json";
  const trusted = { "home/.claude.json": { projects: { "ROOT/work/app": { hasTrustDialogAccepted: true } } } };
  const onlyA = { enabledMcpjsonServers: ["a"] };
  const all = (enableAllProjectMcpServers) => ({ enableAllProjectMcpServers });

  test.each([
    ["a, b", trusted],
    ["b", { [USER]: onlyA }],
    ["b", { ...trusted, [LOCAL]: onlyA }],
    ["a, b", { [LOCAL]: onlyA, [PROJECT]: all(true) }],
    [undefined, { ...trusted, [PROJECT]: all(true) }],
    ["a, b", { ...trusted, [USER]: all(true), [LOCAL]: all(false) }],
    [undefined, { [USER]: onlyA, [LOCAL]: { disabledMcpjsonServers: ["b"] } }],
  ])("%s with %j", (names, files) => {
    const steps = stepsOf("claude", ALL, { "work/app/.mcp.json": { mcpServers: { a: {}, b: {} } }, ...files });
    expect(steps).toEqual(names ? [`Claude Code waits for your approval of these MCP servers: ${names}`] : []);
  });
});

test.each([
  ["claude", ".claude/settings.json", (on) => ({ disableAllHooks: !on })],
  ["codex", ".codex/config.toml", (on) => `features.hooks = ${on}`],
  ["gemini", ".gemini/settings.json", (on) => ({ hooksConfig: { enabled: on } })],
])("%s says when its settings turn all hooks off", (id, file, hooks) => {
  const isOff = (files) => stepsOf(id, ALL, files).some((message) => message.includes("runs no hooks"));
  expect(isOff({})).toBe(false);
  expect(isOff({ [`home/${file}`]: hooks(false) })).toBe(true);
  expect(isOff({ [`home/${file}`]: hooks(false), [`work/app/${file}`]: hooks(true) })).toBe(false);
});
