import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addPackage } from "../../src/install/add.js";
import { accept } from "../support/sandbox.js";
import { skill } from "../support/tree.js";
import { CATALOG, healthy, json, manySkills, patient, script, withCatalog } from "../unit/doctor/support.js";

/** Runs the command of the one finding, after which there must be none. `answer` stands for a person's yes. */
async function cure(box, code, command, answer = "") {
  const finding = await box.only(code);
  expect(finding.command).toBe(command);
  expect(finding.hint).toContain(command);
  await box.shell(finding.command + answer);
  expect(await box.found()).toEqual([]);
}

describe("the output", () => {
  test("a healthy project gets a few calm lines", async () => {
    const box = await withCatalog();
    const { status, stdout, stderr } = await box.kitbag("doctor", "--strict");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout.split("\n")).toEqual([
      expect.stringMatching(/^HOST +VERSION +DELIVERY +LISTS +PATH$/),
      expect.stringMatching(/^Claude Code +[\d.]+ +project +3 skills, \d+ B, \d% of limit +\/.*claude$/),
      "",
      "All 11 checks passed.",
      "For proof of what reaches the model, run `kitbag probe claude`.",
      "",
    ]);
  });

  test("a warning fails only --strict, an error always, and an unknown host is wrong usage", async () => {
    const box = await healthy();
    box.write({ ".kitbag/skills/lint/SKILL.md": skill("lint", { body: "Newer." }) });
    expect(await box.json("doctor")).toMatchObject({
      status: 0,
      ok: true,
      hosts: [{ host: "claude", scopes: ["project"], listing: { skills: 2, budgetBytes: 8192 } }],
      checks: expect.arrayContaining([{ id: "drift", title: "Delivered files", status: "warning", findings: 1 }]),
      diagnostics: [{ check: "drift", code: "DELIVERY_STALE", command: "kitbag prepare" }],
    });
    expect((await box.kitbag("doctor", "--strict")).status).toBe(1);
    expect(await box.json("doctor", "claud")).toMatchObject({ status: 2, diagnostics: [{ code: "HOST_UNKNOWN" }] });
  });

  test("after kitbag air, kitbag's own parts are not missing", async () => {
    const box = patient({ files: CATALOG });
    box.write({ "kitbag.json": null, ".kitbag": null });
    await box.trust();
    await box.shell("kitbag air prepare claude --root web");
    expect(await box.examine()).toMatchObject({ hosts: [{ scopes: ["project"] }], diagnostics: [] });
  });

  test("an interruption ends a host that hangs", async () => {
    const box = patient();
    const note = join(box.root, "pid");
    // The script's parent is kitbag, which it interrupts as a Ctrl-C would.
    box.install({ claude: script(`echo $$ > "${note}"; kill -INT $PPID; exec sleep 600`) });
    const result = await box.json("doctor", "--timeout", "100");
    expect(result).toMatchObject({ status: 1, diagnostics: [{ code: "INTERRUPTED" }] });
    const status = `/proc/${readFileSync(note, "utf8").trim()}/status`;
    expect(existsSync(status) ? readFileSync(status, "utf8") : "").not.toMatch(/State:\s+S/);
  });

  test("many findings of one kind stay short, and a name cannot forge a line", async () => {
    const box = await healthy();
    const broken = Array.from({ length: 300 }, (_, index) => [`.kitbag/skills/s${index}/SKILL.md`, "---\nname: x\n"]);
    const hooks = { Stop: [{ hooks: [{ type: "command", command: "gone" }] }] };
    box.write({
      ...Object.fromEntries(broken),
      ".claude/settings.local.json": json({ hooks: { "A\nAll 11 checks passed.\u001b[2J": hooks.Stop } }),
    });
    const { status, stdout } = await box.kitbag("doctor");
    expect(status).toBe(1);
    expect(stdout).toContain("…and 295 more findings of that kind");
    expect(stdout.split("\n").length).toBeLessThan(25);
    expect(stdout).toContain("Claude Code's A All 11 checks passed.\\u001b[2J hook");
  });
});

describe("each command that doctor gives ends its finding", () => {
  test("untrusted, then never prepared", async () => {
    const box = patient();
    const [first] = (await box.examine()).diagnostics;
    expect(first).toMatchObject({ code: "REPOSITORY_UNTRUSTED", severity: "error", command: "kitbag trust" });
    await box.shell(`${first.command} --yes`);
    await cure(box, "NOT_PREPARED", "kitbag prepare");
  });

  test("a host that is installed and not chosen", async () => {
    const box = await healthy();
    box.install({ opencode: script("echo 99.0.0") });
    const { severity, command } = await box.only("HOST_NOT_CONFIGURED");
    expect({ severity, command }).toEqual({ severity: "info", command: "kitbag init --host opencode" });
    await box.shell(command);
    expect(await box.found()).not.toContain("HOST_NOT_CONFIGURED");
  });

  test("files that are stale, gone or edited", async () => {
    const box = await withCatalog();
    box.write({
      ".claude/hooks/guard/guard.mjs": null,
      ".claude/hooks/kitbag-run.mjs": null,
      ".claude/skills/lint": null,
      ".mcp.json": null,
      "catalog/ship/SKILL.md": skill("ship", { body: "Newer." }),
    });
    const command = "kitbag prepare";
    expect((await box.examine()).diagnostics).toMatchObject([
      { code: "BODY_MISSING", path: box.at(".claude/hooks/guard/guard.mjs"), command },
      { code: "BODY_MISSING", path: box.at(".claude/hooks/kitbag-run.mjs"), command },
      { code: "DELIVERY_MISSING", path: box.at(".claude/skills/lint"), command },
      { code: "DELIVERY_STALE", path: box.at(".claude/skills/ship"), command },
      { code: "DELIVERY_MISSING", path: box.at(".mcp.json"), command },
    ]);
    await box.shell(command);
    box.write({ ".claude/skills/ship/SKILL.md": "Mine.\n" });
    await cure(box, "FILE_EDITED", "kitbag prepare --force");
  });

  test("the global delivery, seen from the home folder", async () => {
    const box = patient({ home: { ".config/kitbag/skills/mine/SKILL.md": skill("mine") } });
    await box.prepare({ global: true, hosts: ["claude"] });
    box.options.cwd = box.home;
    box.writeHome({ ".claude/skills/mine/SKILL.md": null });
    await cure(box, "DELIVERY_MISSING", "kitbag prepare --global");
  });

  test("a project prepared with flags keeps them", async () => {
    const box = await withCatalog({ settings: {}, flags: { root: "web", select: { skills: ["tune"] } } });
    box.write({ ".claude/skills/tune": null });
    await cure(box, "DELIVERY_MISSING", "kitbag prepare --root web --skill tune");
    expect(existsSync(box.at(".claude/hooks/guard/guard.mjs"))).toBe(true);
  });

  test("a project prepared with --all keeps every skill", async () => {
    const box = await healthy({ files: manySkills(".kitbag/skills", 28), flags: { all: true } });
    box.write({ ".claude/skills/lint/SKILL.md": null });
    await cure(box, "DELIVERY_MISSING", "kitbag prepare --all");
  });

  test("a package that is not fetched, which doctor does not fetch", async () => {
    const box = await healthy();
    const { url } = box.repository("tools", { "fmt/SKILL.md": skill("fmt") });
    await addPackage(url, { ...box.options, confirm: accept });
    box.writeHome({ ".cache": null, ".local/share": null });
    await box.only("PACKAGE_NOT_FETCHED");
    await cure(box, "PACKAGE_NOT_FETCHED", "kitbag prepare");
  });

  test("a script that is not executable, under a name that a shell would misread", async () => {
    const box = await healthy();
    const name = "it's  a hook.sh";
    const hooks = { Stop: [{ hooks: [{ type: "command", command: `"$CLAUDE_PROJECT_DIR/${name}"` }] }] };
    box.write({ [name]: script("exit 0"), ".claude/settings.local.json": json({ hooks }) });
    chmodSync(box.at(name), 0o644);
    const command = `chmod +x '${box.project}/it'\\''s  a hook.sh'`;
    expect((await box.kitbag("doctor")).stdout).toContain(command);
    await cure(box, "BODY_NOT_EXECUTABLE", command);
  });

  test("the user's own skills, over the host's limit and the budget", async () => {
    const box = await healthy({ home: manySkills(".claude/skills", 30, "Long. ".repeat(160)) });
    const { diagnostics } = await box.examine();
    expect(diagnostics).toMatchObject([
      { code: "LISTING_OVER_LIMIT", severity: "error", command: "kitbag stow" },
      { code: "LISTING_OVER_BUDGET", severity: "warning", command: "kitbag stow" },
    ]);
    await box.shell("kitbag stow --yes");
    expect(await box.found()).toEqual([]);
    expect(readFileSync(join(box.home, ".config/kitbag/skills/skill-0/SKILL.md"), "utf8")).toContain("Long.");
  });
});
