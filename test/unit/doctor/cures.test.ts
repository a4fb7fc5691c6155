// Each command that doctor gives ends its finding.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addPackage } from "../../../src/install/add.js";
import { accept } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";
import { paste } from "./paste.js";
import { healthy, manySkills, patient, script, withCatalog } from "./support.js";

/** Runs the command of the one finding, after which there must be none. */
async function cure(box, code, command) {
  const finding = await box.only(code);
  expect(finding.command).toBe(command);
  expect(finding.hint).toContain(command);
  await paste(box, finding.command);
  expect(await box.found()).toEqual([]);
}

test("untrusted, then never prepared", async () => {
  const box = patient();
  const [first] = (await box.examine()).diagnostics;
  expect(first).toMatchObject({ code: "REPOSITORY_UNTRUSTED", severity: "error", command: "kitbag trust" });
  await paste(box, `${first.command} --yes`);
  await cure(box, "NOT_PREPARED", "kitbag prepare");
});

test("a host that is installed and not chosen", async () => {
  const box = await healthy();
  box.install({ opencode: script("echo 99.0.0") });
  const { severity, command } = await box.only("HOST_NOT_CONFIGURED");
  expect({ severity, command }).toEqual({ severity: "info", command: "kitbag init --host opencode" });
  await paste(box, command);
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
  await paste(box, command);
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

test("the user's own skills, over the host's limit and the budget", async () => {
  const box = await healthy({ home: manySkills(".claude/skills", 30, "Long. ".repeat(160)) });
  const { diagnostics } = await box.examine();
  expect(diagnostics).toMatchObject([
    { code: "LISTING_OVER_LIMIT", severity: "error", command: "kitbag stow" },
    { code: "LISTING_OVER_BUDGET", severity: "warning", command: "kitbag stow" },
  ]);
  await paste(box, "kitbag stow --yes");
  expect(await box.found()).toEqual([]);
  expect(readFileSync(join(box.home, ".config/kitbag/skills/skill-0/SKILL.md"), "utf8")).toContain("Long.");
});
