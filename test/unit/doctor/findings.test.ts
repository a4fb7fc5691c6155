import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addPackage } from "../../../src/install/add.js";
import { aliasSkill } from "../../../src/install/alias-skill.js";
import { init } from "../../../src/install/init.js";
import { removePackage } from "../../../src/install/remove.js";
import { accept } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";
import { CATALOG, healthy, json, manySkills, script, withCatalog } from "./support.js";

/** Applies a hint of the form "merge <JSON> into <file>". */
function merge(box, { hint }) {
  const [, values, file] = /merge (\{.*\}) into (\S+\.json)/.exec(hint);
  expect(file).toBe(box.at("kitbag.json"));
  box.write({ "kitbag.json": json({ ...JSON.parse(readFileSync(file, "utf8")), ...JSON.parse(values) }) });
}

/** A catalog's plugin, which root `web` has by default. */
const plugin = (name, members) => ({
  "catalog/plugins.json": json({ [name]: { description: "A set.", path: name, default_in_roots: ["web"] } }),
  [`catalog/${name}/.plugin/plugin.json`]: json({ name, ...members }),
});

describe("hosts", () => {
  const PROGRAMS = [
    ["HOST_NOT_INSTALLED", null, "pi is not on PATH"],
    ["HOST_OUTDATED", script("echo 0.74.2"), "Pi 0.74.2 is older than"],
    ["HOST_VERSION_UNKNOWN", script("echo at >&2; echo 'SyntaxError: no' >&2; exit 3"), "with 3: SyntaxError: no"],
    ["HOST_VERSION_UNKNOWN", script("echo hello"), "printed no version"],
    ["HOST_VERSION_UNKNOWN", script("sleep 600"), "was stopped after 0.2 s", 0.2],
  ];

  test("a program that is absent, old, failing, silent or hanging", async () => {
    const box = await healthy({
      hosts: ["pi"],
      home: { ".pi/agent/settings.json": '{"defaultProjectTrust":"always"}' },
    });
    for (const [code, program, words, timeoutSeconds] of PROGRAMS) {
      box.install({ pi: program });
      const { message, hint } = await box.only(code, { timeoutSeconds });
      expect(message).toContain(words);
      expect(hint).toContain("npm install --global @earendil-works/pi-coding-agent@latest`, under Node 22.19");
    }
    box.install({ pi: script("echo 99.0.0") });
    expect(await box.found()).toEqual([]);
  });

  test("a host waits for trust until its own record has it, and naming another leaves it out", async () => {
    const box = await healthy({ hosts: ["claude", "gemini"] });
    expect((await box.only("HOST_NEEDS_TRUST")).hint).toContain("Start `gemini` here");
    expect(await box.examine({ hosts: ["claude"] })).toMatchObject({ hosts: [{ host: "claude" }], diagnostics: [] });
    box.writeHome({ ".gemini/trustedFolders.json": json({ [box.project]: "TRUST_FOLDER" }) });
    expect(await box.found()).toEqual([]);
  });

  test("a host that was prepared by name is not taken away by a fix", async () => {
    const box = await healthy({ hosts: ["claude", "opencode"] });
    box.write({ "kitbag.json": json({ hosts: ["claude"] }), ".claude/skills/lint": null });
    expect((await box.examine()).diagnostics).toMatchObject([
      { code: "HOST_NOT_LISTED", hint: expect.stringContaining('Add "opencode" to "hosts"') },
      { code: "DELIVERY_MISSING", command: "kitbag prepare claude opencode" },
    ]);
  });
});

test("what a host cannot do is a note, and ends with the edit", async () => {
  const files = {
    "catalog/guard/HOOK.json": json({ event: "notification", command: "node" }),
    ...plugin("safety", { hooks: ["guard"] }),
  };
  const box = await withCatalog({ hosts: ["codex"], files });
  const gaps = async () => (await box.examine()).diagnostics.filter(({ check }) => check !== "trust");
  const [finding] = await gaps();
  expect(finding).toMatchObject({
    code: "HOST_UNSUPPORTED",
    severity: "info",
    hint: expect.stringContaining(`Edit ${box.at("catalog/guard")} `),
  });
  merge(box, finding);
  expect(await gaps()).toEqual([]);
});

test("a claim that the record cannot make ends with the command", async () => {
  const box = await healthy();
  const record = JSON.parse(readFileSync(box.at(".kitbag/prepared.json"), "utf8"));
  box.write({ ".kitbag/prepared.json": json({ ...record, files: ["README.md"] }) });
  expect((await box.only("RECORD_CLAIM_REFUSED")).command).toBe("kitbag prepare");
  await box.prepare();
  expect(await box.found()).toEqual([]);
});

describe("flags that prepare had", () => {
  test("--root alone is healthy", async () => {
    const box = await withCatalog({ settings: {}, flags: { root: "web" } });
    expect(await box.found()).toEqual([]);
  });

  test.each([
    [{ root: "api" }, "kitbag prepare --root api"],
    [{ select: { skills: ["tune"] } }, "kitbag prepare --skill tune"],
    [{ without: { hooks: ["guard"] } }, "kitbag prepare --without-hook guard"],
    [{ withoutDefaults: true }, "kitbag prepare --without-defaults"],
    [{ without: { skills: ["ship"], hooks: ["guard"], mcpServers: ["db"] } }, "kitbag prepare --without-defaults"],
    [
      { without: { plugins: ["tuning"] } },
      "kitbag prepare --without-plugin tuning",
      plugin("tuning", { skills: ["tune"] }),
    ],
  ])("%j against the settings is kept by every command, and ends with the edit", async (flags, command, files) => {
    const box = await withCatalog({ flags, files });
    box.write({ ".claude/skills/lint": null });
    const { diagnostics } = await box.examine();
    expect(diagnostics).toMatchObject([{ code: "SELECTION_DIFFERS" }, { code: "DELIVERY_MISSING", command }]);
    expect(diagnostics[0].command).toBeUndefined();
    merge(box, diagnostics[0]);
    expect((await box.only("DELIVERY_MISSING")).command).toBe("kitbag prepare");
  });

  test("a catalog is declined until a run takes from it, and never for want of a root", async () => {
    const box = await withCatalog({ settings: {} });
    const commands = async () => new Set((await box.examine()).diagnostics.map(({ command }) => command));
    box.write({ "kitbag.json": json({ hosts: ["claude"], root: "web" }) });
    expect(await commands()).toEqual(new Set(["kitbag prepare"]));
    await box.prepare({ withoutDefaults: true });
    await init({ ...box.options, hosts: ["claude"] });
    await box.only("SELECTION_DIFFERS");
    await box.prepare();
    expect(readFileSync(box.at(".kitbag/prepared.json"), "utf8")).not.toContain("catalogDeclined");
  });

  test("what --config brought is compared only when doctor gets it too", async () => {
    const box = await healthy({ home: CATALOG });
    const config = join(box.home, "air.json");
    await box.prepare({ config, root: "web" });
    expect((await box.only("SELECTION_MISSING")).severity).toBe("info");
    expect(await box.found({ config })).toEqual([]);
    box.write({ ".claude/hooks/guard/guard.mjs": null });
    const [lost] = (await box.examine()).diagnostics;
    expect(lost).toMatchObject({ code: "BODY_MISSING", hint: expect.stringContaining("--config <file>") });
    expect(lost.command).toBeUndefined();
    expect((await box.only("BODY_MISSING", { config })).command).toBe(`kitbag prepare --config ${config} --root web`);
  });

  test("after add --global, the user's other skills are not missing", async () => {
    const box = await healthy({ home: { ".config/kitbag/skills/mine/SKILL.md": skill("mine") } });
    const { url } = box.repository("tools", { "fmt/SKILL.md": skill("fmt") });
    await addPackage(url, { ...box.options, global: true, hosts: ["claude"], confirm: accept });
    expect(await box.examine()).toMatchObject({ hosts: [{ scopes: ["project", "global"] }], diagnostics: [] });
  });

  test("values from a secrets file are no drift, and no command would overwrite them", async () => {
    const box = await withCatalog({ files: { "s.json": '{"DB_URL":"hidden"}' }, flags: { secretsFile: "s.json" } });
    delete box.env.DB_URL;
    expect(await box.found()).toEqual([]);
    box.write({ ".claude/skills/lint": null });
    const { hint, command } = await box.only("DELIVERY_MISSING");
    expect({ hint, command }).toEqual({ hint: "Run `kitbag prepare --secrets-file <your file>`.", command: undefined });
  });
});

describe("the library", () => {
  test("a shadowed id goes with the rename, and a copy is only a note", async () => {
    const box = await healthy({ home: { ".config/kitbag/skills/lint/SKILL.md": skill("lint", { body: "Mine." }) } });
    const folder = join(box.home, ".config/kitbag/skills/lint");
    expect((await box.only("SKILL_SHADOWED")).hint).toBe(`Rename or delete ${folder}.`);
    box.writeHome({ ".config/kitbag/skills/lint/SKILL.md": skill("lint") });
    expect((await box.only("SKILL_REPEATED")).severity).toBe("info");
    renameSync(folder, `${folder}-mine`);
    expect(await box.found()).toEqual([]);
  });

  test.each([
    ["FRONTMATTER_INVALID", ".kitbag/skills/lint/SKILL.md", "---\nname: lint\n"],
    ["BODY_MISSING", "catalog/tune/SKILL.md", null, "catalog/skills.json"],
  ])("%s is one error, at its place", async (code, file, content, place = file) => {
    const box = await withCatalog();
    const good = readFileSync(box.at(file), "utf8");
    box.write({ [file]: content });
    expect(await box.only(code)).toMatchObject({ severity: "error", path: box.at(place) });
    box.write({ [file]: good });
    expect(await box.found()).toEqual([]);
  });

  test("a catalog's hook that lacks its script", async () => {
    const files = { "catalog/guard/HOOK.json": json({ event: "stop", command: "node ./gone.mjs" }) };
    const box = await withCatalog({ files });
    expect((await box.only("HOOK_FILE_MISSING")).path).toBe(box.at("catalog/guard/HOOK.json"));
    box.write({ "catalog/guard/gone.mjs": "" });
    await box.trust();
    await box.prepare();
    expect(await box.found()).toEqual([]);
  });

  test("packages need git, and each fix for two with one id ends the finding", async () => {
    const box = await healthy();
    const options = { ...box.options, confirm: accept };
    const files = { "lint/SKILL.md": skill("lint", { body: "Theirs." }), "fmt/SKILL.md": skill("fmt") };
    await addPackage(box.repository("tools", files).url, options);
    expect((await box.only("SKILL_SHADOWED")).command).toBe("kitbag alias @tools/lint tools-lint");
    await aliasSkill("@tools/lint", "tools-lint", options);

    const { url } = box.repository("more", { "fmt/SKILL.md": skill("fmt"), "tidy/SKILL.md": skill("tidy") });
    await addPackage(url, options);
    expect((await box.only("SKILL_REPEATED")).hint).toMatch(/^Run `kitbag remove more`, and add .* with --skill/);
    await removePackage("more", options);
    await addPackage(url, { ...options, skills: ["tidy"] });
    box.install({ git: null });
    await box.only("GIT_MISSING");
  });
});

describe("what hooks and servers start", () => {
  test("each program that is not on PATH", async () => {
    const box = await withCatalog();
    for (const [code, program] of [
      ["COMMAND_NOT_ON_PATH", "db-mcp"],
      ["COMMAND_NOT_ON_PATH", "node"],
      ["KITBAG_NOT_ON_PATH", "kitbag"],
    ]) {
      box.install({ [program]: null });
      expect((await box.only(code)).message).toMatch(new RegExp(`^${program} is not on PATH`));
      box.install({ [program]: script("exit 0") });
    }
    expect(await box.found()).toEqual([]);
  });

  test("a variable is named once for all hosts, and no value is ever shown", async () => {
    const box = await withCatalog({ hosts: ["claude", "opencode"] });
    const mine = { command: "node", args: ["${DB_URL}/server.js"], env: { A: "${TOKEN}", B: "${OTHER:-x}" } };
    box.writeHome({ ".claude.json": json({ mcpServers: { mine } }) });
    expect(json(await box.only("VARIABLE_UNSET"))).toContain(
      "TOKEN is not set, and is needed by Claude Code's MCP server mine",
    );
    box.env.TOKEN = "";
    expect(json(await box.examine())).not.toContain("secret-value");
    delete box.env.DB_URL;
    expect((await box.only("VARIABLE_UNSET")).message).toBe(
      "DB_URL is not set, and is needed by the MCP server @local/db, Claude Code's MCP server mine",
    );
  });

  test("the user's own hooks are checked where the command is plain", async () => {
    const commands = [
      ["node ~/hooks/a.mjs --x", "BODY_MISSING"],
      ['FAST=1 "$HOME/hooks/b.sh" | tee log', "BODY_MISSING"],
      ["prettier --write", "COMMAND_NOT_ON_PATH"],
      ["eslint --fix || true"],
      ["cd hooks && ./c.sh"],
      ["node ./d.mjs"],
      ['"$TOOLS/e.sh"'],
      ["$(git rev-parse --show-toplevel)/f.sh"],
      ["echo done"],
      ["node /g\u0000.mjs"],
    ];
    const box = await healthy();
    const hooks = commands.map(([command]) => ({ type: "command", command }));
    box.writeHome({ ".claude/settings.json": json({ hooks: { Stop: [{ hooks }] } }) });
    expect(await box.found()).toEqual(commands.flatMap(([, code]) => code ?? []));
    box.writeHome({ "hooks/a.mjs": "", "hooks/b.sh": script("") });
    box.install({ prettier: script("") });
    expect(await box.found()).toEqual([]);
  });
});

describe("listings", () => {
  test("the variable and the setting that the fixes name end both findings", async () => {
    const box = await healthy({ files: manySkills(".claude/skills", 30, "Long. ".repeat(160)) });
    const [limit, budget] = (await box.examine()).diagnostics;
    const [, name, value] = /export (\w+)=(\d+)/.exec(limit.hint);
    box.env[name] = value;
    const budgetBytes = Number(/"listing.budgetBytes" to (\d+)/.exec(budget.hint)[1]);
    box.writeHome({ ".config/kitbag/config.json": json({ listing: { budgetBytes } }) });
    expect(await box.found()).toEqual([]);
  });

  test("Claude Code's limit is in characters, and Codex's in bytes", async () => {
    const korean = (folder) => manySkills(folder, 12, "가".repeat(900));
    const box = await healthy({
      hosts: ["claude", "codex"],
      files: { ...korean(".claude/skills") },
      home: korean(".codex/skills"),
    });
    const over = (await box.examine()).diagnostics.filter(({ code }) => code === "LISTING_OVER_LIMIT");
    expect(over.map(({ message }) => message.split(" has ")[0])).toEqual(["Codex"]);
  });
});
