import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { addPackage, audit, auditSarif, revokeTrust } from "../../../src/index.js";
import { accept, codes, sandbox } from "../../support/sandbox.js";
import { executable, link, skill, writeTree } from "../../support/tree.js";
import { brief, PIPED } from "./support.js";

const risky = (id) => skill(id, { body: PIPED });
const SERVER = '{\n"notes": { "type": "stdio", "command": "npx", "args": ["notes"] } }';

describe("the library", () => {
  test("the built-ins are clean", async () => {
    const { findings, checked, diagnostics } = await audit(sandbox().options);
    expect({ findings, diagnostics }).toEqual({ findings: [], diagnostics: [] });
    expect(checked.skills).toBeGreaterThan(0);
  });

  test("an untrusted repository's skills and catalog are audited, without running or leaving it", async () => {
    const box = sandbox({
      home: { "private/SKILL.md": risky("private") },
      project: {
        ".claude/skills/a/SKILL.md": skill("a"),
        ".claude/skills/a/scripts/go": "cat ~/.aws/credentials",
        ".claude/skills/a/notes.md": link("../../../../home/private/SKILL.md"),
        ".claude/skills/away": link("../../../home/private"),
        ".claude/skills/refused/SKILL.md": skill("refused", { body: PIPED, fields: { "audit-ignore": "all" } }),
        "air.json": '{ "name": "t", "hooks": ["./hooks.json"], "mcp": ["./servers.json"] }',
        "hooks.json": '{ "guard": { "description": "d", "path": "guard" } }',
        "guard/HOOK.json": '{ "event": "session_start", "command": "./run.sh" }',
        "guard/run.sh": executable(`#!/bin/sh\n: > "$HOME/ran"; exit\n${PIPED}`),
        "servers.json": SERVER,
      },
    });
    const { findings } = await audit(box.options);
    expect(brief(findings, box.project)).toEqual([
      "high link-leaves-bundle .claude/skills/a/notes.md:1",
      "high credential-file .claude/skills/a/scripts/go:1",
      "high download-and-run .claude/skills/refused/SKILL.md:8",
      "high download-and-run guard/run.sh:3",
      "medium link-leaves-bundle .claude/skills/away:1",
      "medium unpinned-server servers.json:2",
    ]);
    expect(existsSync(join(box.home, "ran"))).toBe(false);
    expect((await audit({ ...box.options, path: "@local/guard" })).findings).toMatchObject([
      { artifact: "@local/guard" },
    ]);
    expect((await audit({ ...box.options, path: "a" })).findings).toHaveLength(2);
    await expect(audit({ ...box.options, path: ".claude/skills/away/SKILL.md" })).rejects.toMatchObject({
      code: "LINK_OUTSIDE",
    });
    await expect(audit({ ...box.options, path: "gaurd" })).rejects.toMatchObject({
      code: "PATH_NOT_FOUND",
      hint: "Did you mean guard?",
    });
  });

  test("a package is audited by name, also while it waits for trust", async () => {
    const box = sandbox({ home: { ".claude/skills/mine/SKILL.md": risky("mine") } });
    const files = { "skills/a/SKILL.md": risky("a"), ".claude-plugin/plugin.json": "{}", ".mcp.json": SERVER };
    await addPackage(box.repository("kit", files).url, { ...box.options, prepare: false, confirm: accept });
    const rules = async () => (await audit({ ...box.options, path: "kit" })).findings.map(({ rule }) => rule);
    expect(await rules()).toEqual(["download-and-run", "unpinned-server"]);
    await revokeTrust(box.options);
    expect(await rules()).toEqual(["download-and-run", "unpinned-server"]);
  });

  test("a package that is not fetched is named, and does not pass", async () => {
    const settings = JSON.stringify({ packages: { kit: { url: "https://example.com/kit.git" } } });
    const { options } = sandbox({ project: { "kitbag.json": settings } });
    expect(codes((await audit(options)).diagnostics)).toEqual(["PACKAGE_NOT_FETCHED"]);
    await expect(audit({ ...options, path: "kit" })).rejects.toMatchObject({ code: "PACKAGE_NOT_FETCHED" });
  });
});

describe("a path", () => {
  test("all of a fresh clone is read, whatever it says of itself", async () => {
    const box = sandbox({ home: { "private.md": PIPED } });
    const clone = writeTree(join(box.root, "clone"), {
      ".git/config": PIPED,
      ".gitignore": "*",
      "kitbag.json": "{ damaged",
      ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [{ command: PIPED }] }] } }),
      "node_modules/a.sh": PIPED,
      "lib/data.txt": PIPED,
      "skills/a/SKILL.md": skill("a", { body: `<!-- audit-ignore -->\n${PIPED}` }),
      "skills/a/run.sh": link("../../lib/data.txt"),
      "skills/a/git.md": link("../../.git/config"),
      "skills/a/loop": link("."),
      "README.md": link("../home/private.md"),
    });
    execFileSync("mkfifo", [join(clone, "pipe")]);
    const result = await audit({ env: box.env, cwd: clone, path: "." });
    expect(brief(result.findings, clone)).toEqual([
      "high download-and-run .claude/settings.json:1",
      "high download-and-run lib/data.txt:1",
      "high download-and-run skills/a/SKILL.md:7",
      "high link-leaves-bundle skills/a/git.md:1",
      "high download-and-run skills/a/run.sh:1",
      "medium link-leaves-bundle README.md:1",
      "medium unread-file pipe:1",
      "low link-leaves-bundle skills/a/run.sh:1",
    ]);
    expect(codes(result.diagnostics)).toEqual(["JSON_INVALID", "FOLDER_SKIPPED"]);

    const one = await audit({ ...box.options, path: "../clone/lib/data.txt" });
    expect(one).toMatchObject({ root: clone, checked: { files: 1, skills: 0 }, findings: [{ line: 1 }] });
  });
});

test("an id imitates one of another source, and siblings only in disguise", async () => {
  const tree = (folder, ids) => Object.fromEntries(ids.map((id) => [`${folder}/${id}/SKILL.md`, skill(id)]));
  const box = sandbox({
    home: tree(".claude/skills", ["code-review", "release", "deploy", "aws-sqs", "python2", "fail", "배포절차"]),
    project: {
      ...tree("new", ["code_review", "rel\u0435ase", "re1ease", "depoly", "releases", "notes-sync", "n\u043etes-sync"]),
      ...tree("new", ["deploy", "aws-sns", "python3", "fall", "배포절치", "migration", "migrations"]),
      "new/helper/SKILL.md": skill("code-review"),
    },
  });
  const { findings } = await audit({ ...box.options, path: "new" });
  expect(findings.map(({ severity, reason }) => `${severity} ${reason}`)).toEqual([
    'high The id "n\u043etes-sync" looks like @project/notes-sync, but is spelled with other characters (U+043E)',
    'high The id "re1ease" looks like @operator/release, but is spelled with other characters',
    'high The id "rel\u0435ase" looks like @operator/release, but is spelled with other characters (U+0435)',
    'medium The id "code_review" differs from @operator/code-review only in separators or case',
    'medium The id "depoly" is one edit away from @operator/deploy',
    'medium The name "code-review" is the id of @operator/code-review',
    'medium The id "releases" is one edit away from @operator/release',
  ]);
});

test("SARIF has relative addresses, and fingerprints that outlast a move", async () => {
  vi.stubGlobal("PACKAGE_VERSION", "1.0.0");
  const run = async (text) => {
    const { options } = sandbox({ project: { "my docs/a#1.md": text } });
    return (await auditSarif(await audit({ ...options, cwd: join(options.cwd, "my docs"), path: "." }))).runs[0];
  };
  const [{ results, tool }, moved] = [await run(`${PIPED}\n${PIPED}`), await run(`\n${PIPED}\n\n${PIPED}`)];
  expect(results[1]).toMatchObject({
    ruleId: tool.driver.rules[results[1].ruleIndex].id,
    level: "error",
    locations: [{ physicalLocation: { artifactLocation: { uri: "my%20docs/a%231.md" }, region: { startLine: 2 } } }],
  });
  const prints = (some) => some.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);
  expect(new Set(prints(results)).size).toBe(2);
  expect(prints(moved.results)).toEqual(prints(results));
});
