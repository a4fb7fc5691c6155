import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportSkill } from "../../../src/authoring/export-skill.js";
import { doctor } from "../../../src/doctor/doctor.js";
import { trustRepository } from "../../../src/index.js";
import { addPackage } from "../../../src/install/add.js";
import { stow } from "../../../src/install/stow/stow.js";
import { unstow } from "../../../src/install/stow/unstow.js";
import { undo } from "../../../src/install/undo/undo.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { runScript } from "../../../src/scripts/run-script.js";
import { OWN, onboardBox } from "../../support/onboard.js";
import { accept, codes } from "../../support/sandbox.js";
import { executable, link, readTree, skill, writeTree } from "../../support/tree.js";

const BODY = { claude: "Use the Bash tool.", codex: "Use the `exec_command` tool.", pi: "Use the `bash` tool." };
const ship = (body = BODY.claude, options = {}) => skill("ship", { body, ...options });
const THEIRS = ".claude/skills/ship";
const HOME = {
  [`${THEIRS}/SKILL.md`]: ship(),
  [`${THEIRS}/references/how.md`]: "Use the Edit tool.\n",
  [`${THEIRS}/scripts/go.sh`]: executable("# the Bash tool\n"),
  ".claude/skills/plain/SKILL.md": skill("plain", { extra: "allowed-tools: Bash" }),
};

test("each host gets its own text from one copy, and the original stays", async () => {
  const box = onboardBox(HOME);
  const theirs = box.tree(".claude");
  expect(await box.onboard("codex")).toMatchObject({
    skills: [{ id: "ship", action: "copied", mappedLines: 2 }],
    diagnostics: [],
  });
  await box.onboard("pi");
  expect(box.tree(".claude")).toEqual(theirs);
  expect(box.tree(OWN)).toEqual({
    "ship/.kitbag-onboarded.json": expect.any(String),
    "ship/SKILL.md": ship(BODY.codex),
    "ship/SKILL.claude.md": ship(),
    "ship/SKILL.pi.md": ship(BODY.pi),
    "ship/references/how.md": "Use the Edit tool.\n",
    "ship/references/how.codex.md": "Use the `apply_patch` tool.\n",
    "ship/references/how.pi.md": "Use the `edit` tool.\n",
    "ship/scripts/go.sh": executable("# the Bash tool\n"),
  });
  for (const host of ["claude", "codex", "pi", "gemini", undefined])
    expect(await box.loaded("ship", host)).toBe(BODY[host] ?? BODY.claude);

  const library = await box.library();
  expect(library.diagnostics).toEqual([]);
  expect(await library.match("Use for ship")).toMatchObject([{ id: "ship", path: join(box.home, OWN, "ship") }]);
  const { resources, diagnostics } = await library.load("ship", { host: "pi" });
  expect([resources.map(({ path }) => path), diagnostics]).toEqual([["references/how.md", "scripts/go.sh"], []]);
  expect((await library.read("ship", "references/how.md", { host: "pi" })).content).toBe("Use the `edit` tool.\n");
  expect((await library.read("ship", "references/how.md")).content).toBe("Use the Edit tool.\n");

  await exportSkill("ship", { ...box.options, dir: "pi", host: "pi" });
  await exportSkill("ship", { ...box.options, dir: "any" });
  expect(readTree(join(box.project, "any/ship"))).toEqual(box.tree(THEIRS));
  expect(readTree(join(box.project, "pi/ship"))).toEqual({
    ...box.tree(THEIRS),
    "SKILL.md": ship(BODY.pi),
    "references/how.md": "Use the `edit` tool.\n",
  });

  const files = box.files();
  for (const host of ["codex", "pi"])
    expect(await box.onboard(host)).toMatchObject({ skills: [], unchanged: ["ship"] });
  expect(box.files()).toEqual(files);

  rmSync(join(box.home, THEIRS), { recursive: true });
  await box.onboard("opencode");
  expect([await box.loaded("ship", "claude"), await box.loaded("ship", "opencode")]).toEqual([BODY.claude, BODY.pi]);
});

test("a third skill of the id is still named as shadowed", async () => {
  const box = onboardBox(HOME);
  await box.onboard("pi");
  writeTree(box.project, { ".kitbag/skills/ship/SKILL.md": ship("Other steps.") });
  expect(codes((await box.library()).diagnostics)).toEqual(["REPOSITORY_UNTRUSTED", "SKILL_SHADOWED"]);
});

test("a dry run, a no, an abort and `--host claude` change nothing", async () => {
  const box = onboardBox(HOME);
  const files = box.files();
  expect((await box.onboard("pi", { dryRun: true })).skills[0].diff).toContain(`-${BODY.claude}\n+${BODY.pi}\n`);
  expect(await box.onboard("pi", { confirm: async () => false })).toMatchObject({ declined: true });
  const stop = new AbortController();
  const abortAndAccept = async () => !stop.abort();
  await expect(box.onboard("pi", { signal: stop.signal, confirm: abortAndAccept })).rejects.toMatchObject({
    code: "INTERRUPTED",
  });
  expect(codes((await box.onboard("claude")).diagnostics)).toEqual(["NOTHING_TO_ONBOARD"]);
  await expect(box.onboard("cursor")).rejects.toMatchObject({ code: "HOST_TOOLS_UNKNOWN" });
  await expect(box.onboard("pi", { ids: ["shop"] })).rejects.toMatchObject({ code: "SKILL_NOT_FOUND" });
  expect(box.files()).toEqual(files);
});

test("a changed original is noted and refreshed, but never over an edit", async () => {
  const box = onboardBox(HOME);
  const notes = async () => (await (await box.library()).show("ship")).diagnostics.map(({ hint }) => hint);
  await box.onboard("codex");
  await box.onboard("pi");
  rmSync(join(box.home, THEIRS, "references"), { recursive: true });
  writeTree(box.home, { [`${THEIRS}/SKILL.md`]: ship(`${BODY.claude} Twice.`), [`${OWN}/ship/scripts/go.sh`]: "mine" });
  expect(await box.loaded("ship", "claude")).toBe(`${BODY.claude} Twice.`);
  expect(await notes()).toEqual(["Run `kitbag onboard --host codex ship`.", "Run `kitbag onboard --host pi ship`."]);
  expect(JSON.stringify(await doctor(box.options))).toContain("ORIGINAL_CHANGED");

  await box.onboard("codex");
  expect(await notes()).toEqual(["Run `kitbag onboard --host pi ship`."]);
  expect(box.tree(`${OWN}/ship`)).toMatchObject({
    "SKILL.md": ship(`${BODY.codex} Twice.`),
    "SKILL.claude.md": ship(`${BODY.claude} Twice.`),
  });
  expect(JSON.stringify(box.tree(`${OWN}/ship/scripts`))).toContain("mine");
  expect(Object.keys(box.tree(`${OWN}/ship/references`))).toEqual(["how.pi.md"]);

  writeTree(box.home, { [`${OWN}/ship/SKILL.pi.md`]: ship("My words.") });
  const files = box.files();
  expect((await box.onboard("pi", { ids: ["ship"] })).diagnostics).toMatchObject([
    { code: "COPY_EDITED", severity: "error" },
  ]);
  expect(box.files()).toEqual(files);
  writeTree(box.home, { [`${OWN}/ship/SKILL.pi.md`]: ship(`${BODY.claude} Twice.`) });
  await box.onboard("pi");
  expect([await box.loaded("ship", "pi"), await notes()]).toEqual([`${BODY.pi} Twice.`, []]);
});

test("Claude Code's load is as it was, the script that runs is the original's, and a stale host is told", async () => {
  const script = (word) => ({ [`${THEIRS}/scripts/say.md`]: `- run: echo ${word} > said` });
  const box = onboardBox({ ...HOME, ...script("old") });
  const load = async (host) => (await box.library()).load("ship", { host });
  const before = await load("claude");
  await box.onboard("codex");
  expect(await load("claude")).toMatchObject({ text: before.text, hash: before.hash });

  writeTree(box.home, script("new"));
  await runScript({ ...box.options, skill: "ship", name: "say" });
  expect(readTree(box.project).said).toBe("new\n");
  expect([codes((await load("codex")).diagnostics), (await load("claude")).diagnostics]).toEqual([
    ["ORIGINAL_CHANGED"],
    [],
  ]);
});

test("a deleted original is noted until the copy is kept by name, but a broken one is not taken for deleted", async () => {
  const box = onboardBox(HOME);
  const notes = async () => (await (await box.library()).load("ship", { host: "claude" })).diagnostics;
  await box.onboard("codex");
  writeTree(box.home, { [`${THEIRS}/SKILL.md`]: "---\nname: [\n---\n" });
  expect(codes(await notes())).not.toContain("ORIGINAL_GONE");

  rmSync(join(box.home, THEIRS), { recursive: true });
  await box.onboard("codex");
  expect(await notes()).toMatchObject([
    { code: "ORIGINAL_GONE", hint: expect.stringContaining("`kitbag onboard --host codex ship`") },
  ]);
  await box.onboard("codex", { ids: ["ship"] });
  expect([await notes(), await box.loaded("ship", "claude"), await box.loaded("ship", "codex")]).toEqual([
    [],
    BODY.claude,
    BODY.codex,
  ]);
});

test("two hosts are undone run by run, and an original that was stowed meanwhile is not lost from sight", async () => {
  const box = onboardBox(HOME);
  const untouched = box.files();
  await box.onboard("codex");
  const forCodex = box.files();
  await box.onboard("pi");
  await undo(box.options);
  expect(box.files()).toEqual(forCodex);
  await undo(box.options);
  expect(box.files()).toEqual(untouched);

  await box.onboard("codex");
  await stow({ ...box.options, ids: ["ship"], confirm: accept });
  expect((await (await box.library()).load("ship")).diagnostics).toEqual([]);
  expect((await undo(box.options)).diagnostics).toMatchObject([{ hint: "Run `kitbag stow --undo ship`." }]);
  await unstow({ ...box.options, ids: ["ship"] });
  expect(box.files()).toMatchObject(untouched);
});

test("it says why a description stays, and why nothing was found", async () => {
  const box = onboardBox({ [`${THEIRS}/SKILL.md`]: ship(BODY.claude, { description: "Ships with the Bash tool." }) });
  expect(codes((await box.onboard("pi")).diagnostics)).toEqual(["ONBOARD_DESCRIPTION_LEFT"]);
  expect(codes((await onboardBox({}).onboard("pi")).diagnostics)).toEqual(["NOTHING_TO_ONBOARD"]);
});

test("a skill in kitbag's folder is rewritten there, and keeps its CRLF and BOM", async () => {
  const saved = (body) => `\uFEFF${ship(body).replaceAll("\n", "\r\n")}`;
  const box = onboardBox({ [`${OWN}/ship/SKILL.md`]: saved(BODY.claude) });
  expect((await box.onboard("codex")).skills).toMatchObject([{ action: "rewritten" }]);
  expect(box.tree(`${OWN}/ship`)).toMatchObject({
    "SKILL.md": saved(BODY.codex),
    "SKILL.claude.md": saved(BODY.claude),
  });
  expect((await box.onboard("codex")).unchanged).toEqual(["ship"]);

  writeTree(box.home, { [`${OWN}/ship/SKILL.claude.md`]: saved(`${BODY.claude} Twice.`) });
  expect(codes((await (await box.library()).show("ship")).diagnostics)).toContain("ORIGINAL_CHANGED");
  await box.onboard("codex");
  expect([await box.loaded("ship", "codex"), await box.loaded("ship", "claude")]).toEqual([
    `${BODY.codex} Twice.`,
    `${BODY.claude} Twice.`,
  ]);
});

test.each([
  ["a single file", { [`${OWN}/ship.md`]: ship() }],
  [
    "a YAML file",
    { [`${OWN}/ship.yaml`]: `schema_version: 1\nid: ship\ndescription: Ships.\ninstructions: ${BODY.claude}\n` },
  ],
  ["a link in a host's folder", { "dotfiles/ship/SKILL.md": ship(), [THEIRS]: link("../../dotfiles/ship") }],
  [
    "a link to Claude Code's",
    { [`${THEIRS}/SKILL.md`]: ship(), [`${OWN}/ship`]: link("../../../.claude/skills/ship") },
  ],
  ["one that Claude Code links to", { [`${OWN}/ship/SKILL.md`]: ship(), [THEIRS]: link(`../../${OWN}/ship`) }],
])("%s is copied, and stays as it was", async (_, home) => {
  const box = onboardBox(home);
  const files = box.files();
  expect(await box.onboard("pi")).toMatchObject({ skills: [{ action: "copied" }], diagnostics: [] });
  expect(box.files()).toMatchObject(files);
  expect([await box.loaded("ship", "pi"), await box.loaded("ship", "claude")]).toEqual([BODY.pi, BODY.claude]);
  expect((await box.library()).diagnostics).toEqual([]);
  expect((await box.onboard("pi")).unchanged).toEqual(["ship"]);
});

test("a stowed skill comes back as it was written", async () => {
  const box = onboardBox(HOME);
  const theirs = box.tree(".claude");
  await stow({ ...box.options, confirm: accept });
  await box.onboard("pi");
  expect(await box.loaded("ship", "pi")).toBe(BODY.pi);
  await unstow(box.options);
  expect([box.tree(".claude"), await box.loaded("ship", "pi"), (await box.library()).diagnostics]).toEqual([
    theirs,
    BODY.pi,
    [],
  ]);
});

test("what cannot be onboarded is named, and costs no other skill", async () => {
  const box = onboardBox({
    ...HOME,
    ".claude/skills/taken/SKILL.md": skill("taken", { body: BODY.claude }),
    ".claude/skills/taken/SKILL.claude.md": "Mine.",
    ".claude/skills/tight/SKILL.md": skill("tight", { body: BODY.claude, fields: { "context-budget-bytes": 20 } }),
  });
  const { skills, diagnostics } = await box.onboard("codex");
  expect([skills.map(({ id }) => id), codes(diagnostics)]).toEqual([
    ["ship"],
    ["VARIANT_NAME_TAKEN", "OVER_OWN_BUDGET"],
  ]);

  writeTree(box.home, { [`${OWN}/ship/.kitbag-onboarded.json`]: "{" });
  expect([codes((await box.library()).diagnostics), await box.loaded("ship", "codex")]).toEqual([
    ["ONBOARDING_INVALID"],
    BODY.claude,
  ]);

  const linked = onboardBox({ ...HOME, [OWN]: link("../../.claude/skills") });
  await expect(linked.onboard("pi")).rejects.toMatchObject({ code: "FOLDER_READ_BY_HOST" });
});

test("a folder that several hosts read gets a stub, and an original in place gets a warning with its fix", async () => {
  const box = onboardBox(HOME);
  const deliver = (...hosts) => prepare({ ...box.options, global: true, hosts });
  await deliver("codex");
  expect(codes((await box.onboard("codex")).diagnostics)).toEqual(["ORIGINAL_DELIVERED"]);
  expect((await box.onboard("opencode")).diagnostics[0]).toMatchObject({
    code: "ORIGINAL_IN_PLACE",
    hint: expect.stringContaining("`kitbag stow ship`"),
  });

  const { diagnostics } = await deliver("claude", "codex", "opencode");
  expect(diagnostics.filter(({ message }) => /\bship\b/.test(message))).toMatchObject([
    { code: "KITBAG_NOT_ON_PATH" },
    { code: "ORIGINAL_IN_PLACE" },
  ]);
  expect(box.tree(".agents/skills/ship")).toEqual({
    ".kitbag-delivered.json": expect.any(String),
    "SKILL.md": expect.stringContaining("kitbag load @operator/ship\n"),
  });
  expect(box.tree(THEIRS)["SKILL.md"]).toBe(ship());

  expect(codes((await stow({ ...box.options, ids: ["ship"], confirm: accept })).diagnostics)).not.toContain(
    "STOW_SET_ASIDE",
  );
  expect(codes((await deliver("opencode")).diagnostics)).not.toContain("ORIGINAL_IN_PLACE");
  expect([await box.loaded("ship", "opencode"), await box.loaded("ship", "claude")]).toEqual([BODY.pi, BODY.claude]);
});

test("Claude Code is delivered the original of a skill that was rewritten where it lay", async () => {
  const box = onboardBox({ [`${OWN}/ship/SKILL.md`]: ship(), [`${OWN}/ship/how.md`]: BODY.claude });
  await box.onboard("codex");
  await prepare({ ...box.options, global: true, hosts: ["claude"] });
  expect(box.tree(THEIRS)).toEqual({
    ".kitbag-delivered.json": expect.any(String),
    "SKILL.md": ship(),
    "how.md": BODY.claude,
  });
});

test("a repository's skill is copied only when it is trusted and named", async () => {
  const box = onboardBox({}, { project: { ".kitbag/skills/ship/SKILL.md": ship() } });
  await expect(box.onboard("pi", { ids: ["ship"] })).rejects.toMatchObject({ code: "REPOSITORY_UNTRUSTED" });
  await trustRepository({ ...box.options, confirm: accept });
  expect((await box.onboard("pi")).skills).toEqual([]);
  await box.onboard("pi", { ids: ["ship"] });
  expect([
    await box.loaded("ship", "pi"),
    await box.loaded("ship", "claude"),
    (await box.library()).diagnostics,
  ]).toEqual([BODY.pi, BODY.claude, []]);

  writeTree(box.project, { ".kitbag/skills/ship/SKILL.md": ship(`${BODY.claude} Twice.`) });
  expect([(await box.onboard("pi")).skills, await box.loaded("ship", "pi")]).toEqual([[], `${BODY.claude} Twice.`]);
  await box.onboard("pi", { ids: ["ship"] });
  expect(await box.loaded("ship", "pi")).toBe(`${BODY.pi} Twice.`);
});

test("so is a package's", async () => {
  const box = onboardBox({});
  const { url } = box.repository("kit", { "ship/SKILL.md": ship() });
  await addPackage(url, { ...box.options, global: true, prepare: false, confirm: accept });
  expect((await box.onboard("pi")).skills).toEqual([]);
  await box.onboard("pi", { ids: ["ship"] });
  expect([
    await box.loaded("ship", "pi"),
    await box.loaded("ship", "claude"),
    (await box.library()).diagnostics,
  ]).toEqual([BODY.pi, BODY.claude, []]);
});
