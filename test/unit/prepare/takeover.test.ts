import { describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/hash.js";
import { readTree, skill, writeTree } from "../../support/tree.js";
import { MARKER } from "./project.js";
import { CATALOG, DB, GUARD, keyed, team } from "./team.js";

const MINE = { type: "command", command: "./mine.sh" };
const airItem = (id) => ({
  type: "command",
  command: `node "$CLAUDE_PROJECT_DIR/.claude/hooks/${id}/guard.mjs"`,
  _airHookId: id,
});
const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;

const guardCopy = (folder) => ({
  [`${folder}/guard/HOOK.json`]: pretty(GUARD),
  [`${folder}/guard/guard.mjs`]: CATALOG["catalog/guard/guard.mjs"],
});
const shipCopy = (folder) => ({
  [`${folder}/ship/SKILL.md`]: skill("ship"),
  [`${folder}/ship/references/STYLE.md`]: "Be brief.\n",
});

const BY_AIR = {
  ...shipCopy(".claude/skills"),
  ...guardCopy(".claude/hooks"),
  ".claude/settings.json": pretty({
    permissions: { deny: ["Read(.env)"] },
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [airItem("guard"), MINE] }] },
  }),
  ".mcp.json": pretty({ mcpServers: { mine: { command: "mine" }, db: { command: "db-mcp", env: { URL: "s3cret" } } } }),
};

function preparedByAir(host, files, manifest = {}) {
  const box = team([host], files);
  const listed = {
    version: 1,
    target: box.project,
    adapter: host,
    skills: ["ship"],
    hooks: ["guard"],
    mcpServers: ["db"],
  };
  if (manifest)
    writeTree(box.home, { [`.air/manifests/${sha256(box.project)}.json`]: pretty({ ...listed, ...manifest }) });
  return box;
}

const commands = (box) =>
  box.parsed(".claude/settings.json").hooks.PreToolUse.flatMap(({ hooks }) => hooks.map(({ command }) => command));

describe("a project that AIR prepared", () => {
  test("has each hook once, loses the values that AIR wrote, and cleans down to the user's own", async () => {
    const box = preparedByAir("claude", BY_AIR);
    const result = await box.prepare({ diff: true });
    expect(box.said(result)).toEqual([]);
    expect(commands(box)).toEqual(["./mine.sh", expect.stringContaining("kitbag-run")]);
    expect(box.parsed(".mcp.json").mcpServers).toMatchObject({ mine: { command: "mine" }, db: { env: DB.env } });
    expect(JSON.stringify(result)).not.toContain("s3cret");
    expect(readTree(result.backup)).toEqual({
      ".mcp.json": BY_AIR[".mcp.json"],
      ".claude/hooks/guard/HOOK.json": BY_AIR[".claude/hooks/guard/HOOK.json"],
      ".claude/settings.json": BY_AIR[".claude/settings.json"],
    });
    expect(await box.prepare()).toMatchObject({ changes: [] });

    await box.clean();
    expect(Object.keys(box.tree(".claude"))).toEqual(["settings.json"]);
    expect([commands(box), box.parsed(".mcp.json")]).toEqual([
      ["./mine.sh"],
      { mcpServers: { mine: { command: "mine" } } },
    ]);
  });

  test("loses the values that AIR wrote into a hook's definition", async () => {
    const expanded = pretty({ ...GUARD, env: { KEY: "s3cret" } });
    const box = preparedByAir("claude", { ...BY_AIR, ".claude/hooks/guard/HOOK.json": expanded });
    const result = await box.prepare();
    expect([box.said(result), result.keptEdits]).toEqual([[], []]);
    expect(JSON.stringify(box.tree())).not.toContain("s3cret");
    expect(readTree(result.backup)[".claude/hooks/guard/HOOK.json"]).toBe(expanded);
  });

  test("gives AIR's list no say over what the user writes afterwards", async () => {
    const box = preparedByAir("claude", BY_AIR, { version: 2 });
    await box.prepare();
    await box.clean();
    const own = { ".mcp.json": pretty({ mcpServers: { db: { command: "my-own" } } }), ...shipCopy(".claude/skills") };
    box.write(own);
    await box.prepare({ withoutDefaults: true });
    expect(box.tree()).toMatchObject(own);
  });

  test.each([true, false])("keeps sources that lie in a host's folder (selected: %s)", async (isSelected) => {
    const sources = { ".claude/skills/ship/SKILL.md": skill("ship"), ...guardCopy(".claude/hooks") };
    const entry = (path) => ({ description: "It.", path, default_in_roots: ["web"] });
    const box = preparedByAir("claude", {
      ...sources,
      ".claude/settings.json": BY_AIR[".claude/settings.json"],
      "catalog/skills.json": JSON.stringify({ ship: entry("../.claude/skills/ship") }),
      "catalog/hooks.json": JSON.stringify({ guard: entry("../.claude/hooks/guard") }),
    });
    await box.prepare({ withoutDefaults: !isSelected });
    expect(box.tree()).toMatchObject(sources);
    await box.clean();
    expect(box.tree()).toMatchObject(sources);
  });

  test("does not hand AIR's copy of a skill that is no longer selected to other hosts", async () => {
    const box = preparedByAir("claude", BY_AIR);
    const options = { hosts: ["claude", "codex"], without: { skills: ["ship"] } };
    const { hosts } = await box.prepare(options);
    expect(hosts.flatMap(({ skills }) => skills)).toEqual([]);
    expect(Object.keys(box.tree()).filter((path) => path.includes("skills/ship"))).toEqual([]);
    expect(await box.prepare(options)).toMatchObject({ changes: [] });
  });

  test("names a copy that differs, though it is no longer selected", async () => {
    const box = preparedByAir("claude", { ...BY_AIR, ".claude/hooks/guard/guard.mjs": "// Old.\n" });
    expect(box.said(await box.prepare({ withoutDefaults: true }))).toEqual(["AIR_COPY_DIFFERS .claude/hooks/guard"]);
  });

  test("on another machine, without AIR's list, still has each hook once, and the rest stays the user's", async () => {
    const box = preparedByAir("claude", BY_AIR, null);
    expect(box.said(await box.prepare())).toEqual([
      "FOLDER_NOT_OURS .claude/skills/ship",
      "SETTING_NOT_OURS .mcp.json",
    ]);
    expect(commands(box)).toEqual(["./mine.sh", expect.stringContaining("kitbag-run")]);
  });

  test("loses what is no longer selected, and keeps a hook from another catalog", async () => {
    const settings = pretty({ hooks: { PreToolUse: [{ hooks: [airItem("guard")] }, { hooks: [airItem("other")] }] } });
    const box = preparedByAir("claude", { ...BY_AIR, ".claude/settings.json": settings });
    await box.prepare({ withoutDefaults: true });
    expect(Object.keys(box.tree(".claude"))).toEqual(["settings.json"]);
    expect([commands(box), Object.keys(box.parsed(".mcp.json").mcpServers)]).toEqual([
      [airItem("other").command],
      ["mine"],
    ]);
  });

  test("keeps an edited hook body, and a skill that AIR lists but may not have made, until forced", async () => {
    const edits = {
      ".claude/skills/ship/SKILL.md": skill("ship", { body: "Mine." }),
      ".claude/hooks/guard/guard.mjs": "// Mine.\n",
    };
    const box = preparedByAir("claude", { ...BY_AIR, ...edits });
    expect(box.said(await box.prepare())).toEqual([
      "AIR_COPY_DIFFERS .claude/skills/ship",
      "FILE_CONFLICT .claude/hooks/guard/guard.mjs",
    ]);
    expect(box.tree()).toMatchObject(edits);
    expect(box.tree(".claude/skills/ship")).not.toHaveProperty([MARKER]);

    const { backup } = await box.prepare({ force: true });
    expect(readTree(backup)).toEqual(edits);
    expect(box.tree()).toMatchObject({
      ...shipCopy(".claude/skills"),
      ".claude/hooks/guard/guard.mjs": "// Guards.\n",
    });
  });

  test("has a server of the user's left alone once AIR's list is out of date", async () => {
    const box = preparedByAir("claude", BY_AIR);
    await box.prepare({ without: { mcpServers: ["db"] } });
    box.write({ ".mcp.json": BY_AIR[".mcp.json"] });
    expect(box.said(await box.prepare())).toEqual(["SETTING_NOT_OURS .mcp.json"]);
  });

  test("for Codex has AIR's tables taken out of config.toml", async () => {
    const own = 'model = "x"\n\n[[hooks.Stop]]\n\n[[hooks.Stop.hooks]]\ncommand = "mine"\n';
    const byAir = `
[mcp_servers.db]
command = "db-mcp"

[mcp_servers.db.env]
OLD = "1"

[[hooks.PreToolUse]]
matcher = "Bash"

[[hooks.PreToolUse.hooks]]
command = "node guard.mjs"
_air_hook_id = "guard"
`;
    const box = preparedByAir("codex", {
      ...shipCopy(".agents/skills"),
      ...guardCopy(".codex/hooks"),
      ".codex/config.toml": own + byAir,
    });
    expect(box.said(await box.prepare())).toEqual([]);
    expect(box.read(".codex/config.toml")).not.toMatch(/_air_|OLD|PreToolUse/);
    expect(box.parsed(".codex/hooks.json").hooks.PreToolUse).toHaveLength(1);
    await box.clean();
    expect(box.tree(".codex")).toEqual({ "config.toml": own });
  });

  test("for Pi has its skills moved, so that no stale copy wins", async () => {
    const box = preparedByAir("pi", shipCopy(".pi/skills"), { hooks: [], mcpServers: [] });
    expect(keyed(await box.prepare())).toEqual(
      expect.arrayContaining(["add .agents/skills/ship", "remove .pi/skills/ship"]),
    );
    expect(Object.keys(box.tree(".pi")).filter((path) => path.startsWith("skills"))).toEqual([]);
  });
});
