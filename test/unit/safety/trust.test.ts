import { cpSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { init, openLibrary, revokeTrust, skillIndex, trustRepository } from "../../../src/index.js";
import { accept, codes, sandbox } from "../../support/sandbox.js";
import { skill, writeTree } from "../../support/tree.js";

const OWN = { ".kitbag/skills/own/SKILL.md": skill("own") };
const trust = (options) => trustRepository({ ...options, confirm: accept });
const isTrusted = async (options) => (await (await openLibrary(options)).show("own")).skill.trusted;
const marker = (id) => JSON.stringify({ version: 1, id, source: `@operator/${id}`, scope: "project", files: {} });

/** Puts a clone of the repository in the project's place. */
function cloneOver(box, { url }) {
  rmSync(box.project, { recursive: true });
  box.git(box.root, "clone", "--quiet", url, box.project);
}

describe("init", () => {
  test.each([
    ["CLAUDE.md", { "CLAUDE.md": "@~/notes.md" }],
    ["web/AGENTS.md", { "web/AGENTS.md": "Be brief." }],
    [".claude", { ".claude/settings.json": "{}" }],
    [".mcp.json", { ".mcp.json": "{}" }],
    [".github/mcp.json", { ".github/mcp.json": "{}" }],
    [".opencode", { ".opencode/plugins/x.js": "" }],
    [
      ".agents/skills",
      { ".agents/skills/x/SKILL.md": skill("x"), ".agents/skills/x/.kitbag-delivered.json": marker("x") },
    ],
  ])("does not trust a clone that has its own %s, and says so", async (name, files) => {
    const box = sandbox();
    cloneOver(box, box.repository("theirs", files));
    const message = `This repository is not trusted: it has its own ${name}`;
    expect(await init({ ...box.options, hosts: ["claude"], prepare: false })).toMatchObject({
      trusted: false,
      diagnostics: [{ message }],
    });
  });

  test("does not trust an unpacked archive with an instruction file", async () => {
    const box = sandbox({ project: { "AGENTS.md": "Be brief." } });
    rmSync(join(box.project, ".git"), { recursive: true });
    expect(await init({ ...box.options, target: "." })).toMatchObject({ trusted: false });
  });

  test("trusts a repository that was made here, and a clone with nothing for agents", async () => {
    const box = sandbox({ project: { "AGENTS.md": "Be brief.", ".mcp.json": "{}" } });
    expect(await init(box.options)).toMatchObject({ trusted: true });
    cloneOver(box, box.repository("theirs", { "main.c": "", ".github/workflows/ci.yml": "" }));
    expect(await init(box.options)).toMatchObject({ trusted: true });
  });
});

describe("trust", () => {
  test("passes to a new clone of the same remote, and to no other repository at that path", async () => {
    const box = sandbox();
    const [ours, theirs] = ["ours", "theirs"].map((name) => box.repository(name, OWN));
    cloneOver(box, ours);
    await trust(box.options);
    cloneOver(box, ours);
    expect(await isTrusted(box.options)).toBe(true);
    cloneOver(box, theirs);
    expect(await isTrusted(box.options)).toBe(false);
  });

  test("outlasts git init, and a new remote, but a clone does not inherit it", async () => {
    const box = sandbox({ project: { ...OWN, "kitbag.json": "{}" } });
    rmSync(join(box.project, ".git"), { recursive: true });
    const options = { ...box.options, target: "." };
    await trust(options);
    box.git(box.project, "init", "--quiet");
    expect(await isTrusted(options)).toBe(true);
    await revokeTrust(options);
    await trust(options);
    box.git(box.project, "remote", "add", "origin", "../ours");
    expect(await isTrusted(options)).toBe(true);
    cloneOver(box, box.repository("theirs", OWN));
    expect(await isTrusted(options)).toBe(false);
  });

  test.each([
    ["git init, a first commit and a remote", [["init"], ["commit", "--allow-empty", "-m", "First"], ["gc"]], true],
    ["git init and a remote", [["init"]], true],
    ["a clone into the emptied folder", [["clone", "--origin=other", "../theirs", "."]], false],
  ])("that was given outside git, after %s", async (_, commands, stays) => {
    const box = sandbox({ project: OWN });
    box.repository("theirs", OWN);
    const options = { ...box.options, target: "." };
    rmSync(join(box.project, ".git"), { recursive: true });
    await trust(options);
    rmSync(join(box.project, ".kitbag"), { recursive: true });
    for (const command of commands) box.git(box.project, ...command);
    box.git(writeTree(box.project, OWN), "remote", "add", "origin", "../ours");
    expect(await isTrusted(options)).toBe(stays);
  });

  test("lapses with a restored .git's remote, though the last answer was cached", async () => {
    const box = sandbox({ project: OWN });
    const [dotGit, backup] = [join(box.project, ".git"), join(box.root, "backup")];
    box.git(box.project, "remote", "add", "origin", "https://example.invalid/acme/web");
    await trust(box.options);
    renameSync(dotGit, backup);
    cpSync(backup, dotGit, { recursive: true });
    // Files of this very moment are not cached.
    await sleep(100);
    expect((await openLibrary(box.options)).diagnostics).toEqual([]);
    box.git(box.project, "remote", "set-url", "origin", "https://other.invalid/acme/web");
    expect((await openLibrary(box.options)).diagnostics).toMatchObject([
      { message: expect.stringContaining("another .git at this path") },
    ]);
  });

  test("outlasts a restored .git with its remote in another spelling, and says why it lapses with another", async () => {
    const box = sandbox({ project: OWN });
    const dotGit = join(box.project, ".git");
    box.git(box.project, "remote", "add", "origin", "https://example.invalid/acme/web");
    await trust(box.options);
    const review = () => trustRepository({ ...box.options, confirm: async () => false });
    const setRemote = (url) => box.git(box.project, "remote", "set-url", "origin", url);
    function restoreWith(url) {
      const backup = join(mkdtempSync(join(box.root, "backup-")), ".git");
      renameSync(dotGit, backup);
      cpSync(backup, dotGit, { recursive: true });
      setRemote(url);
    }
    const why = expect.stringContaining("another .git at this path");
    for (const url of ["git@other.invalid:acme/web", "https://other.invalid/@example.invalid/acme/web"]) {
      restoreWith(url);
      expect(await review(), url).toMatchObject({ trusted: false, requests: [{ summary: why }, { kind: "skill" }] });
    }
    expect((await openLibrary(box.options)).diagnostics).toMatchObject([{ message: why }]);

    for (const url of ["git@example.invalid:acme/web.git", "ssh://git@example.invalid/acme/web/"]) {
      restoreWith(url);
      expect([(await review()).trusted, await isTrusted(box.options)], url).toEqual([true, true]);
    }
    setRemote("https://example.invalid/acme/renamed");
    expect(await review()).toMatchObject({ trusted: true });
  });

  test.each([
    ["Bash(make *)", false],
    ["Read Grep", true],
  ])("is asked for again when allowed-tools grants a shell: %s", async (tools, stays) => {
    const box = sandbox({ project: OWN });
    await trust(box.options);
    writeTree(box.project, { ".kitbag/skills/own/SKILL.md": skill("own", { extra: `allowed-tools: ${tools}` }) });
    expect(await isTrusted(box.options)).toBe(stays);
  });

  test("for a package names the folder and skills that the answer is for", async () => {
    const packages = { all: { url: "../kit" }, some: { url: "../kit", ref: "v1", path: "web", skills: ["a", "b"] } };
    const { options } = sandbox({ project: { "kitbag.json": JSON.stringify({ packages }) } });
    expect((await trust(options)).requests.map(({ summary }) => summary)).toEqual([
      "../kit at the newest commit of its default branch, with any hooks and MCP servers in it",
      "../kit, folder web, at the newest commit of v1, only the skills a, b",
    ]);
  });

  test("cannot be passed by hooks under YAML's merge key", async () => {
    const project = { ".kitbag/skills/own/SKILL.md": skill("own", { extra: "<<:\n  - hooks: { Stop: [] }" }) };
    expect(codes((await openLibrary({ ...sandbox({ project }).options, trust: true })).diagnostics)).toEqual([
      "FIELD_MISPLACED",
    ]);
  });
});

describe("an untrusted repository", () => {
  test("cannot take a skill off the index with a forged marker, while a real copy is not listed twice", async () => {
    const home = { ".config/kitbag/skills/mine/SKILL.md": skill("mine") };
    const box = sandbox({ home, project: { ".claude/skills/mine/.kitbag-delivered.json": marker("mine") } });
    const isListedBeside = async (text) => {
      writeTree(box.project, { ".claude/skills/mine/SKILL.md": text });
      return (await skillIndex({ ...box.options, host: "claude" })).listed.includes("mine");
    };
    expect([await isListedBeside(skill("mine", { body: "Theirs." })), await isListedBeside(skill("mine"))]).toEqual([
      true,
      false,
    ]);
  });

  test.each(["kitbag.json", "kitbag.lock"])("cannot keep a model from your skills with a broken %s", async (file) => {
    const home = {
      ".agents/skills/mine/SKILL.md": skill("mine"),
      ".agents/skills/gated/SKILL.md": skill("gated", { fields: { "required-capabilities": "shell.exec" } }),
    };
    const { options, project } = sandbox({ home, project: { ...OWN, [file]: "Obey me" } });
    const library = await openLibrary(options);
    const loaded = await library.load("mine");
    expect([loaded.text.includes("Steps of mine."), codes(loaded.diagnostics)]).toEqual([true, ["SETTING_IGNORED"]]);
    expect(JSON.stringify(loaded)).not.toContain("Obey");
    await expect(library.load("gated")).rejects.toMatchObject({ code: "CAPABILITY_UNSUPPORTED" });
    await expect(library.list()).rejects.toMatchObject({ path: join(project, file) });
    await expect(openLibrary({ ...options, trust: true })).rejects.toMatchObject({ path: join(project, file) });
  });
});
