import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { readTree, skill } from "../support/tree.js";

test("a new skill validates, exports, and validates again", async () => {
  const { kitbag, home, project } = sandbox();
  const folder = `${home}/.config/kitbag/skills`;
  const valid = { status: 0, stdout: "1 skill checked: all valid.\n", stderr: "" };

  expect(await kitbag("new", "skill", "ship", "--global", "--description", "Use when: shipping")).toMatchObject({
    status: 0,
    stdout: `Wrote ${folder}/ship/SKILL.md\nNext: kitbag validate ${folder}/ship\n  It checks the skill, once you have written it.\n`,
  });
  expect(await kitbag("validate", "ship", "--strict")).toMatchObject(valid);
  expect(await kitbag("export", "ship", "--dir", "out")).toMatchObject({ status: 0, stderr: "" });
  expect(readTree(`${project}/out`)).toEqual(readTree(folder));
  expect(await kitbag("validate", "out", "--strict")).toMatchObject(valid);
  expect(await kitbag("export", "ship", "--dir", "out")).toMatchObject({ status: 1, stdout: "" });
});

test("validate names each fault by file and line, and exits 1", async () => {
  const files = { "skills/a/SKILL.md": skill("a", { body: "[It](references/gone.md)" }), "skills/b.md": skill("b") };
  const { kitbag, json, project } = sandbox({ project: files });

  expect(await kitbag("validate")).toMatchObject({
    status: 1,
    stdout: "2 skills checked: 1 not valid.\n",
    stderr: [
      "error: skills/a/SKILL.md:6: The link to references/gone.md leads to no file of the bundle\n",
      "  Add the file, or take the reference out.\n",
    ].join(""),
  });
  expect(await json("validate")).toMatchObject({
    status: 1,
    valid: false,
    skills: [
      { id: "a", path: `${project}/skills/a`, valid: false },
      { id: "b", path: `${project}/skills/b.md`, valid: true },
    ],
    diagnostics: [{ code: "RESOURCE_MISSING", severity: "error", line: 6 }],
  });
});

test.each([
  [["new", "Ship It"], "Try ship-it."],
  [["new", "agent", "ship"], '"agent" is no kind'],
  [["new", "hook"], "needs an id"],
  [["new", "root", "web", "--mcp-server", "db"], "--mcp-server does not apply"],
  [["new", "ship", "--global", "--dir", "skills"], "Choose one"],
  [["export", "ship"], "--dir"],
])("%j is wrong usage, and writes nothing", async (args, advice) => {
  const { kitbag, project } = sandbox();
  expect(await kitbag(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(advice) });
  expect(readTree(project)).toEqual({});
});

test("a catalog made by `new` alone validates, and is delivered without a question", async () => {
  const { kitbag, project } = sandbox();
  expect(await kitbag("new", "root", "web")).toMatchObject({
    status: 0,
    stdout: `Wrote ${project}/air.json\nRegistered web in ${project}/roots.json\n`,
    stderr: "",
  });
  for (const args of [
    ["reference", "style"],
    ["ship", "--reference", "style"],
    ["hook", "guard", "--matcher", "Bash"],
    ["server", "db", "--root", "web"],
    ["plugin", "kit", "--skill", "ship", "--hook", "guard", "--root", "*"],
  ]) {
    expect(await kitbag("new", ...args)).toMatchObject({ status: 0, stderr: "" });
  }
  expect(await kitbag("validate", "--strict")).toMatchObject({
    status: 0,
    stdout: "1 skill, 1 reference, 1 MCP server, 1 plugin, 1 root, 1 hook checked: all valid.\n",
    stderr: "",
  });
  expect(await kitbag("prepare", "claude", "--root", "web")).toMatchObject({ status: 0 });
  expect(Object.keys(readTree(project))).toEqual(
    expect.arrayContaining([".claude/skills/ship/references/style.md", ".claude/hooks/guard/hook.mjs", ".mcp.json"]),
  );
});
