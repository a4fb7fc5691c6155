import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addPackage } from "../../../src/install/add.js";
import { removePackage } from "../../../src/install/remove.js";
import { valueHash } from "../../../src/ownership/entries.js";
import { prepareCatalog } from "../../../src/prepare/prepare-catalog.js";
import { refuseUnaskedTrust } from "../../../src/prepare/unasked-flags.js";
import { accept, CLI, codes } from "../../support/sandbox.js";
import { skill, writeTree } from "../../support/tree.js";
import { catalog } from "../library/catalog-support.js";
import { project, RECORD } from "./project.js";
import { ALL_HOSTS, FIVE_HOSTS, keyed } from "./team.js";

const CLAUDE = ".claude/settings.json";
const RULES = ["match", "load", "read"].map((command) => `Bash(kitbag ${command} *)`);

function setUp(settings, files = {}, home = {}) {
  const box = project({ "kitbag.json": JSON.stringify(settings), ...files }, { home });
  const set = (more) => box.write({ "kitbag.json": JSON.stringify({ ...settings, ...more }) });
  return { ...box, set, untouched: box.tree(), parsed: (path) => JSON.parse(box.read(path)) };
}

const summary = ({ hosts }) =>
  Object.fromEntries(
    hosts.map(({ host, gateway, hooks, servers }) => [
      host,
      [gateway && "gateway", hooks.length > 0 && "hook", servers.length > 0 && "server"].filter(Boolean).join(" "),
    ]),
  );

describe("the gateway, hook and server", () => {
  test.each([
    ["with the record", {}],
    ["without it", { [RECORD]: null }],
  ])("reach each host that can have them, and each setting takes one away, %s", async (_, loss) => {
    const box = setUp({ hosts: ALL_HOSTS });
    const result = await box.prepare();
    const both = "gateway hook";
    expect(summary(result)).toEqual({
      claude: both,
      codex: both,
      pi: both,
      gemini: `${both} server`,
      opencode: both,
      cursor: "gateway",
      copilot: "gateway",
    });
    expect(new Set(codes(result.diagnostics))).toEqual(
      new Set(["KITBAG_NOT_ON_PATH", "HOST_NEEDS_TRUST", "ALLOW_RULES_OFFERED"]),
    );
    expect(Object.keys(box.tree()).filter((path) => path.includes("kitbag-run"))).toEqual([]);
    expect(box.read(".claude/skills/kitbag/SKILL.md")).not.toMatch(/allowed-tools|\$|!`/);

    box.set({ gateway: { mcp: [] } });
    await box.prepare();
    box.write(loss);
    box.set({ gateway: { skill: false, mcp: [] }, hooks: { enabled: false } });
    await box.prepare();
    expect(Object.keys(box.tree())).toEqual(["kitbag.json"]);
  });

  test("kitbag counts as on PATH only where a host will find it too", async () => {
    const box = setUp({ hosts: ["claude"] }, { "node_modules/.bin/": "" });
    const env = { ...box.env, PATH: `${box.at("node_modules/.bin")}:${box.bin}` };
    symlinkSync(CLI, box.at("node_modules/.bin/kitbag"));
    expect(codes((await box.prepare({ env })).diagnostics)).toContain("KITBAG_NOT_ON_PATH");
    symlinkSync(CLI, join(box.bin, "kitbag"));
    expect((await box.prepare({ env })).diagnostics).toEqual([]);
  });

  test("give way to a user's skill, hook and server named kitbag", async () => {
    const mine = {
      ".claude/skills/kitbag/SKILL.md": skill("kitbag"),
      ".claude/hooks/kitbag/mine.sh": "true\n",
      [CLAUDE]: '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "kitbag hook claude" }] }] } }',
      ".pi/kitbag-hooks/kitbag/mine.sh": "true\n",
      ".mcp.json": '{ "mcpServers": { "kitbag": { "command": "mine" } } }',
    };
    const box = setUp({ hosts: ["claude", "pi"], gateway: { mcp: ["claude"], allowRules: true } }, mine);
    const result = await box.prepare({ force: true });
    expect(summary(result)).toEqual({ claude: "hook", pi: "" });
    expect(codes(result.diagnostics)).toEqual(
      expect.arrayContaining(["OWN_NAME_TAKEN", "FOLDER_NOT_OURS", "SETTING_NOT_OURS"]),
    );
    expect(box.read(".agents/skills/kitbag/SKILL.md")).toBe(skill("kitbag"));
    expect(box.parsed(CLAUDE).permissions.allow).toEqual(RULES);
    await box.clean({ force: true });
    expect(box.tree()).toEqual(box.untouched);
  });

  test("AIR's callers neither get them nor take them away", async () => {
    const box = setUp({ hosts: ["claude"], gateway: { allowRules: true } }, catalog({ skills: { a: {} } }));
    const place = { owner: "named", sources: [box.at("air.json")] };
    const asAir = async (skills) =>
      keyed((await prepareCatalog({ ...box.options, hosts: ["claude"], select: { skills } }, place)).result);
    expect(await asAir(["a"])).toEqual(["add .claude/skills/a"]);
    await box.prepare();
    expect(await asAir([])).toEqual(["remove .claude/skills/a"]);
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test.each([
    [{}, ["kitbag.json"]],
    [
      { ".kitbag/skills/own/SKILL.md": skill("own") },
      expect.arrayContaining([CLAUDE, ".claude/skills/kitbag/SKILL.md"]),
    ],
  ])("leave with the last package, unless other skills stay: %j", async (files, left) => {
    const box = setUp({ hosts: ["claude"] }, files);
    const options = { ...box.options, trust: true, confirm: accept, acceptRules: true };
    const { delivery } = await addPackage(box.repository("kit", { "a/SKILL.md": skill("a") }).url, options);
    expect(summary(delivery)).toEqual({ claude: "gateway hook" });
    await removePackage("kit", options);
    expect(Object.keys(box.tree())).toEqual(left);
  });
});

describe("allow rules", () => {
  const approvals = (box) => [
    box.parsed(CLAUDE).permissions?.allow,
    box.parsed(".gemini/settings.json").mcpServers.kitbag.trust,
    box.read(".codex/config.toml").includes("approval_mode"),
  ];
  const WITH_SERVERS = { hosts: FIVE_HOSTS, gateway: { mcp: ["gemini", "codex"] } };

  test("are named once, written when accepted, kept from then on, and removed by false", async () => {
    const box = setUp(WITH_SERVERS);
    expect(codes((await box.prepare()).diagnostics)).toContain("ALLOW_RULES_OFFERED");
    expect(codes((await box.prepare()).diagnostics)).not.toContain("ALLOW_RULES_OFFERED");
    expect(approvals(box)).toEqual([undefined, undefined, false]);
    await box.prepare({ acceptRules: true });
    expect([approvals(box), (await box.prepare()).changes]).toEqual([[RULES, true, true], []]);

    box.set({ gateway: { ...WITH_SERVERS.gateway, allowRules: false } });
    await box.prepare({ acceptRules: true });
    expect(approvals(box)).toEqual([undefined, undefined, false]);
  });

  test("are not offered to someone who has them for every project", async () => {
    const box = setUp({ hosts: ["claude", "gemini"] });
    writeTree(box.home, { [CLAUDE]: JSON.stringify({ permissions: { allow: RULES } }) });
    const offered = [];
    await box.prepare({ confirmRules: async (offers) => offered.push(...offers) > 0 });
    expect(offered.map(({ host }) => host)).toEqual(["gemini"]);
    expect(box.parsed(CLAUDE).permissions).toBeUndefined();
    expect(box.parsed(".gemini/settings.json").mcpServers.kitbag.trust).toBe(true);
  });

  test("one that the user deletes is not put back unasked", async () => {
    const box = setUp({ hosts: ["claude"] });
    await box.prepare({ acceptRules: true });
    box.write({ [CLAUDE]: box.read(CLAUDE).replace(/"Bash\(kitbag match \*\)",\s*/, "") });
    expect(await box.prepare()).toMatchObject({ changes: [], hosts: [{ allowRules: RULES.slice(1) }] });
  });

  test("the user's own stay, whatever a record claims", async () => {
    const mine = { allow: ["Bash(ls)", RULES[1]], deny: [RULES[0]] };
    const box = setUp({ hosts: ["claude"] }, { [CLAUDE]: JSON.stringify({ permissions: mine }) });
    await box.prepare({ acceptRules: true });
    expect(box.parsed(CLAUDE).permissions).toEqual({ ...mine, allow: [...mine.allow, RULES[0], RULES[2]] });

    const record = box.parsed(RECORD);
    const claim = (key, rule) => ({ file: CLAUDE, at: [key, rule], hash: valueHash(rule), source: "@builtin/kitbag" });
    record.settings.push(
      claim("permissions.allow", "Bash(ls)"),
      claim("permissions.deny", RULES[0]),
      claim("permissions", "deny"),
    );
    box.write({ [RECORD]: JSON.stringify(record) });
    await box.clean({ force: true });
    expect(box.tree()).toEqual(box.untouched);
  });

  test("a command that they cover takes no flag that trusts", async () => {
    const box = setUp({ hosts: ["claude"] }, { "app/kitbag.json": "{}" });
    const inSession = { cwd: box.at("app"), env: { ...box.env, CLAUDECODE: "1" } };
    expect(() => refuseUnaskedTrust(inSession)).not.toThrow();
    await box.prepare({ acceptRules: true });
    expect(() => refuseUnaskedTrust(box.options)).not.toThrow();
    writeTree(box.project, { "air.json": "{}" });
    for (const command of [
      ["match", "x", "--trust"],
      ["load", "x", "--config", "../air.json"],
      ["read", "x", "y", "--trust"],
    ])
      expect(await box.json(...command, inSession)).toMatchObject({
        status: 1,
        diagnostics: [{ code: "FLAG_NEEDS_APPROVAL" }],
      });
  });
});
