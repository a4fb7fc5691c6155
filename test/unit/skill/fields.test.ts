import { describe, expect, test } from "vitest";
import { isSpecName, parseSkillReference } from "../../../src/skill/ids.js";
import { skill } from "../../support/tree.js";
import { read, readFrontMatter } from "./reading.js";

const FIELDS = {
  "schema-version": "1",
  id: "ship",
  version: "3",
  name: "Ship it",
  triggers: "release, cut a tag,, release",
  phases: "verify,deploy",
  "required-capabilities": "shell.exec",
  "optional-capabilities": "network.access",
  "required-integrations": "Linear",
  "external-writes": "true",
  "implicit-activation": "false",
  dependencies: "check@2",
  "context-budget-bytes": "100",
};
const MARKDOWN = skill("ship", { fields: FIELDS });
const YAML = `schema_version: 1
id: ship
version: 3
name: Ship it
description: Use for ship.
triggers: [release, cut a tag]
phases: [verify, deploy]
required_capabilities: [shell.exec]
optional_capabilities: [network.access]
required_integrations: [Linear]
external_writes: true
implicit_activation: false
dependencies: [check@2]
context_budget_bytes: 100
instructions: |
  Steps of ship.
`;
const TOML = `schema_version = 1
id = "ship"
version = 3
name = "Ship it"
description = "Use for ship."
triggers = ["release", "cut a tag"]
phases = ["verify", "deploy"]
required_capabilities = ["shell.exec"]
optional_capabilities = ["network.access"]
required_integrations = ["Linear"]
external_writes = true
implicit_activation = false
dependencies = ["check@2"]
context_budget_bytes = 100
instructions = """
Steps of ship.
"""
`;

test("every field is read", async () => {
  expect((await read({ "ship/SKILL.md": MARKDOWN })).skills).toMatchObject([
    {
      id: "ship",
      version: 3,
      name: "Ship it",
      triggers: ["release", "cut a tag"],
      phases: ["verify", "deploy"],
      requiredCapabilities: ["shell.exec"],
      optionalCapabilities: ["network.access"],
      requiredIntegrations: ["Linear"],
      externalWrites: true,
      implicitActivation: false,
      dependencies: ["check@2"],
      contextBudgetBytes: 100,
    },
  ]);
});

test.each([
  ["ship/SKILL.md", MARKDOWN.replaceAll("x-kitbag-", "x-zirv-")],
  ["ship.md", MARKDOWN],
  ["any.yaml", YAML],
  ["any.yml", `\uFEFF${YAML.replaceAll("\n", "\r\n")}`],
  ["any.toml", TOML],
  ["windows.toml", `\uFEFF${TOML.replaceAll("\n", "\r\n")}`],
])("%s gives the same skill and hash as the bundle", async (path, text) => {
  expect(await read({ [path]: text })).toEqual(await read({ "ship/SKILL.md": MARKDOWN }));
});

test("every field is optional", async () => {
  expect((await readFrontMatter("description: D")).skill).toMatchObject({
    version: 1,
    triggers: [],
    phases: [],
    requiredCapabilities: [],
    optionalCapabilities: [],
    requiredIntegrations: [],
    externalWrites: false,
    implicitActivation: true,
    dependencies: [],
    contextBudgetBytes: undefined,
  });
});

describe.each(["x-kitbag-", "x-zirv-"])("a wrong %s field refuses the skill and names its line", (prefix) => {
  test.each([
    ["trigers: a", "FIELD_UNKNOWN", "is not a field that kitbag knows"],
    ["schema-version: 2", "FIELD_INVALID", "is newer than 1"],
    ["id: y", "FIELD_INVALID", 'is not "x"'],
    ["version: 0", "FIELD_INVALID", 'is "0"'],
    ["version: 1.10", "FIELD_INVALID", 'is "1.10"'],
    ["context-budget-bytes: 8k", "FIELD_INVALID", 'is "8k"'],
    ["name: {a: b}", "FIELD_INVALID", "is not plain text"],
    ["triggers: [[a]]", "FIELD_INVALID", "is not plain text"],
    ["phases: test, ship", "FIELD_INVALID", 'has the unknown value "ship"'],
    ["required-capabilities: root", "FIELD_INVALID", 'has the unknown value "root"'],
    ["optional-capabilities: root", "FIELD_INVALID", 'has the unknown value "root"'],
    [
      "optional-capabilities: test.run\n  x-kitbag-required-capabilities: test.run",
      "FIELD_INVALID",
      "repeats the required test.run",
    ],
    ["implicit-activation: no", "FIELD_INVALID", 'is "no"'],
    ["external-writes: 1", "FIELD_INVALID", 'is "1"'],
    ["external-writes: true", "EXTERNAL_WRITES_UNBOUND", "is true, but the skill requires no integration"],
    ["dependencies: y, x@1", "FIELD_INVALID", "names the skill itself"],
  ])("%j", async (line, code, problem) => {
    const message = `Skill x was refused. ${prefix}${line.split(":")[0]} ${problem}`;
    expect(await readFrontMatter(`description: D\nmetadata:\n  ${prefix}${line}`)).toMatchObject({
      ids: [],
      diagnostics: [{ code, message, line: 4 }],
    });
  });
});

test("a field under both prefixes must agree", async () => {
  const both = (other) =>
    readFrontMatter(`description: D\nmetadata:\n  x-kitbag-version: 2\n  x-zirv-version: ${other}`);
  expect((await both(2)).skill.version).toBe(2);
  expect((await both(3)).problems).toEqual(["error FIELD_INVALID x/SKILL.md:5"]);
});

describe("flat manifests", () => {
  test.each([
    ["x.yaml", `${YAML}colour: red`, "FIELD_UNKNOWN x.yaml:17"],
    ["x.yaml", YAML.replace("version: 3", " version: 3"), "YAML_INVALID x.yaml:3"],
    ["x.yaml", YAML.replace("Use for ship.", '""'), "FIELD_INVALID x.yaml:5"],
    ["x.yaml", "- a list", "FIELD_INVALID x.yaml"],
    ["x.yaml", YAML.replace("id: ship", "id: ../ship"), "ID_INVALID x.yaml"],
    ["x.toml", TOML.replace("version = 3", "version ="), "TOML_INVALID x.toml:3"],
    ["x.toml", TOML.replace("version = 3", "version = 2020-01-01"), "FIELD_INVALID x.toml:3"],
    ["x.toml", `${TOML}schema-version = 9007199254740993`, "FIELD_INVALID x.toml:18"],
  ])("a wrong %s is refused (%#)", async (path, text, problem) => {
    expect(await read({ [path]: text })).toMatchObject({ ids: [], problems: [`error ${problem}`] });
  });

  test("a misspelt key gets the spelling that such a file uses", async () => {
    const { diagnostics } = await read({ "x.yaml": YAML.replace("external_writes", "external_write") });
    expect(diagnostics).toMatchObject([{ hint: "Did you mean external_writes?" }]);
  });

  test("escaped line endings in the instructions are read like real ones", async () => {
    const flat = await read({ "x.toml": 'id = "x"\ndescription = "Use for x."\ninstructions = "One.\\r\\nTwo."' });
    expect(flat).toEqual(await read({ "x.md": skill("x", { body: "One.\nTwo." }) }));
  });
});

test.each([
  ["ship", { name: "ship", id: "ship" }],
  ["ship@12", { name: "ship", id: "ship", version: 12 }],
  ["@owner/repo/ship@2", { name: "@owner/repo/ship", id: "ship", version: 2 }],
  ["ship@next", { name: "ship@next", id: "ship@next" }],
])("the reference %s is split into id and version", (reference, parts) => {
  expect(parseSkillReference(reference)).toEqual(parts);
});

test("the spec's rule for names", () => {
  const valid = ["a", "pdf-2", "리뷰", "a".repeat(64)];
  expect([...valid, "", "PDF", "-a", "a-", "a--b", "a_b", "a b", "a".repeat(65)].filter(isSpecName)).toEqual(valid);
});
