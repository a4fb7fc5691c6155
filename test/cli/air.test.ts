import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { catalogOf, manifest } from "../support/github.js";
import { codes, sandbox } from "../support/sandbox.js";
import { readTree, skill, writeTree } from "../support/tree.js";
import { LIB, remoteBox } from "../unit/remote/support.js";

const json = (value) => JSON.stringify(value);
const variable = (name) => `\${${name}}`;

const TEAM = {
  ...catalogOf(["ship", "plan"]),
  "air.json": manifest({ catalogs: ["."] }),
  "skills/skills.json": json({
    ship: { description: "Ship", path: "ship", references: ["style"], default_in_roots: ["web"] },
    plan: { description: "Plan", path: "plan", default_in_roots: ["docs"] },
  }),
  "references.json": json({ style: { description: "Style", path: "STYLE.md" } }),
  "STYLE.md": "Short lines.",
  "mcp.json": json({ db: { type: "stdio", command: "db", env: { A: variable("DB_URL"), B: variable("DB_KEY") } } }),
  "hooks.json": json({ guard: { description: "Guard", path: "guard" } }),
  "guard/HOOK.json": json({ event: "pre_tool_call", command: "true" }),
  "roots.json": json({
    web: { display_name: "Web app", description: "Web", url: "https://example.invalid/web" },
    docs: { description: "The manual", subdirectory: "docs", default_in_roots: ["web"] },
  }),
};

/** An untrusted clone with a broken kitbag.json, and the operator's catalog beside it. */
function clone(changes = {}, project = {}) {
  const box = sandbox({ project: { "kitbag.json": "{ broken", ...project } });
  const team = writeTree(join(box.root, "team"), { ...TEAM, ...changes });
  box.env.AIR_CONFIG = join(team, "air.json");
  return { ...box, team, air: (...args) => box.kitbag("air", ...args) };
}

const failure = (pattern) => ({ status: 1, stdout: "", stderr: expect.stringMatching(pattern) });

describe("air resolve", () => {
  test("prints exactly the six maps, whatever the clone holds", async () => {
    const box = clone({}, { "air.json": "{ broken", "kitbag.lock": "{ broken" });
    const maps = {
      skills: {
        ship: { description: "Ship", path: join(box.team, "skills/ship"), references: ["style"] },
        plan: { description: "Plan", path: join(box.team, "skills/plan") },
      },
      references: { style: { description: "Style", path: join(box.team, "STYLE.md") } },
      mcp: JSON.parse(TEAM["mcp.json"]),
      plugins: {},
      roots: {
        web: { ...JSON.parse(TEAM["roots.json"]).web, default_skills: ["ship"], default_subagent_roots: ["docs"] },
        docs: { description: "The manual", subdirectory: "docs", default_skills: ["plan"] },
      },
      hooks: { guard: { description: "Guard", path: join(box.team, "guard") } },
    };
    expect(await box.air("resolve", "--json", "--no-scope", "--git-protocol", "https")).toMatchObject({
      status: 0,
      stdout: `${JSON.stringify(maps, null, 2)}\n`,
      stderr: "",
    });
    expect(readTree(box.home)).toEqual({});
  });

  test("dangling ids fail, or with --lenient give one warning line each, however many", async () => {
    const references = Array.from({ length: 30 }, (_, index) => `gone-${index}`);
    const box = clone({ "skills/skills.json": json({ ship: { description: "Ship", path: "ship", references } }) });
    expect(await box.air("resolve")).toMatchObject(failure(/^(Error: .*references unknown.*\n){30}$/));
    expect(await box.air("--lenient", "resolve")).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^(warning: .*references unknown.*Dropping the reference.*\n){30}$/),
    });
  });

  test("a missing AIR_CONFIG falls back to the operator's catalog before the clone's; --config does not", async () => {
    const box = clone({}, catalogOf(["cloned"], { "air.json": manifest({ catalogs: ["."] }) }));
    const skillsWithout = async () => {
      const { stdout, stderr } = await box.air("resolve", { env: { AIR_CONFIG: "gone.json" } });
      expect(stderr).toMatch(/^warning: AIR_CONFIG names .*gone\.json.*\n$/);
      return Object.keys(JSON.parse(stdout).skills);
    };
    expect(await skillsWithout()).toEqual(["@local/cloned"]);
    writeTree(join(box.home, ".air"), TEAM);
    expect(await skillsWithout()).toEqual(["@local/ship", "@local/plan"]);
    expect(await box.air("resolve", "--config", "gone.json")).toMatchObject(failure(/^Error: .*gone\.json/));
  });
});

test("air gives its version, and fails in AIR's way for what it does not do", async () => {
  const box = sandbox();
  const air = (...args) => box.kitbag("air", ...args);
  expect(await air("--version")).toMatchObject({ status: 0, stdout: "0.13.0\n" });
  expect(await air("update")).toMatchObject({ status: 0, stdout: "No providers with cached data found.\n" });
  expect(await air("resolve", "--json")).toMatchObject(failure(/^Error: No air\.json found/));
  expect(await air("resolve", "--config", "")).toMatchObject(failure(/^Error: --config is empty/));
  expect(await air("resolve", "--git-protocol", "ftp")).toMatchObject(failure(/^Error: .*ssh or https/));
  expect(await air("prepare", "claude", "--skills", "a")).toMatchObject(failure(/^Error: .*--skills[\s\S]*--skill\b/));
  expect(await air("clean", "claude", "--dry-run")).toMatchObject(failure(/^Error: .*`kitbag clean`/));
});

describe("air prepare", () => {
  test("delivers the selection and nothing else to an untrusted clone, and prints AIR's session", async () => {
    const box = clone({}, { ".kitbag/skills/planted/SKILL.md": skill("planted") });
    const args = ["prepare", "claude", "--target", "project", "--no-subagent-merge", "--without-defaults"];
    const selection = ["--root", "web", "--skill", "ship", "--mcp-server", "db", "--hook", "guard", "--no-discover"];
    const run = () => box.air(...args, ...selection, { cwd: box.root, env: { DB_URL: "u", DB_KEY: "" } });
    const first = await run();
    expect(first.status).toBe(0);
    const session = {
      configFiles: ["project/.mcp.json", "project/.claude/settings.json"],
      skillPaths: ["project/.claude/skills/ship"],
      hookPaths: ["project/.claude/hooks/guard"],
      startCommand: { command: "claude", args: [], env: {}, cwd: "project" },
    };
    expect(first.stdout).toBe(`${JSON.stringify(session, null, 2)}\n`);
    expect(readFileSync(join(box.project, ".claude/skills/ship/references/STYLE.md"), "utf8")).toBe("Short lines.");
    expect(existsSync(join(box.project, ".claude/skills/planted"))).toBe(false);
    expect(JSON.parse((await run()).stdout)).toEqual({ ...session, skillPaths: [] });
  });

  test("detects the root, merges its subagent roots, and prepares the working directory itself", async () => {
    const box = clone({}, { "app/": "" });
    box.git(box.project, "remote", "add", "origin", "git@example.invalid:web.git");
    const cwd = join(box.project, "app");
    const { stdout, stderr } = await box.air("prepare", "claude", { cwd });
    const { skillPaths, startCommand, subagentContext } = JSON.parse(stdout);
    expect(stderr).toContain("Auto-detected root: Web app\n");
    expect(skillPaths).toEqual([join(cwd, ".claude/skills/plan"), join(cwd, ".claude/skills/ship")]);
    expect(subagentContext).toContain("### docs\n\n- Purpose: The manual\n- Skills: @local/plan\n- Folder: docs\n");
    expect(startCommand).toEqual({
      command: "claude",
      args: ["--append-system-prompt", subagentContext],
      env: {},
      cwd,
    });
    expect(JSON.parse((await box.air("prepare", "codex")).stdout).startCommand).toMatchObject({ args: [] });
  });

  test("fails with the phrases that AIR's callers match", async () => {
    const box = clone();
    const withServer = ["prepare", "claude", "--mcp-server", "db"];
    expect(await box.air("prepare", "claude", "--root", "gone")).toMatchObject(
      failure(/^Error: Root "gone" not found/),
    );
    expect(await box.air("prepare", "vim")).toMatchObject(failure(/^Error: No adapter found for "vim"/));
    expect(await box.air(...withServer)).toMatchObject(
      failure(/^Error: Unresolved variables in .*project: \$\{DB_KEY\}, \$\{DB_URL\}\. /m),
    );
    writeTree(box.root, { "secrets.json": json({ DB_KEY: "k" }) });
    expect(await box.air(...withServer, "--secrets-file", "../secrets.json")).toMatchObject(
      failure(/^Error: Unresolved variable in .*project: \$\{DB_URL\}\. /m),
    );
    expect(await box.air(...withServer, "--skip-validation")).toMatchObject({ status: 0 });
  });
});

describe("remote sources", () => {
  test("air keeps its commit until air update, and writes no lock in the working directory", async () => {
    const box = remoteBox("personal");
    const skills = async () => Object.keys(JSON.parse((await box.kitbag("air", "resolve")).stdout).skills);
    const update = async () => (await box.kitbag("air", "update", "--no-auto-heal")).stdout;
    expect(await skills()).toEqual(["@acme/lib/ship"]);
    const next = box.lib.commit(catalogOf(["new"], { "more/mcp.json": "{}" }));
    expect(await skills()).toEqual(["@acme/lib/ship"]);

    // The manifest now names a path that the pinned commit lacks.
    box.list([`${LIB}/more`, LIB]);
    expect(await update()).toBe(`  ✓ acme/lib@HEAD — updated ${box.lib.first.slice(0, 7)} → ${next.slice(0, 7)}\n`);
    expect(await update()).toBe("  · acme/lib@HEAD — already up-to-date\n");
    expect(await skills()).toEqual(["@acme/lib/new"]);
    expect(readTree(box.project)).toEqual({});

    rmSync(box.lib.path, { recursive: true });
    expect(await box.kitbag("air", "update")).toMatchObject(failure(/^Error: Failed to clone/));
    expect(await box.kitbag("air", "prepare", "claude", "--skill", "new")).toMatchObject({ status: 0 });
    expect(existsSync(join(box.project, "kitbag.lock"))).toBe(false);
  });

  test("an untrusted clone's own catalog gets nothing fetched, by any of the commands", async () => {
    const box = remoteBox("repository");
    for (const command of [["resolve"], ["update"], ["prepare", "claude"]]) {
      expect(await box.kitbag("air", ...command)).toMatchObject(failure(/^Error: .*held back/m));
    }
    expect(existsSync(box.store)).toBe(false);
  });

  test("runs at once lose no pin", async () => {
    const box = remoteBox("personal");
    const names = ["a", "b", "c", "d", "e", "f"];
    for (const name of names) {
      box.repository(`github/acme/${name}.git`, catalogOf([name]));
      writeTree(box.root, { [`${name}.json`]: manifest({ catalogs: [`github://acme/${name}`, LIB] }) });
    }
    const runs = await Promise.all(names.map((name) => box.kitbag("air", "resolve", "--config", `../${name}.json`)));
    expect(runs.map(({ status }) => status)).toEqual(names.map(() => 0));
    const lock = JSON.parse(readFileSync(join(box.home, ".local/state/kitbag/catalogs.lock"), "utf8"));
    expect(Object.keys(lock.catalogs)).toEqual([...names, "lib"].map((name) => `github://acme/${name}`));
  });

  test("a fresh clone on another machine reproduces the locked commit with --config and no trust", async () => {
    const box = remoteBox("named");
    const prepare = (...more) =>
      box.json("prepare", "claude", "--config", box.options.config, "--skill", "ship", ...more);
    expect(await prepare()).toMatchObject({ status: 0 });
    const delivered = readTree(box.project);
    box.lib.commit({ "skills/ship/SKILL.md": skill("ship", { body: "Later." }) });
    for (const path of ["home/.local", "project/.claude", "project/.kitbag"]) {
      rmSync(join(box.root, path), { recursive: true, force: true });
    }
    expect(await prepare("--frozen", "--git-protocol", "https")).toMatchObject({ status: 0 });
    expect(readTree(box.project)).toEqual(delivered);
  });
});

test("kitbag resolve prints the maps and diagnostics as JSON, with or without --json", async () => {
  const box = sandbox({ home: { ".air/air.json": "{}" }, project: TEAM });
  const plain = await box.kitbag("resolve", "--no-scope");
  const result = JSON.parse(plain.stdout);
  expect(Object.keys(result)).toEqual(["skills", "references", "mcp", "plugins", "roots", "hooks", "diagnostics"]);
  expect([Object.keys(result.skills), result.diagnostics]).toEqual([["ship", "plan"], []]);
  expect(await box.kitbag("resolve", "--no-scope", "--json")).toEqual(plain);

  rmSync(join(box.project, "skills/plan"), { recursive: true });
  const faults = (severity) => [{ code: "BODY_MISSING", severity }];
  expect(await box.json("resolve")).toMatchObject({ status: 1, diagnostics: faults("error") });
  expect(await box.json("resolve", "--lenient")).toMatchObject({ status: 0, diagnostics: faults("warning") });
  const missing = await box.kitbag("resolve", "--config", "gone.json");
  expect([missing.status, codes(JSON.parse(missing.stdout).diagnostics)]).toEqual([1, ["CATALOG_MISSING"]]);
});

test.each([
  ["claude", ".mcp.json", (text) => text.replace('"command"', '"cwd": "x", "command"')],
  ["codex", ".codex/config.toml", (text) => text.replaceAll(" # added by kitbag", "")],
])(
  "air prepare %s removes a server although its caller rewrote the file, and names the backup",
  async (host, file, rewrite) => {
    const box = clone();
    await box.air("prepare", host, "--without-defaults", "--skip-validation", "--mcp-server", "db");
    const rewritten = rewrite(readTree(box.project)[file]);
    writeTree(box.project, { [file]: rewritten });
    const { status, stderr } = await box.air("prepare", host, "--without-defaults");
    expect([status, readTree(box.project)[file] ?? ""]).toEqual([0, expect.not.stringContaining("db")]);
    expect(readTree(/saved in (.*)/.exec(stderr)[1])).toEqual({ [file]: rewritten });
  },
);
