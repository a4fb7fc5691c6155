import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fitsPattern } from "../../../src/catalog/exclude.js";
import { parseGithubUri } from "../../../src/catalog/github-uri.js";
import { resolveCatalog } from "../../../src/catalog/resolve-catalog.js";
import { indexKindOf } from "../../../src/catalog/scan.js";
import { codes } from "../../support/sandbox.js";
import { link, skill, tempTree, writeTree } from "../../support/tree.js";
import { catalogFiles, json, resolveIndexes, resolveTree } from "./support.js";

const server = (id) => json({ [id]: { command: id } });

describe("the manifest", () => {
  test("paths start at the manifest, and an entry's at its index", async () => {
    const { root, item, diagnostics } = await resolveTree(
      {
        "config/air.production.json": json({ skills: ["../team/index.json"], unknown: 1 }),
        "team/index.json": json({ $schema: "x", ship: { path: "./ship" } }),
        "team/ship/SKILL.md": skill("ship"),
      },
      { sources: ["config/air.production.json"] },
    );
    const body = join(root, "team/ship");
    expect(item("skills", "ship")).toEqual({
      id: "ship",
      qualifiedId: "@local/ship",
      scope: "local",
      entry: { path: body },
      index: join(root, "team/index.json"),
      body,
    });
    expect(diagnostics).toEqual([]);
  });

  test("a listed index or folder that is not there counts as empty, with a warning", async () => {
    const { root, diagnostics } = await resolveTree({ "air.json": json({ catalogs: ["./gone"], mcp: ["./no.json"] }) });
    const missing = { code: "INDEX_MISSING", severity: "warning", path: join(root, "air.json") };
    expect(diagnostics).toMatchObject([
      { ...missing, line: 3 },
      { ...missing, line: 6 },
    ]);
  });

  test.each([
    ["no manifest", {}, { code: "CATALOG_MISSING" }],
    ["an empty manifest", { "air.json": "" }, { code: "JSON_INVALID" }],
    ["a path in place of a list", { "air.json": json({ mcp: "mcp.json" }) }, { code: "MANIFEST_INVALID", line: 2 }],
    ["a folder as an index", { "air.json": json({ mcp: ["."] }) }, { code: "MANIFEST_INVALID", line: 3 }],
    ["another scheme", { "air.json": json({ mcp: ["s3://b/mcp.json"] }) }, { code: "SCHEME_UNSUPPORTED", line: 3 }],
    ["a bad URI", { "air.json": json({ catalogs: ["github://acme"] }) }, { code: "GITHUB_URI_INVALID", line: 3 }],
    ["a NUL in a path", { "air.json": json({ mcp: ["a\0b"] }) }, { code: "PATH_INVALID", line: 3 }],
    ["a broken index", { "air.json": json({ mcp: ["a"] }), a: '{\n"x": }' }, { code: "JSON_INVALID", line: 2 }],
    ["a list as an index", { "air.json": json({ mcp: ["a"] }), a: "[]" }, { code: "JSON_INVALID", line: 1 }],
    ["one key twice", { "air.json": json({ mcp: ["a"] }), a: '{"x":{},\n"x":{}}' }, { code: "JSON_INVALID", line: 2 }],
  ])("%s is fatal", async (_, files, error) => {
    await expect(resolveTree(files)).rejects.toMatchObject({ ...error, path: expect.any(String) });
  });

  test("a BOM, CRLF, comments and trailing commas change nothing", async () => {
    const { item, diagnostics } = await resolveTree({
      "air.json": '\uFEFF{\r\n// ours\r\n"catalogs": [".",],\r\n}',
      "mcp.json": '\uFEFF{ /* one */ "db": { "command": "db", }, }\r\n',
    });
    expect([item("mcp", "db").entry, diagnostics]).toEqual([{ command: "db" }, []]);
  });

  test("sources compose, and an index that is reached twice counts once", async () => {
    const { ids, item, diagnostics } = await resolveTree(
      {
        "a/air.json": json({ catalogs: ["."], mcp: ["mcp.json", "../same.json"] }),
        "a/mcp.json": json({ db: { default_in_roots: ["web"] } }),
        "same.json": link("a/mcp.json"),
        "b/roots.json": json({ web: {} }),
      },
      { sources: ["a", "b", "a/air.json"] },
    );
    expect([ids("mcp"), diagnostics]).toEqual([["@local/db"], []]);
    expect(item("roots", "web").entry).toEqual({ default_mcp_servers: ["@local/db"] });
  });
});

describe("scanning", () => {
  const scan = (files, manifest) => resolveTree({ "air.json": json({ catalogs: ["."], ...manifest }), ...files });

  test.each([
    ["team.skills.json", undefined, "skills"],
    ["My_MCP-servers.json", undefined, "mcp"],
    ["skills-references.json", undefined, "references"],
    ["mcp.hooks.roots.json", undefined, "roots"],
    ["myskills.json", undefined, undefined],
    ["skills.schema.json", undefined, undefined],
    ["skills.json", "https://example.com/s/Hooks.schema.json?v=1#top", "hooks"],
    ["skills.json", "https://example.com/other.json", undefined],
    ["skills.json", 7, "skills"],
  ])("%s with $schema %s is %s", (name, schema, kind) => {
    expect(indexKindOf(name, schema)).toBe(kind);
  });

  test("goes three levels down, and skips what AIR skips", async () => {
    const skipped = ["a/b/c/d", ".hidden", "node_modules", "dist", "a/build", "coverage", "target", "vendor", "old"];
    const { ids, diagnostics } = await scan({
      ...Object.fromEntries(skipped.map((folder) => [`${folder}/mcp.json`, server(folder.replace(/\W/g, ""))])),
      ".gitignore": "\uFEFFold/\r\n*.local.json\r\n",
      "mcp.local.json": server("ignored"),
      ".mcp.json": server("dot"),
      "linked-mcp.json": link("dist/mcp.json"),
      linked: link("vendor"),
      "a/b/c/mcp.json": server("deep"),
      "servers.json": json({ $schema: "./mcp.schema.json", declared: {} }),
      "nested/air.json": json({ mcp: ["../target/mcp.json"] }),
      "tsconfig.json": "{ broken",
    });
    expect([ids("mcp"), diagnostics]).toEqual([["@local/deep", "@local/declared"], []]);
  });

  test("loads in locale order, and listed indexes last", async () => {
    const files = { "B/mcp.json": server("b"), "a/mcp.json": server("a"), "c/mcp.json": server("c"), "0": server("z") };
    expect((await scan(files, { mcp: ["0"] })).ids("mcp")).toEqual(["@local/a", "@local/b", "@local/c", "@local/z"]);
  });

  test("a broken file that is named like an index is left out, with a warning", async () => {
    const { root, ids, diagnostics } = await scan({ "skills.json": '{\n"a": }', "mcp.json": server("db") });
    expect(ids("mcp")).toEqual(["@local/db"]);
    expect(diagnostics).toMatchObject([
      { code: "INDEX_SKIPPED", severity: "warning", path: join(root, "skills.json"), line: 2 },
    ]);
  });
});

describe("exclude", () => {
  test("removes by id or pattern within one kind, and names a pattern that matches nothing", async () => {
    const { ids, diagnostics } = await resolveIndexes(
      { mcp: { "old-a": {}, "old-": {}, db: {}, keep: {} }, roots: { db: {} } },
      { exclude: { mcp: ["@local/old-*", "@*/db", "@local/old-a", "@*/*/keep"] } },
    );
    expect([ids("mcp"), ids("roots")]).toEqual([["@local/old-", "@local/keep"], ["@local/db"]]);
    expect(diagnostics).toMatchObject([{ code: "EXCLUDE_UNUSED", severity: "warning", line: 14 }]);
  });

  test.each([[["@local/a"]], [{ skill: [] }], [{ skills: "@local/a" }], [{ skills: [1] }], [{ skills: ["a"] }]])(
    "%j is fatal",
    async (exclude) => {
      await expect(resolveIndexes({}, { exclude })).rejects.toMatchObject({ code: "EXCLUDE_INVALID" });
    },
  );

  test("an excluded entry needs no body", async () => {
    const exclude = { skills: ["@local/a"], plugins: ["@local/p"] };
    const broken = { skills: { a: { path: "gone", references: ["x"] } }, plugins: { p: { path: "gone" } } };
    expect((await resolveIndexes(broken, { exclude })).diagnostics).toEqual([]);
  });

  test("a pattern means what its regular expression means", () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const agrees = (pattern, id) =>
      fitsPattern(pattern, id) === new RegExp(`^${pattern.replaceAll("*", "[^/]+")}$`).test(id);
    fc.assert(fc.property(text("a", "b", "*", "*", "/"), text("a", "a", "b", "/"), agrees), { numRuns: 20_000 });
    expect(fitsPattern(`${"*a".repeat(40)}b*c`, `${"a".repeat(199)}c`)).toBe(false);
  });
});

describe("github://", () => {
  const acme = { owner: "acme", repository: "lib" };

  test.each([
    ["github://acme/lib", { remote: acme }],
    ["github://acme/lib/", { remote: acme }],
    ["github://acme/lib@v1.2/a/b.json", { remote: { ...acme, ref: "v1.2" }, path: "a/b.json" }],
    ["github://acme/lib/a/b.json@feature/x", { remote: { ...acme, ref: "feature/x" }, path: "a/b.json" }],
    ["./github/lib", undefined],
  ])("%s", (uri, parsed) => {
    expect(parseGithubUri(uri)).toStrictEqual(parsed);
  });

  test.each(["acme", "/lib", "./lib", "acme/lib@", "acme/lib@a/b@c", "acme/lib/../x", "acme/l b", "acme/lib@-x"])(
    "github://%s is refused",
    (rest) => {
      expect(() => parseGithubUri(`github://${rest}`)).toThrow(expect.objectContaining({ code: "GITHUB_URI_INVALID" }));
    },
  );

  test("a token in a URI is not repeated", () => {
    expect(() => parseGithubUri("github://me:s3cret@acme/lib")).toThrow(/^(?!.*s3cret)/);
  });

  test("the scope is the repository, whatever the ref and path, and each remote is located once", async () => {
    const { ids, item, located, folders } = await resolveTree(
      {
        "air.json": json({
          gitProtocol: "https",
          catalogs: ["github://acme/lib@v1/a"],
          mcp: ["github://acme/lib/b@v1"],
        }),
      },
      { remotes: { "acme/lib@v1": { "a/mcp.json": server("one"), b: server("two") } } },
    );
    expect(ids("mcp")).toEqual(["@acme/lib/one", "@acme/lib/two"]);
    expect(item("mcp", "@acme/lib/one")).toMatchObject({
      remote: { ...acme, ref: "v1" },
      boundary: folders["acme/lib@v1"],
    });
    expect(located).toEqual([["acme/lib@v1", "https"]]);
  });

  test("an entry's path may be a URI, and the entry keeps the scope of its index", async () => {
    const { item, folders } = await resolveIndexes(
      { skills: { ship: { path: "github://acme/lib/ship" } } },
      {},
      { remotes: { "acme/lib": { "ship/SKILL.md": skill("ship") } } },
    );
    const body = join(folders["acme/lib"], "ship");
    expect(item("skills", "ship")).toMatchObject({
      entry: { path: body },
      body,
      remote: acme,
      boundary: folders["acme/lib"],
    });
  });

  test("a remote's air.json is followed when it is a source, and not when it is listed in catalogs", async () => {
    const remotes = {
      "acme/lib": { "air.json": json({ mcp: ["list"] }), list: server("listed"), "mcp.json": server("found") },
    };
    expect((await resolveTree({}, { remotes, sources: ["github://acme/lib"] })).ids("mcp")).toEqual([
      "@acme/lib/listed",
    ]);
    expect((await resolveIndexes({}, { catalogs: ["github://acme/lib"] }, { remotes })).ids("mcp")).toEqual([
      "@acme/lib/found",
    ]);
  });

  test("a path that the remote lacks is fatal", async () => {
    const resolving = resolveIndexes({}, { mcp: ["github://acme/lib/no.json"] }, { remotes: { "acme/lib": {} } });
    await expect(resolving).rejects.toMatchObject({ code: "REMOTE_PATH_MISSING", line: 4 });
  });

  test("a remote that is left out excuses only the ids that it could hold", async () => {
    const { diagnostics, item } = await resolveIndexes(
      {
        skills: {
          a: { references: ["short", "@acme/lib/style", "@local/typo"], default_in_roots: ["nowhere"] },
          b: { path: "github://acme/other/b" },
        },
      },
      { references: ["github://acme/lib/references.json"], exclude: { references: ["@*/*/old"] } },
    );
    expect(diagnostics.map(({ message }) => /"(.*)"/.exec(message)[1])).toEqual(["@local/typo", "nowhere"]);
    expect(item("skills", "b").body).toBeUndefined();
  });
});

describe("a boundary", () => {
  const OUTSIDE = {
    "out/SKILL.md": skill("out"),
    "out/HOOK.json": json({ "x-config": { secret: 1 } }),
    "out/.plugin/plugin.json": json({ title: "secret" }),
    "out/mcp.json": server("secret"),
    "out/air.json": json({ mcp: ["mcp.json"] }),
  };
  const inside = (files) => Object.fromEntries(Object.entries(files).map(([name, file]) => [`repo/${name}`, file]));
  const bounded = (files) => resolveTree({ ...OUTSIDE, ...inside(files) }, { sources: ["repo"], boundary: "repo" });

  test.each([
    ["a listed index", { "air.json": json({ mcp: ["../out/mcp.json"] }) }],
    ["a linked index", { "air.json": json({ mcp: ["mcp.json"] }), "mcp.json": link("../out/mcp.json") }],
    ["a folder", { "air.json": json({ catalogs: ["../out"] }) }],
    ["a linked manifest", { "air.json": link("../out/air.json") }],
    ["a skill", catalogFiles({ skills: { a: { path: "../out" } } })],
    ["a linked skill", { ...catalogFiles({ skills: { a: { path: "a" } } }), a: link("../out") }],
    [
      "a linked SKILL.md",
      { ...catalogFiles({ skills: { a: { path: "a" } } }), "a/SKILL.md": link("../../out/SKILL.md") },
    ],
    ["a hook", catalogFiles({ hooks: { a: { path: "../out" } } })],
    ["a reference", catalogFiles({ references: { a: { file: "../out/SKILL.md" } } })],
    ["a file in .git", { ...catalogFiles({ references: { a: { path: ".git/config" } } }), ".git/config": "secret" }],
    ["a plugin", catalogFiles({ plugins: { a: { path: "../out" } } })],
    [
      "a linked plugin body",
      { ...catalogFiles({ plugins: { a: { path: "a" } } }), "a/.plugin": link("../../out/.plugin") },
    ],
  ])("keeps out %s", async (_, files) => {
    const { items, diagnostics } = await bounded(files);
    const all = Object.values(items).flatMap((kind) => [...kind.values()]);
    expect(diagnostics).toMatchObject([{ code: "PATH_OUTSIDE", severity: "error" }]);
    expect(all.filter(({ body }) => body)).toEqual([]);
    expect(JSON.stringify(all)).not.toContain("secret");
  });

  test("judges an absolute path as it will be read, and prints it as written", async () => {
    const root = tempTree({ ...OUTSIDE, "repo/a/b/c/": "", "repo/a/out/": "", "repo/deep": link("a/b/c") });
    const path = `${root}/repo/deep/../../out`;
    writeTree(root, inside(catalogFiles({ skills: { a: { path } } })));
    const { items, diagnostics } = await resolveCatalog({ sources: [`${root}/repo`], boundary: `${root}/repo` });
    expect([items.skills.get("@local/a").entry, codes(diagnostics)]).toEqual([{ path }, ["PATH_OUTSIDE"]]);
  });

  test("allows links that stay inside", async () => {
    const files = { ...catalogFiles({ skills: { a: { path: "a" } } }), a: link("real"), "real/SKILL.md": skill("a") };
    const { root, item } = await bounded(files);
    expect(item("skills", "a")).toMatchObject({ body: join(root, "repo/a"), boundary: join(root, "repo") });
  });

  test("always binds a remote, and by default nothing else", async () => {
    const skills = { a: { path: join(tempTree(OUTSIDE), "out") } };
    const remotes = { "acme/lib": catalogFiles({ skills }) };
    const { item, diagnostics } = await resolveIndexes({ skills }, { catalogs: ["github://acme/lib"] }, { remotes });
    expect([item("skills", "a").body, item("skills", "@acme/lib/a").body]).toEqual([skills.a.path, undefined]);
    expect(codes(diagnostics)).toEqual(["PATH_OUTSIDE", "ID_SHARED"]);
  });
});
