import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { link, writeTree } from "../../support/tree.js";
import { settingsJsonSchema } from "./json-schema.js";

function open({ operator = {}, project = {} }) {
  const text = (value) => (typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value));
  const box = sandbox({
    home: { ".config/kitbag/config.json": text(operator) },
    project: { "kitbag.json": text(project) },
  });
  return openWorkspace({ ...box.options, trust: true });
}

test("an open setting is the repository's to set", () => {
  expect(open({ operator: { hosts: ["codex"] }, project: { hosts: ["claude"] } })).toMatchObject({
    settings: { hosts: ["claude"] },
    diagnostics: [],
  });
});

test.each([
  ["allow", "ask", "ask", []],
  ["ask", "deny", "deny", []],
  ["deny", "deny", "deny", []],
  ["deny", "ask", "deny", ["SETTING_IGNORED"]],
  ["ask", "allow", "ask", ["SETTING_IGNORED"]],
])("a policy of %s, and %s in even a trusted repository, gives %s", (operator, project, result, warnings) => {
  const { settings, diagnostics } = open({
    operator: { policy: { shell: operator } },
    project: { policy: { shell: project } },
  });
  expect([settings["policy.shell"], codes(diagnostics)]).toEqual([result, warnings]);
});

test("operator-only settings in a repository are ignored, each with a warning", () => {
  const { settings, diagnostics } = open({
    operator: { limits: { readBytes: 100 } },
    project: { limits: { readBytes: 50 }, journal: { enabled: false } },
  });
  expect(settings).toMatchObject({ "limits.readBytes": 100, "journal.enabled": true });
  expect(diagnostics.map(({ message }) => message)).toEqual([
    "journal.enabled is ignored: only the operator may set it",
    "limits.readBytes is ignored: only the operator may set it",
  ]);
});

test("packages in the operator's file are not the project's", () => {
  const { settings, diagnostics } = open({ operator: { packages: { kit: { url: "../kit" } } } });
  expect([settings.packages, codes(diagnostics)]).toEqual([{}, ["SETTING_IGNORED"]]);
});

test.each([
  ["comments and a trailing comma", '// Ours\n{ "policy": { "shell": "deny", /* for now */ }, }'],
  ["a byte-order mark and CRLF", '\uFEFF{\r\n  "policy": { "shell": "deny" }\r\n}\r\n'],
  ["a dotted key", '{ "policy.shell": "deny" }'],
])("a file with %s reads as a clean one", (_, project) => {
  expect(open({ project })).toMatchObject({ settings: { "policy.shell": "deny" }, diagnostics: [] });
});

test("an unknown key is a warning with its line and the nearest key", () => {
  expect(open({ project: '{\n  "policy": {\n    "shel": "deny"\n  }\n}' }).diagnostics).toMatchObject([
    { code: "SETTING_UNKNOWN", line: 3, hint: expect.stringContaining("policy.shell") },
  ]);
});

test.each([
  ['{\n  "hosts": [\n}', { code: "JSON_INVALID", line: 3 }],
  ['{\n  "hosts": "claude"\n}', { code: "SETTINGS_INVALID", line: 2, message: expect.stringContaining("hosts") }],
  [
    '{\n\n  "policy": { "shell": "never" } }',
    { code: "SETTINGS_INVALID", line: 3, message: expect.stringContaining('"deny"') },
  ],
  ['{ "policy": "deny" }', { code: "SETTINGS_INVALID", message: "policy must be an object" }],
  [
    '{ "packages": { "../x": { "url": "u" } } }',
    { code: "SETTINGS_INVALID", message: expect.stringContaining("64 letters") },
  ],
  ["", { code: "SETTINGS_INVALID", message: "The file is empty" }],
  ["null", { code: "SETTINGS_INVALID" }],
  ['{ "version": "2" }', { code: "SETTINGS_INVALID" }],
  ["[]", { code: "SETTINGS_INVALID" }],
  ['{ "version": 2 }', { code: "SETTINGS_NEWER" }],
  [Buffer.from("\uFEFF{}", "utf16le"), { code: "NOT_UTF8" }],
])("%j is an error that names the file", (project, error) => {
  expect(() => open({ project })).toThrow(
    expect.objectContaining({ ...error, path: expect.stringMatching(/kitbag\.json$/) }),
  );
});

test("a kitbag.json that links out of the repository is not read", () => {
  const box = sandbox({ home: { "secret.json": "{}" }, project: { "kitbag.json": link("../home/secret.json") } });
  expect(() => openWorkspace(box.options)).toThrow(expect.objectContaining({ code: "LINK_OUTSIDE" }));
});

test("the project is the nearest kitbag.json within the repository", () => {
  const box = sandbox({ project: { "apps/web/kitbag.json": "{}", "apps/web/src/": "", "docs/": "" } });
  writeTree(box.root, { "kitbag.json": "{}" });
  const rootFrom = (folder) => openWorkspace({ ...box.options, cwd: join(box.project, folder) }).project.root;
  expect([rootFrom("apps/web/src"), rootFrom("docs")]).toEqual([join(box.project, "apps/web"), box.project]);
});

test("the shipped JSON Schema is the current one (`vitest -u` rewrites it)", async () => {
  await expect(`${JSON.stringify(settingsJsonSchema(), null, 2)}\n`).toMatchFileSnapshot("../../../kitbag.schema.json");
});
