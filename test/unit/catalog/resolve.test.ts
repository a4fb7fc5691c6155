import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { airMaps } from "../../../src/catalog/air-output.js";
import { codes } from "../../support/sandbox.js";
import { link, skill } from "../../support/tree.js";
import { catalogFiles, json, resolveIndexes, resolveTree } from "./support.js";

/** A local catalog that also draws on one remote for each other entry of `scopes`. */
function resolveScopes({ local = {}, ...scopes }, manifest) {
  const remotes = Object.fromEntries(Object.entries(scopes).map(([name, indexes]) => [name, catalogFiles(indexes)]));
  const catalogs = Object.keys(scopes).map((name) => `github://${name}`);
  return resolveIndexes(local, { catalogs, ...manifest }, { remotes });
}

describe("ids", () => {
  test("a key with a scope is fatal", async () => {
    await expect(resolveIndexes({ mcp: { a: {}, "@x/b": {} } })).rejects.toMatchObject({
      code: "ID_QUALIFIED",
      line: 3,
    });
  });

  test("one id from two indexes is fatal, even if it is excluded", async () => {
    const manifest = json({ mcp: ["a.json", "b.json"], exclude: { mcp: ["@local/db"] } });
    await expect(
      resolveTree({ "air.json": manifest, "a.json": json({ db: {} }), "b.json": json({ db: {} }) }),
    ).rejects.toMatchObject({
      code: "ID_DUPLICATE",
      message: expect.stringContaining("a.json"),
      path: expect.stringMatching(/b\.json$/),
      line: 2,
    });
  });

  test("odd ids are only names, and those that cannot name a folder are left out", async () => {
    const odd = ["__proto__", "constructor", "db[prod]", "$x"];
    const mcp = Object.fromEntries([...odd, "../x", "..", "a\\b", ""].map((id) => [id, { default_in_roots: ["*"] }]));
    const catalog = await resolveIndexes({ mcp: { ...mcp, _comment: "text" }, roots: { web: {} } });
    expect(Object.keys(airMaps(catalog, { noScope: true }).mcp)).toEqual(odd);
    expect(catalog.item("roots", "web").entry.default_mcp_servers).toHaveLength(odd.length);
    expect(codes(catalog.diagnostics)).toEqual([...Array(4).fill("ID_INVALID"), "ENTRY_INVALID"]);
  });

  test("a short id means the writer's own scope first, then the only other", async () => {
    const { item, diagnostics } = await resolveScopes({
      local: { skills: { a: { references: ["style", "only", "@acme/lib/style"] } }, references: { style: {} } },
      "acme/lib": { hooks: { b: { references: ["style"] } }, references: { style: {}, only: {} } },
    });
    expect(item("skills", "a").entry.references).toEqual(["@local/style", "@acme/lib/only", "@acme/lib/style"]);
    expect(item("hooks", "@acme/lib/b").entry.references).toEqual(["@acme/lib/style"]);
    expect(diagnostics).toMatchObject([{ code: "ID_SHARED", severity: "warning" }]);
  });

  test("ambiguous ids are fatal, and are all named", async () => {
    const shared = { references: { x: {}, y: {} } };
    const scopes = { local: { skills: { a: { references: ["x", "y"] } } }, "a/a": shared, "b/b": shared };
    await expect(resolveScopes(scopes)).rejects.toMatchObject({
      code: "ID_AMBIGUOUS",
      message: expect.stringMatching(/@a\/a\/x, @b\/b\/x\n.*@a\/a\/y, @b\/b\/y/),
      line: 5,
    });
    const { item, diagnostics } = await resolveScopes(scopes, { exclude: { references: ["@a/a/*"] } });
    expect([item("skills", "a").entry.references, diagnostics]).toEqual([["@b/b/x", "@b/b/y"], []]);
  });

  test("a dangling id is an error and an excluded one a warning, in the words that AIR's callers match", async () => {
    const { root, item, diagnostics } = await resolveIndexes(
      { skills: { a: { references: ["style", "styel", "old"] } }, references: { style: {}, old: {} } },
      { exclude: { references: ["@local/old"] } },
    );
    expect(item("skills", "a").entry.references).toEqual(["@local/style"]);
    expect(diagnostics).toEqual([
      {
        code: "DANGLING_ID",
        severity: "error",
        message: '@local/a.references references unknown reference "styel". Dropping the reference.',
        hint: "Did you mean style?",
        path: join(root, "skills.json"),
        line: 6,
      },
      {
        code: "EXCLUDED_ID",
        severity: "warning",
        message:
          '@local/a.references references reference "old", which is removed by air.json#exclude (@local/old). Dropping the reference.',
        path: join(root, "skills.json"),
        line: 7,
      },
    ]);
  });

  test("an id in place of a list is an error that shows the list", async () => {
    const { diagnostics } = await resolveIndexes({ mcp: { db: { default_in_roots: "web" } }, roots: { web: {} } });
    expect(diagnostics).toMatchObject([{ code: "ID_LIST_INVALID", line: 3, hint: expect.stringContaining('["web"]') }]);
  });
});

describe("bodies", () => {
  test.each([
    ["skills", { path: "empty" }],
    ["skills", { path: "gone" }],
    ["skills", { path: "page.md" }],
    ["skills", { path: 3 }],
    ["hooks", { path: "empty" }],
    ["references", { path: "empty" }],
    ["references", { file: "gone.md" }],
  ])("%s with %j: an error, and the entry stays", async (kind, entry) => {
    const { item, diagnostics } = await resolveTree({
      ...catalogFiles({ [kind]: { a: entry } }),
      "empty/": "",
      "page.md": "",
    });
    expect(diagnostics).toMatchObject([{ code: "BODY_MISSING", severity: "error", line: 3 }]);
    expect(item(kind, "a")).not.toHaveProperty("body");
  });

  test("a link that goes in a circle costs only its own entry", async () => {
    const files = { ...catalogFiles({ skills: { a: { path: "loop" }, b: {} } }), loop: link("loop") };
    const { item, diagnostics } = await resolveTree(files, { boundary: "." });
    expect(diagnostics).toMatchObject([{ severity: "error", line: 3 }]);
    expect(item("skills", "b").body).toBeDefined();
  });

  test("a reference's `file` finds the document and is printed as written; skill.md counts", async () => {
    const indexes = { references: { a: { file: "./A.md" } }, skills: { s: { path: "s" } } };
    const { root, item, diagnostics } = await resolveTree({
      ...catalogFiles(indexes),
      "A.md": "",
      "s/skill.md": skill("s"),
    });
    expect(item("references", "a").entry).toEqual({ file: "./A.md" });
    expect([item("references", "a").body, diagnostics]).toEqual([join(root, "A.md"), []]);
  });

  test("a hook's x-config is laid over that of its HOOK.json", async () => {
    const { item } = await resolveTree({
      ...catalogFiles({ hooks: { a: { path: "h", "x-config": { deep: { b: null }, list: [3] } }, b: { path: "h" } } }),
      "h/HOOK.json": json({ "x-config": { deep: { a: 1, b: 2 }, list: [1, 2] } }),
    });
    expect(item("hooks", "a").entry["x-config"]).toEqual({ deep: { a: 1, b: null }, list: [3] });
    expect(item("hooks", "b").entry["x-config"]).toEqual({ deep: { a: 1, b: 2 }, list: [1, 2] });
  });
});

describe("default_in_roots", () => {
  test("becomes sorted lists on the roots, with no root its own subagent", async () => {
    const web = { default_in_roots: ["web"] };
    const { item, diagnostics } = await resolveIndexes({
      skills: { b: { default_in_roots: ["web", "*", "@local/web"] }, Z: web, a: web },
      references: { r: web },
      mcp: { m: web },
      plugins: { p: web },
      hooks: { h: web },
      roots: { web: {}, helper: { default_in_roots: ["*"] } },
    });
    expect(item("roots", "web").entry).toEqual({
      default_skills: ["@local/Z", "@local/a", "@local/b"],
      default_mcp_servers: ["@local/m"],
      default_hooks: ["@local/h"],
      default_plugins: ["@local/p"],
      default_references: ["@local/r"],
      default_subagent_roots: ["@local/helper"],
    });
    expect(item("roots", "helper").entry).toEqual({ default_skills: ["@local/b"] });
    expect([item("mcp", "m").entry, diagnostics]).toEqual([{}, []]);
  });

  test("lists written on a root are discarded, with a warning", async () => {
    const roots = { web: { default_runtime: "pi", default_skills: ["a", "gone"] } };
    const { item, diagnostics } = await resolveIndexes({ skills: { a: {} }, roots });
    expect(item("roots", "web").entry).toEqual({ default_runtime: "pi" });
    expect(diagnostics).toMatchObject([{ code: "ROOT_LISTS_IGNORED", severity: "warning", line: 4 }]);
  });
});

describe("plugins", () => {
  const mcp = { a: {}, b: {}, c: {} };
  const withBody = (entry, body) =>
    resolveTree({
      ...catalogFiles({ mcp, plugins: { kit: { path: "kit", ...entry } } }),
      "kit/.plugin/plugin.json": body,
    });

  test("the body gives only its twelve fields, and the entry's win whole", async () => {
    const body = {
      name: "x",
      description: "x",
      default_in_roots: ["x"],
      version: "1.0.0",
      hooks: [],
      mcp_servers: ["b"],
    };
    const { root, item, diagnostics } = await withBody({ mcp_servers: ["a"] }, json(body));
    const entry = { path: join(root, "kit"), mcp_servers: ["@local/a"], version: "1.0.0", hooks: [] };
    expect([json(item("plugins", "kit").entry), diagnostics]).toEqual([json(entry), []]);
  });

  test("a dangling id is reported in the file that holds it", async () => {
    const { root, diagnostics } = await withBody({}, json({ skills: ["gone"] }));
    expect(diagnostics).toMatchObject([{ code: "DANGLING_ID", path: join(root, "kit/.plugin/plugin.json"), line: 3 }]);
  });

  test.each([
    [{ path: "gone" }, "{}", "PLUGIN_INVALID"],
    [{}, "{", "JSON_INVALID"],
    [{}, "[]", "JSON_INVALID"],
    [{}, '{ "skills": "a" }', "PLUGIN_INVALID"],
    [{}, '{ "hooks": [1] }', "PLUGIN_INVALID"],
  ])("%j with the body %s is fatal", async (entry, body, code) => {
    await expect(withBody(entry, body)).rejects.toMatchObject({ code, line: expect.any(Number) });
  });

  test("an inline body works, with AIR's warning", async () => {
    const { item, diagnostics } = await resolveIndexes({ mcp, plugins: { kit: { mcp_servers: ["a"] } } });
    const message = 'Plugin "kit" declares its body inline. Inline plugin bodies are deprecated as of v0.13.0.';
    expect(item("plugins", "kit").entry).toEqual({ mcp_servers: ["@local/a"] });
    expect(diagnostics).toMatchObject([{ code: "PLUGIN_INLINE", severity: "warning", message }]);
  });

  test("children come first, the last repeat stays, and only a parent loses its empty lists", async () => {
    const plugins = {
      top: { plugins: ["middle"], mcp_servers: ["a"], hooks: [] },
      middle: { plugins: ["leaf"], mcp_servers: ["c"] },
      leaf: { mcp_servers: ["a", "b"], hooks: [], plugins: [] },
    };
    const maps = airMaps(await resolveIndexes({ mcp, plugins }), { noScope: true });
    expect(maps.plugins).toStrictEqual({
      top: { plugins: ["middle"], mcp_servers: ["b", "c", "a"] },
      middle: { plugins: ["leaf"], mcp_servers: ["a", "b", "c"] },
      leaf: plugins.leaf,
    });
  });

  test("a cycle is fatal, and so is a chain without end", async () => {
    await expect(resolveIndexes({ plugins: { a: { plugins: ["b"] }, b: { plugins: ["a"] } } })).rejects.toMatchObject({
      code: "PLUGIN_CYCLE",
      message: expect.stringContaining("@local/a -> @local/b -> @local/a"),
    });
    const chain = Array.from({ length: 66 }, (_, n) => [`p${n}`, { plugins: n > 0 ? [`p${n - 1}`] : [] }]);
    for (const order of [chain, chain.toReversed()]) {
      await expect(resolveIndexes({ plugins: Object.fromEntries(order) })).rejects.toMatchObject({
        code: "LIMIT_EXCEEDED",
      });
    }
  });

  test("any nesting gives the members that a plain walk finds, in any index order", async () => {
    const node = fc.record({ own: fc.shuffledSubarray(["a", "b", "c"]), below: fc.array(fc.nat(5), { maxLength: 3 }) });
    const nested = fc.asyncProperty(
      fc.array(node, { minLength: 1, maxLength: 6 }),
      fc.boolean(),
      async (nodes, reversed) => {
        const childrenOf = (n) => nodes[n].below.filter((child) => child < n);
        const walk = (n) => [...childrenOf(n).flatMap(walk), ...nodes[n].own];
        const entries = nodes.map(({ own }, n) => [
          `p${n}`,
          { mcp_servers: own, plugins: childrenOf(n).map((c) => `p${c}`) },
        ]);
        const catalog = await resolveIndexes({
          mcp,
          plugins: Object.fromEntries(reversed ? entries.toReversed() : entries),
        });
        const { plugins } = airMaps(catalog, { noScope: true });
        for (const n of nodes.keys()) {
          expect(plugins[`p${n}`].mcp_servers ?? []).toEqual(
            walk(n).filter((id, at, all) => all.lastIndexOf(id) === at),
          );
        }
      },
    );
    await fc.assert(nested, { numRuns: 40 });
  });
});

describe("AIR's output", () => {
  test("has six maps in order, with fields as written and the added ones after them", async () => {
    const catalog = await resolveIndexes({
      roots: { web: { z: 1, description: "Web" } },
      references: { style: { default_in_roots: ["web"] } },
      skills: { ship: { id: "other", path: "skills/ship", references: ["style"], extra: { a: ["@local/x"] } } },
    });
    const expected = (at) => ({
      skills: {
        [`${at}ship`]: {
          id: "other",
          path: join(catalog.root, "skills/ship"),
          references: [`${at}style`],
          extra: { a: ["@local/x"] },
        },
      },
      references: { [`${at}style`]: { path: join(catalog.root, "references/style.md") } },
      mcp: {},
      plugins: {},
      roots: { [`${at}web`]: { z: 1, description: "Web", default_references: [`${at}style`] } },
      hooks: {},
    });
    expect(json(airMaps(catalog, { noScope: true }))).toBe(json(expected("")));
    expect(json(airMaps(catalog, { noScope: false }))).toBe(json(expected("@local/")));
  });

  test("without scopes, fails on a short id that two scopes share", async () => {
    const catalog = await resolveScopes({ local: { mcp: { db: {} } }, "acme/lib": { mcp: { db: {} } } });
    expect(() => airMaps(catalog, { noScope: true })).toThrow('mcp "db": @acme/lib/db, @local/db');
  });
});

test("whatever an index holds, resolving ends in a catalog or in an error for the user", async () => {
  const field = fc.constantFrom(
    "path",
    "file",
    "references",
    "plugins",
    "skills",
    "default_in_roots",
    "x-config",
    "url",
  );
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.subarray(["a", "b", "*", "@local/a"]));
  const index = fc.dictionary(fc.constantFrom("a", "b", "__proto__"), fc.oneof(fc.dictionary(field, value), value));
  const kinds = ["skills", "references", "plugins", "roots", "hooks"];
  const anything = fc.asyncProperty(fc.dictionary(fc.constantFrom(...kinds), index), async (indexes) => {
    const files = Object.fromEntries(Object.entries(indexes).map(([kind, entries]) => [`${kind}.json`, json(entries)]));
    const outcome = await resolveTree(files, { sources: ["."], boundary: "." }).then(airMaps, (error) => error);
    if (outcome instanceof Error) expect(outcome).toMatchObject({ name: "UserError", path: expect.any(String) });
    else expect(json(outcome)).not.toContain('\n      "default_in_roots"');
  });
  await fc.assert(anything, { numRuns: 150 });
});
