import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chooseArtifacts, referencesOf } from "../../../src/catalog/choose.js";
import { detectRoot } from "../../../src/catalog/detect-root.js";
import { sandbox } from "../../support/sandbox.js";
import { catalogFiles, resolveIndexes } from "./support.js";

describe("choosing", () => {
  const on = (...roots) => ({ default_in_roots: roots });
  const TEAM = {
    roots: { web: {}, helper: on("web"), nested: on("helper") },
    skills: { ship: on("web"), assist: on("helper"), far: on("nested"), test: on("web"), extra: {} },
    mcp: { db: on("helper") },
    hooks: { guard: {} },
    plugins: { ci: { ...on("web"), plugins: ["inner"], skills: ["test"] }, inner: { hooks: ["guard"] } },
  };
  const summary = ({ plugins, skills, mcpServers, hooks }) =>
    [plugins, skills, mcpServers, hooks].map((items) => items.map(({ id }) => id).join(" "));

  test.each([
    ["no root, no defaults", {}, ["", "", "", ""]],
    ["a root and its direct subagents", { root: "web" }, ["ci", "ship test assist", "db", "guard"]],
    ["no subagent merge", { root: "@local/web", subagentMerge: false }, ["ci", "ship test", "", "guard"]],
    [
      "from nothing",
      { root: "web", withoutDefaults: true, select: { skills: ["extra", "@local/extra"] } },
      ["", "extra", "", ""],
    ],
    [
      "removals come after additions",
      { select: { mcpServers: ["db"] }, without: { mcpServers: ["db"] } },
      ["", "", "", ""],
    ],
    [
      "a plugin's member stays",
      { root: "web", without: { skills: ["test", "ship"] } },
      ["ci", "assist test", "db", "guard"],
    ],
    [
      "a removed plugin brings nothing",
      { root: "web", without: { plugins: ["ci"] } },
      ["", "ship test assist", "db", ""],
    ],
  ])("%s", async (_, request, expected) => {
    expect(summary(chooseArtifacts(await resolveIndexes(TEAM), request))).toEqual(expected);
  });

  test("a named root beats the detected one", async () => {
    const catalog = await resolveIndexes(TEAM);
    const detected = catalog.item("roots", "helper");
    expect(chooseArtifacts(catalog, {}, detected)).toMatchObject({ root: detected, subagentRoots: [{ id: "nested" }] });
    expect(chooseArtifacts(catalog, { root: "nested" }, detected)).toMatchObject({
      root: { id: "nested" },
      subagentRoots: [],
    });
  });

  test.each([
    [{ root: "wbe" }, 'Root "wbe" not found', "Did you mean web?"],
    [{ root: "constructor" }, 'Root "constructor" not found', "The catalog has web, helper, nested."],
    [{ select: { skills: ["shipp"] } }, 'Unknown skill ID "shipp"', "Did you mean ship?"],
    [{ without: { hooks: ["@local/gard"] } }, 'Unknown hook ID "@local/gard"', "Did you mean @local/guard?"],
  ])("%j is refused with the nearest names", async (request, words, hint) => {
    const catalog = await resolveIndexes(TEAM);
    const error = expect.objectContaining({ message: expect.stringContaining(words), hint });
    expect(() => chooseArtifacts(catalog, request)).toThrow(error);
  });

  test("a typed id has no scope of its own, and two artifacts cannot share a name", async () => {
    const remotes = { "acme/lib": catalogFiles({ mcp: { db: {} } }) };
    const catalog = await resolveIndexes(TEAM, { catalogs: ["github://acme/lib"] }, { remotes });
    const refused = (code) => expect.objectContaining({ code });
    const select = { mcpServers: ["@acme/lib/db"] };
    expect(() => chooseArtifacts(catalog, { select: { mcpServers: ["db"] } })).toThrow(refused("ID_AMBIGUOUS"));
    expect(() => chooseArtifacts(catalog, { root: "web", select })).toThrow(refused("ID_CLASH"));
    const swapped = chooseArtifacts(catalog, { root: "web", select, without: { mcpServers: ["@local/db"] } });
    expect(swapped.mcpServers).toMatchObject([{ scope: "acme/lib" }]);
  });

  test("references come in the declared order, each once", async () => {
    const catalog = await resolveIndexes({
      skills: { s: { references: ["b", "a", "@local/b"] } },
      references: { a: {}, b: {} },
    });
    expect(referencesOf(catalog, catalog.item("skills", "s"))).toMatchObject([{ id: "b" }, { id: "a" }]);
  });
});

describe("detecting the root", () => {
  const url = "https://github.com/acme/shop.git";

  function cloneOf(origin, home) {
    const { project, env, git, root } = sandbox({ home });
    if (origin) git(project, "remote", "add", "origin", origin);
    const detect = async (roots, folder = "", repositoryRoot = project) =>
      (
        await detectRoot(await resolveIndexes({ roots }), {
          repositoryRoot,
          projectRoot: join(repositoryRoot, folder),
          env,
        })
      )?.id;
    return { detect, git, project, root };
  }

  test.each([
    ["git@github.com:acme/shop.git", "shop"],
    ["http://github.com/acme/shop/", "shop"],
    ["https://github.com/acme/shop.git/", "shop"],
    ["https://x-access-token:s3cret@GitHub.com/Acme/Shop", "shop"],
    ["ssh://git@github.com:22/acme/shop.git", "shop"],
    ["https://github.com/acme/shop-two", undefined],
    ["https://gitlab.com/acme/shop", undefined],
    [undefined, undefined],
  ])("the origin %s gives %s", async (origin, id) => {
    expect(await cloneOf(origin).detect({ none: {}, shop: { url } })).toBe(id);
  });

  test("prefers an equal subdirectory, then the longest enclosing one, then none, then the first", async () => {
    const { detect } = cloneOf(url);
    const below = { apps: { url, subdirectory: "apps/" }, web: { url, subdirectory: "./apps/web" } };
    const roots = { ...below, whole: { url } };
    const found = await Promise.all(
      ["apps/web", "apps/web/src", "apps/website", "docs", ""].map((at) => detect(roots, at)),
    );
    expect(found).toEqual(["web", "web", "apps", "whole", "whole"]);
    expect(await detect(below, "docs")).toBe("apps");
  });

  test("the user's insteadOf plays no part, and a worktree has its clone's origin", async () => {
    const home = { ".gitconfig": '[url "https://mirror.invalid/"]\n\tinsteadOf = https://github.com/\n' };
    const { detect, git, project, root } = cloneOf(url, home);
    git(project, "commit", "--quiet", "--allow-empty", "--message", "First");
    git(project, "worktree", "add", "--quiet", "../tree");
    expect(git(project, "remote", "get-url", "origin")).toContain("mirror");
    expect([await detect({ shop: { url } }), await detect({ shop: { url } }, "", join(root, "tree"))]).toEqual([
      "shop",
      "shop",
    ]);
  });
});
