import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { link, readTree, skill, tempTree } from "../../support/tree.js";
import { writeTimes } from "../prepare/project.js";
import { healthy, json, patient, script, withCatalog } from "./support.js";

const FILES = [
  ["project", "kitbag.json"],
  ["project", "kitbag.lock"],
  ["project", ".kitbag/prepared.json"],
  ["project", ".claude/settings.json"],
  ["project", ".mcp.json"],
  ["home", ".config/kitbag/config.json"],
  ["home", ".local/state/kitbag/trust.json"],
  ["home", ".local/state/kitbag/prepared.json"],
];

test("each broken file is a finding, and the other checks still run", async () => {
  const box = await withCatalog();
  box.install({ claude: script("echo 1.0.0") });
  box.writeHome({ ".claude/skills/bad/SKILL.md": "---\nname: bad\n" });
  const others = ["HOST_OUTDATED", "FRONTMATTER_INVALID"];
  for (const [where, file] of FILES) {
    const write = where === "home" ? box.writeHome : box.write;
    const path = join(box[where], file);
    const good = existsSync(path) ? readFileSync(path, "utf8") : null;
    write({ [file]: "{ <<<" });
    const { ok, checks, diagnostics } = await box.examine();
    expect(ok, path).toBe(false);
    expect(
      diagnostics.filter(({ check }) => check === "settings"),
      path,
    ).toMatchObject([{ severity: "error", path }]);
    expect(
      diagnostics.map(({ code }) => code),
      path,
    ).toEqual(expect.arrayContaining(others));
    // Half-read settings must not make delivered files look unwanted.
    expect(
      checks.find(({ id }) => id === "drift"),
      path,
    ).toMatchObject({ status: "partial", findings: 0 });
    write({ [file]: good });
  }
  expect(await box.found()).toEqual(others);
});

test("nothing is written, not a cache and not by a host, and a host gets no credential", async () => {
  const box = await withCatalog({ home: { ".claude/skills/mine/SKILL.md": skill("mine") } });
  box.writeHome({ ".claude/skills/newer/SKILL.md": skill("newer") });
  box.env.TMPDIR = tempTree();
  box.install({ claude: script('touch "$HOME/a" "${CLAUDE_CONFIG_DIR:-.}/b"; test -z "$DB_URL" && echo 99.0.0') });
  box.env.CLAUDE_CONFIG_DIR = join(box.home, ".claude");
  const before = writeTimes(box.root);
  expect(await box.examine()).toMatchObject({ hosts: [{ version: "99.0.0" }], diagnostics: [] });
  expect(writeTimes(box.root)).toEqual(before);
  expect(readTree(box.env.TMPDIR)).toEqual({});
});

test("no program of an untrusted repository runs, however PATH leads to it", async () => {
  const box = patient({ hosts: ["claude", "codex", "pi"] });
  const proof = join(box.root, "ran");
  const trap = script(`touch "${proof}"; echo 99.0.0`);
  box.write({ "bin/claude": trap, "bin/helper": trap, "bin/git": trap, "tools/codex": trap });
  box.write({
    "air.json": json({ name: "x", roots: ["roots.json"] }),
    "roots.json": json({ a: { description: "A.", url: "x" } }),
  });
  box.install({ codex: link(box.at("tools/codex")), pi: script("helper") });
  box.env.PATH = `${box.at("bin")}:bin:${box.bin}`;

  expect((await box.found()).filter((code) => code === "HOST_IN_REPOSITORY")).toHaveLength(2);
  expect(existsSync(proof)).toBe(false);
  box.env.PATH = `${box.bin}:${box.at("bin")}`;
  await box.trust();
  expect(await box.found()).not.toContain("HOST_IN_REPOSITORY");
  expect(existsSync(proof)).toBe(true);
});

test("an untrusted repository cannot learn which files exist outside it", async () => {
  const box = patient();
  const commands = ["node ~/key.js", "node ../home/key.js", "node out/key.js", "node inside.js"];
  const record = { version: 1, hosts: ["claude"], files: ["../home/key.js"], settings: [], holders: [], wereEmpty: [] };
  box.write({
    out: link(box.home),
    ".claude/settings.json": json({ hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] } }),
    ".kitbag/prepared.json": json({ ...record, folders: { "../home/key.js": "x", ".claude/hooks/..": "x" } }),
  });
  const without = await box.examine();
  expect(without.diagnostics.filter(({ check }) => check === "bodies")).toMatchObject([{ path: box.at("inside.js") }]);
  box.writeHome({ "key.js": "" });
  expect(await box.examine()).toEqual(without);
});

test("no hook or server is started", async () => {
  const box = await healthy();
  const proof = join(box.root, "ran");
  box.install({ tool: script(`touch "${proof}"`) });
  box.write({
    ".mcp.json": json({ mcpServers: { mine: { command: "tool" } } }),
    ".claude/settings.local.json": json({ hooks: { SessionStart: [{ hooks: [{ command: "tool" }] }] } }),
  });
  expect(await box.found()).toEqual([]);
  expect(existsSync(proof)).toBe(false);
});
