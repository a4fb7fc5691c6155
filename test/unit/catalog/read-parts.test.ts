// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a catalog spells its variables this way
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/hash.js";
import { readFolder } from "../../../src/catalog/read-folder.js";
import { readCatalogHook } from "../../../src/catalog/read-hook.js";
import { readCatalogServer } from "../../../src/catalog/read-server.js";
import { STRICT_LIMITS } from "../../../src/config/settings.js";
import { executable, link, tempTree } from "../../support/tree.js";
import { catalogFiles, json, resolveIndexes, resolveTree } from "../catalog/support.js";

describe("a folder", () => {
  function read(files, { bounded = true, limits = {} } = {}) {
    const root = tempTree({ "outside.txt": "secret", "repo/shared/lib.js": "lib", "repo/.git/config": "", ...files });
    const boundary = bounded ? join(root, "repo") : undefined;
    return readFolder(join(root, "repo/h"), { boundary, limits: { ...STRICT_LIMITS, ...limits } });
  }

  test("arrives with modes, dependencies and linked files, and without litter", () => {
    const litter = [".DS_Store", "__pycache__/a.pyc", ".git/HEAD", ".kitbag-delivered.json"];
    const files = read({
      ...Object.fromEntries(litter.map((name) => [`repo/h/${name}`, ""])),
      "repo/h/run.sh": executable("run"),
      "repo/h/node_modules/a/index.js": "a",
      "repo/h/shared": link("../shared"),
    });
    expect([...files].map(([name, file]) => [name, file.hash, file.executable])).toEqual([
      ["node_modules/a/index.js", sha256("a"), false],
      ["run.sh", sha256("run"), true],
      ["shared/lib.js", sha256("lib"), false],
    ]);
  });

  test.each([
    ["../../outside.txt", "LINK_OUTSIDE"],
    ["../.git/config", "LINK_OUTSIDE"],
    ["gone", "LINK_BROKEN"],
    [".", "LINK_LOOP"],
    ["..", "LINK_LOOP"],
  ])("a link to %s refuses it", (target, code) => {
    expect(() => read({ "repo/h/x": link(target) })).toThrow(expect.objectContaining({ code }));
  });

  test("without a boundary, links may lead anywhere", () => {
    expect(read({ "repo/h/x": link("../../outside.txt") }, { bounded: false }).get("x").hash).toBe(sha256("secret"));
  });

  test.each([
    ["limits.bundleFiles", 2],
    ["limits.resourceBytes", 3],
    ["limits.bundleBytes", 5],
  ])("%s binds it", (key, needed) => {
    const files = { "repo/h/a": "123", "repo/h/b": "45" };
    expect(read(files, { limits: { [key]: needed } }).size).toBe(2);
    const refusal = expect.objectContaining({ code: "LIMIT_EXCEEDED", path: expect.stringContaining("repo/h") });
    expect(() => read(files, { limits: { [key]: needed - 1 } })).toThrow(refusal);
  });

  test("links that multiply empty folders are refused", () => {
    const levels = Array.from({ length: 30 }, (_, n) =>
      ["a", "b"].map((name) => [`repo/${n || "h"}/${name}`, link(`../${n + 1}`)]),
    );
    expect(() => read({ ...Object.fromEntries(levels.flat()), "repo/30/": "" })).toThrow("over the limit of 64 files");
  });
});

describe("a hook", () => {
  const MINIMAL = { event: "stop", command: "true" };

  async function read(definition, entry = {}, references = {}, files = {}) {
    const catalog = await resolveTree({
      ...catalogFiles({ hooks: { guard: { path: "h", ...entry } }, references }),
      "h/HOOK.json": typeof definition === "string" ? definition : json(definition),
      ...files,
    });
    return readCatalogHook(catalog, catalog.item("hooks", "guard"), STRICT_LIMITS);
  }

  test("has one handler, its files and its references", async () => {
    const definition = {
      event: "PreToolUse",
      matcher: "Bash",
      command: "node",
      args: ["./a.js", "${A:-b}"],
      env: { N: 1 },
      timeout_seconds: 2.5,
    };
    const { files, ...hook } = await read(definition, { references: ["style"] }, { style: {} }, { "h/a.js": "" });
    expect(hook).toStrictEqual({
      id: "guard",
      source: "@local/guard",
      catalog: true,
      handlers: [
        {
          event: "PreToolUse",
          matcher: "Bash",
          command: "node",
          args: [["./a.js"], [{ name: "A", fallback: "b" }]],
          env: { N: ["1"] },
          timeoutSeconds: 2.5,
        },
      ],
    });
    expect([...files.keys()]).toEqual(["HOOK.json", "a.js", "references/style.md"]);
  });

  test("HOOK.json keeps its bytes unless the entry changes its x-config", async () => {
    const text = '{"event":"stop","x-config":{"a":1,"b":{"c":2}},  "command":"true"}';
    for (const entry of [{}, { "x-config": { a: 1 } }]) {
      expect((await read(text, entry)).files.get("HOOK.json")).toMatchObject({
        hash: sha256(text),
        copyOf: expect.any(String),
      });
    }
    const { files } = await read(text, { "x-config": { b: { d: 3 } } });
    expect(JSON.parse(files.get("HOOK.json").text)).toEqual({ ...MINIMAL, "x-config": { a: 1, b: { c: 2, d: 3 } } });
  });

  test.each([
    [{ event: "stop" }, 'has no "command"', 1],
    [{ command: "x" }, 'has no "event"', 1],
    [{ event: "stop", command: " " }, 'has no "command"', 3],
    [{ event: "stop", command: ["node", "a.js"] }, '"command" to be text', 3],
    [{ ...MINIMAL, args: "a b" }, '"args" to be a list', 4],
    [{ ...MINIMAL, env: { A: {} } }, '"env" to be an object', 4],
    [{ ...MINIMAL, timeout_seconds: "10" }, "a number above 0", 4],
    ['{\n"event": }', "Not valid JSON", 2],
  ])("%j is refused", async (definition, words, line) => {
    await expect(read(definition)).rejects.toMatchObject({
      message: expect.stringContaining(words),
      path: expect.stringMatching(/HOOK\.json$/),
      line,
      hint: expect.any(String),
    });
  });

  test("a missing body is refused, and so are two references with one file name", async () => {
    await expect(read(MINIMAL, { path: "gone" })).rejects.toMatchObject({ code: "BODY_MISSING", line: 3 });
    const references = { a: { path: "a/x.md" }, b: { path: "b/x.md" } };
    const reading = read(MINIMAL, { references: ["a", "b"] }, references, { "a/x.md": "a", "b/x.md": "b" });
    await expect(reading).rejects.toThrow("references/x.md");
  });
});

describe("a server", () => {
  const read = async (db) => readCatalogServer((await resolveIndexes({ mcp: { db } })).item("mcp", "db"));
  const url = "https://example.com/mcp";

  test.each([
    [
      { type: "stdio", command: "x", args: ["-p", 80], env: { K: "a${K}" } },
      { type: "stdio", command: ["x"], args: [["-p"], ["80"]], env: { K: ["a", { name: "K" }] } },
    ],
    [
      { command: "x", args: null },
      { type: "stdio", command: ["x"], args: [], env: {} },
    ],
    [{ url }, { type: "http", url: [url], headers: {} }],
    [
      { type: "http", url: "${URL}" },
      { type: "http", url: [{ name: "URL" }], headers: {} },
    ],
    [
      { type: "streamable-http", url, headers: { A: "b" } },
      { type: "http", url: [url], headers: { A: ["b"] } },
    ],
    [
      { type: "sse", url, oauth: { clientId: "id", clientSecret: "${S}", scopes: ["a"], redirectUri: url, other: 1 } },
      {
        type: "sse",
        url: [url],
        headers: {},
        oauth: { clientId: ["id"], clientSecret: [{ name: "S" }], scopes: ["a"], redirectUri: url },
      },
    ],
  ])("%j", async (entry, server) => {
    expect(await read(entry)).toStrictEqual({ id: "db", source: "@local/db", catalog: true, ...server });
  });

  test.each([
    [{ type: "stdio" }, 'has no "command"', 2],
    [{ type: "sse", command: "x" }, 'has no "url"', 2],
    [{ type: "constructor" }, "unknown type", 3],
    [{ command: "x", url }, "has both", 2],
    [{ inner: { command: "x" } }, "has neither", 2],
    [{ url: "localhost:3000" }, "not an HTTP address", 3],
    [{ url, oauth: { scopes: "a b" } }, '"oauth.scopes" to be a list', 5],
  ])("%j is refused", async (entry, words, line) => {
    const path = expect.stringMatching(/mcp\.json$/);
    await expect(read(entry)).rejects.toMatchObject({
      code: "SERVER_INVALID",
      message: expect.stringContaining(words),
      path,
      line,
    });
  });
});
