import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { skill } from "../support/tree.js";
import { CATALOG, healthy, json, patient, script, withCatalog } from "../unit/doctor/support.js";

describe("the output", () => {
  test("a healthy project gets a few calm lines", async () => {
    const box = await withCatalog();
    const { status, stdout, stderr } = await box.kitbag("doctor", "--strict");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout.split("\n")).toEqual([
      expect.stringMatching(/^HOST +VERSION +DELIVERY +LISTS +PATH$/),
      expect.stringMatching(/^Claude Code +[\d.]+ +project +3 skills, \d+ B, \d% of limit +\/.*claude$/),
      "On each turn, the index adds up to the rest of 8 KiB.",
      "",
      "All 11 checks passed.",
      expect.stringMatching(/^Optional, for videos: Node [\d.]+.*; no FFmpeg \(install it\); no narration \(.+\)\.$/),
      "For proof of what reaches the model, run `kitbag probe claude` in a project.",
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
    const result = await box.kitbag("doctor", "--timeout", "100", "--json");
    expect(result.signal).toBe("SIGINT");
    expect(JSON.parse(result.stdout)).toMatchObject({ diagnostics: [{ code: "INTERRUPTED" }] });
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

  test("a script that is not executable, under a name that a shell would misread", async () => {
    const box = await healthy();
    const name = "it's  a hook.sh";
    const hooks = { Stop: [{ hooks: [{ type: "command", command: `"$CLAUDE_PROJECT_DIR/${name}"` }] }] };
    box.write({ [name]: script("exit 0"), ".claude/settings.local.json": json({ hooks }) });
    chmodSync(box.at(name), 0o644);
    const command = `chmod +x '${box.project}/it'\\''s  a hook.sh'`;
    expect((await box.kitbag("doctor")).stdout).toContain(command);
    expect((await box.only("BODY_NOT_EXECUTABLE")).command).toBe(command);
    await box.shell(command);
    expect(await box.found()).toEqual([]);
  });
});
