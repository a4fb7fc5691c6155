import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, sandbox } from "../support/sandbox.js";
import { readTree } from "../support/tree.js";

const EXAMPLES = join(CHECKOUT, "examples");
const CONFIG = ["--config", join(EXAMPLES, "air.json")];
const TOKEN = "value-of-the-token";

function larderClone() {
  const box = sandbox({ project: { "deploy/": "" }, env: { LARDER_LOGS_TOKEN: TOKEN } });
  box.git(box.project, "remote", "add", "origin", "git@git.example.com:larder/larder.git");
  return box;
}

test("the example catalog passes strict validation, by its README's command", async () => {
  const result = await sandbox().json("validate", "--strict", { cwd: EXAMPLES });
  expect(result).toMatchObject({ status: 0, valid: true, diagnostics: [] });
});

test("in Larder's repository, the shop root reaches five hosts with its references, hook and server", async () => {
  const box = larderClone();
  const prepared = await box.kitbag("prepare", "claude", "codex", "pi", "gemini", "opencode", ...CONFIG);
  expect(prepared.status, prepared.stderr).toBe(0);

  const tree = readTree(box.project);
  for (const folder of [".claude/skills", ".agents/skills"]) {
    expect(readdirSync(join(box.project, folder))).toEqual([
      "commit-message",
      "flaky-test",
      "kitbag",
      "run-tests",
      "start-dev-server",
    ]);
    expect(tree[`${folder}/run-tests/references/ci.md`]).toBe(readFileSync(join(EXAMPLES, "references/ci.md"), "utf8"));
  }
  expect(Object.keys(tree).filter((path) => path.endsWith("/confirm-ci.mjs"))).toHaveLength(5);
  for (const file of [".mcp.json", ".codex/config.toml", ".pi/mcp.json", ".gemini/settings.json", "opencode.json"]) {
    expect(tree[file], file).toContain("staging-logs");
  }
  expect(JSON.stringify(tree)).not.toContain(TOKEN);
});

test("its deploy folder gets the release root", async () => {
  const box = larderClone();
  const prepared = await box.kitbag("prepare", "claude", "--target", "deploy", ...CONFIG);
  expect(prepared.status, prepared.stderr).toBe(0);
  expect(readdirSync(join(box.project, "deploy/.claude/skills"))).toEqual([
    "commit-message",
    "deploy-staging",
    "flaky-test",
    "kitbag",
    "release-notes",
    "run-tests",
  ]);
});
