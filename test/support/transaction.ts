// Three jobs that between them take every kind of step, and what must hold wherever one of them stops.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CATALOG, DB, GUARD, serverIndex } from "../unit/prepare/team.js";
import { readTree, skill, writeTree } from "./tree.js";

const USER_FILES = {
  ".claude/settings.json": '{\n  // Mine.\n  "permissions": { "deny": ["Read(.env)"] },\n  "hooks": {}\n}',
  ".claude/skills/mine/SKILL.md": skill("mine"),
  ".codex/config.toml": '# Mine.\n[mcp_servers.mine]\ncommand = "mine"\n',
};

/** With all that kitbag brings of its own. */
const SETTINGS = { hosts: ["claude", "codex"], root: "web", gateway: { allowRules: true, mcp: ["codex"] } };

export const START = { ...CATALOG, ...USER_FILES, "kitbag.json": JSON.stringify(SETTINGS) };

/** One skill and one hook change, one hook and one server go, and the user has put a note in a delivered skill. */
const CHANGES = {
  "kitbag.json": JSON.stringify({ ...SETTINGS, without: { hooks: ["greet"] } }),
  "catalog/ship/SKILL.md": skill("ship", { body: "New." }),
  "catalog/guard/HOOK.json": JSON.stringify({ ...GUARD, args: ["./new.mjs"], timeout_seconds: 5 }),
  "catalog/guard/new.mjs": "// New.\n",
  "catalog/mcp.json": serverIndex({ db: { ...DB, command: "db-two" } }),
  ".claude/skills/ship/notes.txt": "Mine.",
};

export const JOBS = [
  { job: "a first prepare", command: "prepare", earlier: false },
  { job: "a refresh", command: "prepare", earlier: true },
  { job: "clean", command: "clean", earlier: true },
];

export function changeCatalog(project) {
  rmSync(join(project, "catalog/guard/guard.mjs"));
  writeTree(project, CHANGES);
}

export function resetTo(project, tree) {
  for (const path of Object.keys(readTree(project)))
    rmSync(join(project, path.split("/")[0]), { recursive: true, force: true });
  writeTree(project, tree);
}

const below = (tree, folder) =>
  Object.fromEntries(
    Object.entries(tree).filter(([path]) => path.startsWith(`${folder}/`) && !path.endsWith(".kitbag-delivered.json")),
  );

/** `start` and `end` are the trees before the job and after an undisturbed one. */
export function expectUsable(project, start, end) {
  const tree = readTree(project);
  for (const path of [...Object.keys(USER_FILES), ".mcp.json", ".codex/hooks.json", ".claude/skills/ship/notes.txt"]) {
    expect([start[path], end[path]], path).toContainEqual(tree[path]);
  }
  const ship = ".agents/skills/ship";
  expect([below(start, ship), below(end, ship), {}]).toContainEqual(below(tree, ship));

  for (const [registry, folder] of [
    [".claude/settings.json", ".claude/hooks"],
    [".codex/hooks.json", ".codex/hooks"],
  ]) {
    for (const id of ["guard", "greet"].filter((id) => tree[registry]?.includes(id))) {
      const spec = tree[`${folder}/${id}/.kitbag-hook.json`];
      expect(spec, `${folder}/${id}`).toBeDefined();
      const scripts = (spec.match(/\w+\.mjs/g) ?? []).map((name) => `${folder}/${id}/${name}`);
      expect(Object.keys(tree)).toEqual(expect.arrayContaining([`${folder}/kitbag-run.mjs`, ...scripts]));
    }
  }
  for (const id of ["docs", "kitbag"].filter((id) => tree[".codex/config.toml"].includes(`mcp_servers.${id}`)))
    expect(below(tree, `.codex/servers/${id}`)).not.toEqual({});
}
