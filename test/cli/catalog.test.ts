import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTree, writeTree } from "../support/tree.js";
import { withNamedCatalog } from "../unit/library/catalog-support.js";

const WEB = { default_in_roots: ["web"] };
const TEAM = {
  roots: { web: {}, helper: WEB },
  skills: { ship: { ...WEB, references: ["style"] }, a: {}, b: {}, codex: {}, aide: { default_in_roots: ["helper"] } },
  references: { style: { path: "STYLE.md" } },
  hooks: { guard: {} },
  mcp: { db: WEB, wiki: { env: { KEY: `\${WIKI_KEY}` } } },
  files: { "STYLE.md": "Short lines.\n" },
};
const CONFIG = ["--config", "../team/air.json"];

test("the reading commands take --config", async () => {
  const box = withNamedCatalog(TEAM);
  expect((await box.kitbag("list", ...CONFIG)).stdout).toMatch(/ship +operator catalog/);
  expect((await box.kitbag("show", "ship", ...CONFIG)).stdout).toContain("@local/ship");
  expect((await box.json("match", "ship", ...CONFIG)).matches[0].id).toBe("ship");
  expect((await box.kitbag("load", "ship", ...CONFIG)).stdout).toContain("Listed steps of ship.");
  expect((await box.kitbag("read", "ship", "references/STYLE.md", ...CONFIG)).stdout).toBe("Short lines.\n");
  expect((await box.kitbag("capabilities", ...CONFIG)).stdout).toMatch(/wiki +unverified/);
  expect(await box.json("list", "--config", "absent.json")).toMatchObject({
    status: 1,
    diagnostics: [{ code: "CATALOG_MISSING" }],
  });
});

test("prepare takes AIR's flags, its --check hint repeats them, and clean undoes it in --target", async () => {
  const box = withNamedCatalog(TEAM);
  const target = join(box.root, "my work");
  mkdirSync(target);
  writeTree(box.project, { "secrets.json": '{ "WIKI_KEY": "sesame" }' });
  const flags = [
    ...[
      ...CONFIG,
      "--target",
      "../my work",
      "--root",
      "web",
      "--no-subagent-merge",
      "--skill",
      "a",
      "b",
      "--skill",
      "codex",
    ],
    ...["--hook", "guard", "--mcp-server", "wiki", "--without-mcp-server", "db", "--secrets-file", "secrets.json"],
  ];
  const check = await box.json("prepare", "claude", ...flags, "--check");
  expect(check.status).toBe(1);
  expect(check.diagnostics.at(-1).hint).toBe(
    "Run `kitbag prepare claude --no-subagent-merge --config ../team/air.json --target '../my work' --root web " +
      "--skill a b codex --hook guard --mcp-server wiki --without-mcp-server db --secrets-file secrets.json`.",
  );
  expect((await box.kitbag("prepare", "claude", ...flags, "--dry-run")).stdout).toMatch(/\+ +"event": "PreToolUse"/);
  expect(readTree(target)).toEqual({});

  const ids = (...list) => list.map((id) => ({ id }));
  expect(await box.json("prepare", "claude", ...flags)).toMatchObject({
    status: 0,
    hosts: [{ skills: ids("a", "b", "codex", "ship"), hooks: ids("kitbag", "guard"), servers: ids("wiki") }],
  });
  expect(readTree(target)[".mcp.json"]).toContain("sesame");
  expect((await box.kitbag("prepare", "claude", ...flags, "--check")).status).toBe(0);
  await box.kitbag("clean", "--target", "../my work");
  expect(readTree(target)).toEqual({});
});

test.each([{}, { "kitbag.json": '{ "hosts": ["codex"] }' }])(
  "a host after a list is wrong usage, given %j",
  async (project) => {
    const box = withNamedCatalog(TEAM, { project });
    expect(await box.kitbag("prepare", ...CONFIG, "--skill", "a", "claude")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("kitbag prepare claude --skill"),
    });
  },
);

test("a dangling id exits 1 and writes nothing, unless --lenient", async () => {
  const box = withNamedCatalog({ skills: { a: { references: ["typo"] } } });
  const command = ["prepare", "claude", ...CONFIG, "--skill", "a"];
  expect(await box.kitbag(...command)).toMatchObject({ status: 1, stdout: "Nothing was written.\n" });
  expect(readTree(box.project)).toEqual({});
  expect(await box.kitbag(...command, "--lenient")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("typo"),
  });
});
