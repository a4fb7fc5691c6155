import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  disableSkills,
  doctor,
  ejectSkill,
  enableSkills,
  prepare,
  skillIndex,
  stow,
  trustRepository,
} from "../../../src/index.js";
import { hookedSandbox } from "../../support/own-hook.js";
import { accept, codes, plainSettings } from "../../support/sandbox.js";
import { readTree, skill, tempTree, writeTree } from "../../support/tree.js";
import { BUILT_INS, mine, SETTINGS, standIns, theirs } from "./support.js";

test("a disabled skill is offered nowhere, refuses to load, and can still be read", async () => {
  const box = standIns();
  expect(await disableSkills(["review"], box.options)).toMatchObject({ changed: ["@builtin/review"], diagnostics: [] });
  const library = await box.open();
  expect(await box.winners()).toEqual(["@builtin/fafo", "@builtin/testing"]);
  expect(await library.listDisabled()).toMatchObject([{ qualifiedId: "@builtin/review", disabled: true }]);
  expect(await library.match("review")).toEqual([]);
  expect((await skillIndex(box.options)).listed).toEqual(["fafo", "testing"]);
  for (const id of ["review", "@builtin/review"]) {
    const hint = expect.stringContaining("`kitbag enable @builtin/review`");
    await expect(library.load(id)).rejects.toMatchObject({ code: "SKILL_DISABLED", hint });
    expect((await library.read(id, "references/checklist.md")).content).toBe("Look twice.\n");
  }
  await enableSkills(["review"], box.options);
  expect(await (await box.open()).match("review")).toMatchObject([{ id: "review" }]);
});

test.each([{}, theirs("testing")])("a dependent loads without it and says so, beside %o", async (project) => {
  const box = standIns({ project });
  await disableSkills(["testing"], box.options);
  expect(await box.load("review")).toMatchObject({
    stack: [{ id: "review" }],
    diagnostics: [{ code: "DEPENDENCY_DISABLED" }],
  });
});

test("both keep comments, and change nothing the second time", async () => {
  const text =
    '// Mine.\n{\n  "skills": {\n    "disabled": [\n      // Too chatty.\n      "@builtin/fafo"\n    ]\n  }\n}\n';
  const box = standIns({ home: { [SETTINGS]: text } });
  await disableSkills(["review"], box.options);
  const once = box.settings();
  expect(await disableSkills(["review", "review"], box.options)).toMatchObject({
    changed: [],
    unchanged: ["@builtin/review"],
  });
  expect(box.settings()).toBe(once);
  await enableSkills(["review"], box.options);
  expect(await enableSkills(["review"], box.options)).toMatchObject({ changed: [], unchanged: ["@builtin/review"] });
  expect(box.settings()).toBe(text);
});

test("all built-ins go off, those of a later release too, and one comes back", async () => {
  const box = standIns({ home: mine("deploy") });
  expect((await disableSkills(["@builtin/*"], box.options)).changed).toHaveLength(3);
  await enableSkills(["try-it-and-see"], box.options);
  writeTree(box.builtIns, { "newer/SKILL.md": skill("newer") });
  expect(await box.winners()).toEqual(["@operator/deploy", "@builtin/fafo"]);
  await enableSkills(["@builtin/*"], box.options);
  expect(JSON.parse(box.settings()).skills).toEqual({ disabled: [], enabled: [] });
});

test("an id that a release drops stays disabled for its return, and can be enabled meanwhile", async () => {
  const box = standIns();
  await disableSkills(["fafo", "review"], box.options);
  for (const id of ["fafo", "review"]) rmSync(join(box.builtIns, id), { recursive: true });
  expect((await box.open()).diagnostics).toEqual([]);
  expect(await disableSkills(["fafo"], box.options)).toMatchObject({ unchanged: ["@builtin/fafo"] });
  expect(await enableSkills(["review"], box.options)).toMatchObject({ changed: ["@builtin/review"] });
  writeTree(box.builtIns, BUILT_INS);
  expect(await box.winners()).toEqual(["@builtin/review", "@builtin/testing"]);
});

test("a bare id takes the built-in and its ejected copy, and spares the repository's", async () => {
  const box = standIns({ project: theirs("review") });
  await trustRepository({ ...box.options, confirm: accept });
  await ejectSkill("review", box.options);
  expect(await disableSkills(["review"], box.options)).toMatchObject({
    changed: ["@operator/review", "@builtin/review"],
    inUse: [{ qualifiedId: "@repo/review" }],
  });
  expect(await box.load("review")).toMatchObject({ qualifiedId: "@repo/review", diagnostics: [] });
});

test("a bare id that was written by hand spares it too, and a repository may disable nothing", async () => {
  const disabling = (id) => JSON.stringify({ skills: { disabled: [id] } });
  const box = standIns({
    home: { [SETTINGS]: disabling("review") },
    project: { ...theirs("review"), "kitbag.json": disabling("fafo") },
  });
  expect(await box.winners({ trust: true })).toEqual(["@builtin/fafo", "@repo/review", "@builtin/testing"]);
  expect(codes((await box.open({ trust: true })).diagnostics)).toEqual(["SETTING_IGNORED"]);
});

test.each([
  ["reveiw", "Did you mean review?"],
  ["@builtin/reveiw", "@builtin/review"],
  ["@builtins/*", "@builtin/*"],
  ["re*", "The only pattern"],
])("%s is refused, with all that was named beside it", async (name, hint) => {
  const box = standIns({ home: { [SETTINGS]: "{}" } });
  for (const job of [disableSkills, enableSkills])
    await expect(job(["testing", name], box.options)).rejects.toMatchObject({ hint: expect.stringContaining(hint) });
  expect(box.settings()).toBe("{}");
});

test("a project's damaged settings do not stop it", async () => {
  const box = standIns({ project: { "kitbag.json": "{" } });
  const { changed, diagnostics } = await disableSkills(["review"], box.options);
  expect([changed, diagnostics[0].severity]).toEqual([["@builtin/review"], "warning"]);
});

test("its copy leaves the user's folders at once, and a project's files do not change", async () => {
  const box = standIns({ home: { ...mine("deploy"), ...mine("kept") }, project: theirs("local") }).withoutOwnParts();
  writeTree(box.home, { [SETTINGS]: plainSettings({ listing: { pin: ["testing"] } }) });
  const options = { ...box.options, hosts: ["claude"], trust: true };
  const copies = () => readdirSync(join(box.home, ".claude/skills"));
  await prepare({ ...options, global: true });
  await prepare(options);
  const project = readTree(box.project);
  expect(copies()).toEqual(["deploy", "kept", "testing"]);

  const { diagnostics } = await disableSkills(["deploy", "testing", "local"], box.options);
  expect([copies(), codes(diagnostics)]).toEqual([["kept"], ["DISABLED_STILL_LISTED"]]);
  expect(await prepare({ ...options, global: true })).toMatchObject({ changes: [], diagnostics: [] });
  expect(await prepare(options)).toMatchObject({ changes: [], diagnostics: [] });
  expect(readTree(box.project)).toEqual(project);
});

test("one that a host lists where it lies is said to, and can be stowed", async () => {
  const box = standIns({ home: { ".claude/skills/deploy/SKILL.md": skill("deploy") } });
  expect(codes((await disableSkills(["deploy"], box.options)).diagnostics)).toEqual(["DISABLED_STILL_LISTED"]);
  await stow({ ...box.options, confirm: accept });
  await enableSkills(["deploy"], box.options);
  expect((await box.load("deploy")).path).toBe(join(box.home, ".config/kitbag/skills/deploy"));
});

test("a hook in another project stops hinting at once, and list names it in one line", async () => {
  const box = hookedSandbox({ env: { KITBAG_BUILT_INS: tempTree(BUILT_INS) } });
  const prompt = (session_id) =>
    box.said({ hook_event_name: "UserPromptSubmit", prompt: "peel the ripe plums", session_id }, ["claude"]);
  await box.kitbag("match", "anything");
  expect(await prompt("first")).toContain("- testing: ");
  await box.settled();
  const { stdout } = await box.kitbag("disable", "testing", { cwd: box.repository("other", {}).path });
  expect(stdout).toMatch(/^Disabled, in .*config.json: @builtin\/testing\n$/);
  expect(await prompt("second")).toBeUndefined();
  expect((await box.kitbag("list")).stdout.match(/.*testing.*/g)).toEqual([
    "Disabled: @builtin/testing. `kitbag enable <id>` turns one on.",
  ]);
});

test("doctor names what was typed into the settings and disables nothing", async () => {
  const disabled = ["Review", "@builtin/tesing", "try-it-and-see", "deploy", "testing", "@builtin/*", "@elsewhere/x"];
  const box = standIns({ home: { [SETTINGS]: JSON.stringify({ skills: { disabled } }) }, project: theirs("deploy") });
  const idle = (await doctor(box.options)).diagnostics.filter(({ code }) => code === "SWITCH_IDLE");
  expect(Object.fromEntries(idle.map(({ message, hint }) => [message.split('"')[1], hint]))).toEqual({
    Review: "Did you mean review?",
    "@builtin/tesing": expect.stringMatching(/^Did you mean @builtin\/testing/),
    "try-it-and-see": "Write fafo instead.",
    deploy: "Write @repo/deploy instead.",
  });
});
