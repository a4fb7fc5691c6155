import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { validate } from "../../../src/index.js";
import { sandbox } from "../../support/sandbox.js";
import { executable, link, skill, tempTree } from "../../support/tree.js";
import { catalogFiles, json } from "../catalog/support.js";

const described = { description: "Something." };

async function check(files, options = {}, home = {}) {
  const box = sandbox({ project: files, home });
  const result = await validate({ ...box.options, ...options, env: { ...box.env, ...options.env } });
  const place = ({ path, line }) => (path ? ` ${relative(box.project, path)}:${line}` : "");
  return {
    ...result,
    checked: [...result.skills, ...result.artifacts].map(({ id, valid }) => (valid ? id : `${id}!`)),
    found: result.diagnostics.map((fault) => `${fault.severity} ${fault.code}${place(fault)}`),
  };
}

describe("what is checked", () => {
  const TEAM = {
    ...catalogFiles({
      skills: { ship: { ...described, references: ["style"] } },
      references: { style: described },
      hooks: { guard: { ...described, references: ["gone"] } },
    }),
    "skills/ship/SKILL.md": skill("ship", { body: "Follow [the style](references/style.md)." }),
    ".kitbag/skills/loose/SKILL.md": skill("loose"),
  };
  const DANGLING = ["error DANGLING_ID hooks.json:6"];

  test.each([
    [{}, ["ship", "loose", "style", "guard!"], DANGLING],
    [{ path: "." }, ["ship", "loose", "style", "guard!"], DANGLING],
    [{ path: "air.json" }, ["ship", "style", "guard!"], DANGLING],
    [{ config: "air.json" }, ["ship", "style", "guard!"], DANGLING],
    [{ env: { AIR_CONFIG: "air.json" } }, ["ship", "style", "guard!"], DANGLING],
    [{ path: "hooks.json" }, ["guard!"], DANGLING],
    [{ path: "hooks/guard/HOOK.json" }, ["guard!"], DANGLING],
    [{ path: "guard" }, ["guard!"], DANGLING],
    [{ path: "skills.json" }, ["ship"], []],
    [{ path: "skills" }, ["ship"], []],
    [{ path: "skills/ship/SKILL.md" }, ["ship"], []],
    [{ path: "ship" }, ["ship"], []],
    [{ path: "loose" }, ["loose"], []],
  ])("%j", async (options, checked, found) => {
    expect(await check(TEAM, options)).toMatchObject({ checked, found, valid: found.length === 0 });
  });

  test("a skill outside the project is checked with its own catalog's references", async () => {
    expect(await check({}, { path: `${tempTree(TEAM)}/skills/ship` })).toMatchObject({ checked: ["ship"], found: [] });
  });

  test("a link to a reference that the skill does not declare is broken", async () => {
    const files = { ...TEAM, "skills.json": json({ ship: { ...described, path: "skills/ship" } }) };
    expect((await check(files, { path: "ship" })).found).toEqual(["error RESOURCE_MISSING skills/ship/SKILL.md:6"]);
  });

  test("an index that no catalog lists is checked alone, and its ids are not held against it", async () => {
    const files = { "team.mcp.json": json({ db: { type: "stdio", default_in_roots: ["web"] } }) };
    expect((await check(files, { path: "team.mcp.json" })).found).toEqual([
      "warning DANGLING_ID team.mcp.json:5",
      "error SERVER_INVALID team.mcp.json:2",
    ]);
    await expect(check({ "data.json": "{}" }, { path: "data.json" })).rejects.toMatchObject({
      code: "CATALOG_MISSING",
    });
  });

  test.each([{}, { path: "ship" }])("a fatal fault is the one thing reported (%j)", async (options) => {
    const result = await check({ ...TEAM, "hooks.json": '{\n"a" }' }, options);
    expect(result).toMatchObject({ valid: false, found: ["error JSON_INVALID hooks.json:2"] });
  });

  test("a missing body counts against its skill", async () => {
    const result = await check(catalogFiles({ skills: { a: { path: "gone", ...described }, b: described } }));
    expect(result).toMatchObject({ checked: ["b", "a!"], found: ["error BODY_MISSING skills.json:3"] });
  });

  test("an untrusted repository's catalog reads nothing outside it", async () => {
    const files = {
      "sub/air.json": json({ name: "x", mcp: ["mcp.json"] }),
      "sub/mcp.json": link("../../home/mcp.json"),
    };
    const home = { "mcp.json": json({ db: { type: "stdio", command: "db" } }) };
    expect(await check(files, { path: "sub/air.json" }, home)).toMatchObject({
      checked: [],
      found: ["error PATH_OUTSIDE sub/air.json:4"],
    });
    expect(await check(files, { path: "sub/air.json", trust: true }, home)).toMatchObject({
      checked: ["db"],
      found: [],
    });
  });
});

describe("AIR's schemas", () => {
  test.each([
    [{}, { name: "a b", gitProtocol: "ftp" }, ["name", "gitProtocol"]],
    [{ references: { "a.b": { file: "air.json" } } }, {}, ["a.b.description", "a.b", "a.b.file"]],
    [
      { roots: { a: { description: "x".repeat(501), user_invocable: "no" } } },
      {},
      ["a.description", "a.user_invocable"],
    ],
    [
      { mcp: { "a[1]": { command: "x", headers: {}, env: { N: 1 } } } },
      {},
      ["a[1].type", "a[1].env.N", "a[1].headers"],
    ],
    [{ mcp: { a: { type: "http", url: "https://example.com", args: [] } } }, {}, ["a.type", "a.args"]],
    [{ plugins: { a: { ...described, path: "kit" } } }, {}, ["version"]],
  ])("%j %j: warnings, or errors with --strict", async (indexes, manifest, keys) => {
    const files = { ...catalogFiles(indexes, manifest), "kit/.plugin/plugin.json": json({ version: "1" }) };
    const [lenient, strict] = [await check(files), await check(files, { strict: true })];
    expect(lenient.diagnostics.map(({ message }) => message.split(": ")[0])).toEqual(keys);
    expect([lenient.valid, strict.valid]).toEqual([true, false]);
    expect(strict.found).toEqual(lenient.found.map((line) => line.replace("warning", "error")));
  });

  test("unknown fields are allowed, and length is counted in characters", async () => {
    const files = catalogFiles({ roots: { a: { description: "🎒".repeat(500), default_goal: "x" } } }, { extra: 1 });
    expect((await check(files, { strict: true })).found).toEqual([]);
  });
});

test.each([
  [{ command: "./run.sh", args: ["./lib", "./lib/a.mjs"] }, []],
  [{ command: 'node "./lib/a.mjs"; true', event: "BeforeTool", matcher: "*" }, []],
  [{ command: "./gone" }, ["error HOOK_FILE_MISSING:3"]],
  [{ command: 'node "$CLAUDE_PLUGIN_ROOT/gone.js"' }, ["error HOOK_FILE_MISSING:3"]],
  [
    { command: "node", args: ["./gone.mjs", "./out.log"] },
    ["error HOOK_FILE_MISSING:5", "warning HOOK_FILE_MISSING:6"],
  ],
  [{ command: "./lib/a.mjs" }, ["error HOOK_NOT_EXECUTABLE:3"]],
  [{ command: "sh run.sh" }, ["warning HOOK_PATH_BARE:3"]],
  [{ event: "post_tool" }, ["error EVENT_UNKNOWN:2"]],
  [{ event: "pre_commit" }, ["warning EVENT_UNSUPPORTED:2"]],
  [{ matcher: "Bash(" }, ["error MATCHER_INVALID:4"]],
  [{ command: "" }, ["error HOOK_INVALID:3"]],
])("the hook %j gives %j", async (definition, expected) => {
  const { found } = await check({
    ...catalogFiles({ hooks: { guard: { ...described, path: "h" } } }),
    "h/HOOK.json": json({ event: "stop", command: "true", ...definition }),
    "h/run.sh": executable(""),
    "h/lib/a.mjs": "",
  });
  expect(found.map((line) => line.replace(" h/HOOK.json", ""))).toEqual(expected);
});
