import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { newArtifact } from "../../../src/authoring/new-artifact.js";
import { splitWords } from "../../../src/authoring/shell-words.js";
import { shellWord } from "../../../src/base/text.js";
import { newSkill, prepare, trustRepository, validate } from "../../../src/index.js";
import { accept, codes, sandbox } from "../../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../../support/tree.js";
import { catalogFiles, json } from "../catalog/support.js";

const KINDS = ["skill", "reference", "hook", "mcp", "plugin", "root"];

function projectWith(files, extra = {}) {
  const box = sandbox({ project: files, ...extra });
  return {
    ...box,
    create: (kind, id, options) => newArtifact(kind, id, { ...box.options, ...options }),
    read: (name) => JSON.parse(readTree(box.project)[name]),
    /** What would still be asked. */
    async pending() {
      const { requests } = await trustRepository({ ...box.options, confirm: async () => false });
      return requests.filter(({ accepted }) => !accepted).map(({ kind, name }) => `${kind} ${name}`);
    },
  };
}

describe("where it goes", () => {
  test.each(KINDS)("a first %s makes the catalog, passes --strict, and is trusted", async (kind) => {
    const { create, options, pending, project } = projectWith({});
    const { written, diagnostics } = await create(kind, "first");
    expect(written.toSorted()).toEqual(
      Object.keys(readTree(project))
        .map((name) => join(project, name))
        .sort(),
    );
    expect([diagnostics, await pending()]).toEqual([[], []]);
    const result = await validate({ ...options, strict: true });
    expect([...result.skills, ...result.artifacts]).toMatchObject([{ id: "first", valid: true }]);
    expect(result.diagnostics).toEqual([]);
  });

  test("only the new entry and the new line are added, in the files' own style", async () => {
    const files = {
      "air.json": '\uFEFF{\r\n\t"name": "team", // ours\r\n\t"mcp": ["servers.json"]\r\n}',
      "servers.json": '{\n    "a": {"command":"a"} /* keep */\n}\n',
    };
    const { create, project } = projectWith(files);
    await create("mcp", "db", { command: `npx -y "my server" '$HOME'`, description: "Rows" });
    await create("root", "web", { description: "Web", url: "https://me:s3cret@example.com/web.git" });
    expect(readTree(project)).toEqual({
      "air.json":
        '\uFEFF{\r\n\t"name": "team", // ours\r\n\t"mcp": ["servers.json"],\r\n\t"roots": ["./roots.json"]\r\n}',
      "servers.json": [
        '{\n    "a": {"command":"a"}, /* keep */\n    "db": {\n        "description": "Rows",\n        "type": "stdio",',
        '        "command": "npx",\n        "args": ["-y", "my server", "$HOME"]\n    }\n}\n',
      ].join("\n"),
      "roots.json": json({ web: { description: "Web", url: "https://example.com/web.git" } }),
    });
  });

  test.each([
    ["a scanned folder, with no line", { catalogs: ["./team"] }, { "team/": "" }, "team/hooks/hooks.json", undefined],
    ["an index that is listed but not there", { hooks: ["x/all.json"] }, {}, "x/all.json", ["x/all.json"]],
    [
      "a free name, beside another tool's file",
      {},
      { "hooks/hooks.json": "{}" },
      "hooks/air-hooks.json",
      ["./hooks/air-hooks.json"],
    ],
    [
      "a local index, when the listed one is remote",
      { hooks: ["github://a/b/h.json"] },
      {},
      "hooks/hooks.json",
      ["github://a/b/h.json", "./hooks/hooks.json"],
    ],
  ])("into %s", async (_, manifest, files, index, listed) => {
    const { create, read, project } = projectWith({ "air.json": json({ name: "team", ...manifest }), ...files });
    expect((await create("hook", "guard")).index).toBe(join(project, index));
    expect([Object.keys(read(index)), read("air.json").hooks]).toEqual([["guard"], listed]);
  });

  test("a body goes beside the others", async () => {
    const files = { ...catalogFiles({ skills: { a: { path: "lib/ours/a" } } }), "lib/ours/a/SKILL.md": skill("a") };
    const { options, project, read } = projectWith(files);
    expect(await newSkill("b", options)).toMatchObject({ path: join(project, "lib/ours/b/SKILL.md") });
    expect(read("skills.json").b.path).toBe("./lib/ours/b");
  });

  test("--config, AIR_CONFIG and --global each choose another catalog", async () => {
    const { create, options, root, project, home, env } = projectWith(catalogFiles({}));
    const before = readTree(project);
    const made = [
      await newSkill("a", { ...options, config: "../team/air.json" }),
      await create("root", "b", { env: { ...env, AIR_CONFIG: join(root, "team/air.json") } }),
      await create("root", "c", { global: true }),
    ];
    expect(made.map(({ index }) => index)).toEqual([
      `${root}/team/skills/skills.json`,
      `${root}/team/roots.json`,
      `${home}/.air/roots.json`,
    ]);
    expect(readTree(project)).toEqual(before);
  });

  test("runs at once lose no entry", async () => {
    const { create, read } = projectWith({});
    await Promise.all(["a", "b", "c", "d"].map((id) => create("root", id)));
    expect([Object.keys(read("roots.json")).sort(), read("air.json").roots]).toEqual([
      ["a", "b", "c", "d"],
      ["./roots.json"],
    ]);
  });
});

describe("what it writes works", () => {
  test("the server answers, as it is delivered", async () => {
    const { create, read, project, env, options } = projectWith({});
    await create("mcp", "db");
    await prepare({ ...options, hosts: ["claude"], select: { mcpServers: ["db"] } });
    const requests = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18" } },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/list" },
      { id: 3, method: "tools/call", params: { name: "echo", arguments: { text: "hi" } } },
      { id: 4, method: "prompts/list" },
    ];
    const { command, args } = read(".mcp.json").mcpServers.db;
    const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
    const output = execFileSync(command, args, { cwd: join(project, "mcp"), env, input, encoding: "utf8" });
    expect(
      output
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { id: 1, result: { protocolVersion: "2025-06-18", serverInfo: { name: "db" } } },
      { id: 2, result: { tools: [{ name: "echo" }] } },
      { id: 3, result: { content: [{ text: "hi" }] } },
      { id: 4, error: { code: -32601 } },
    ]);
  });

  test.each([undefined, "./bin/check.sh --fast", "node ./check.js"])(
    "the hook's script for %s runs, and says nothing",
    async (command) => {
      const { create, env, options } = projectWith({});
      const { path } = await create("hook", "guard", { command, event: "stop" });
      expect(execFileSync(path, { env, input: "{}", encoding: "utf8" })).toBe("");
      expect((await validate(options)).diagnostics).toEqual([]);
    },
  );

  test("any words survive --command", () => {
    fc.assert(
      fc.property(fc.array(fc.string()), (words) => {
        expect(splitWords(words.map(shellWord).join(" "))).toEqual(words);
      }),
    );
  });
});

describe("a refusal leaves every file as it was", () => {
  const TEAM = catalogFiles({ skills: { ship: {} }, mcp: { old: {} } }, { exclude: { mcp: ["@local/old"] } });

  test.each([
    ["skill", "ship", {}, TEAM, "ID_EXISTS"],
    ["mcp", "OLD", {}, TEAM, "ID_EXISTS"],
    ["hook", "guard", {}, { "hooks/guard/mine.txt": "Mine." }, "BODY_EXISTS"],
    ["hook", "../x", {}, {}, "ID_INVALID"],
    ["root", "__proto__", {}, {}, "ID_INVALID"],
    ["hook", "a", { event: "pre_tool" }, {}, "EVENT_UNKNOWN"],
    ["hook", "a", { matcher: "(" }, {}, "MATCHER_INVALID"],
    ["hook", "a", { command: " " }, TEAM, "HOOK_INVALID"],
    ["hook", "a", { command: "./../../x.sh" }, TEAM, "HOOK_FILE_MISSING"],
    ["mcp", "a", { url: "example.com" }, TEAM, "SERVER_INVALID"],
    ["mcp", "a", { url: "https://example.com", command: "x" }, {}, "OPTIONS_CONFLICT"],
    ["mcp", "a", { command: "x 'y" }, {}, "OPTION_INVALID"],
    ["reference", "a", { roots: ["web"] }, {}, "ROOT_NOT_FOUND"],
    ["plugin", "a", { skills: ["shop"] }, TEAM, "ID_UNKNOWN"],
    ["root", "a", {}, { ...TEAM, "mcp.json": "{" }, "JSON_INVALID"],
    ["hook", "a", {}, { ...TEAM, hooks: link("../home/away") }, "LINK_OUTSIDE"],
    ["hook", "a", { dir: "elsewhere" }, { ...TEAM, hooks: "A file where the index's folder belongs." }, "EEXIST"],
  ])("%s %s with %j (%#)", async (kind, id, options, files, code) => {
    const { create, project, home } = projectWith(files, { home: { "away/": "" } });
    await expect(create(kind, id, options)).rejects.toMatchObject({ code });
    expect([readTree(project), readTree(join(home, "away"))]).toEqual([files, {}]);
  });
});

describe("trust", () => {
  const THEIRS = catalogFiles({ hooks: { theirs: {} } });

  test("only what was just made is accepted, and only as it was made", async () => {
    const { create, options, project, pending } = projectWith(THEIRS, {
      home: { ".claude/skills/ship/SKILL.md": skill("ship") },
    });
    await trustRepository({ ...options, confirm: accept });
    writeTree(project, { "hooks/theirs/added.sh": "" });
    const { path } = await create("hook", "mine");
    await create("mcp", "theirs");
    await create("plugin", "kit", { hooks: ["theirs"], roots: ["*"] });
    expect(codes((await create("skill", "ship")).diagnostics)).toEqual(["SKILL_SHADOWED"]);
    expect(await pending()).toEqual(["hook theirs"]);
    writeFileSync(path, "changed");
    expect(await pending()).toEqual(["hook theirs", "hook mine"]);
  });

  test("an untrusted repository stays so, with or without --trust", async () => {
    const { create, pending } = projectWith(THEIRS);
    expect(codes((await create("hook", "a")).diagnostics)).toEqual(["REPOSITORY_UNTRUSTED"]);
    await create("hook", "b", { trust: true });
    expect(await pending()).toEqual(["catalog air.json", "hook theirs", "hook a", "hook b"]);
  });
});
