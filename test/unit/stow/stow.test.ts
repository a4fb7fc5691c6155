import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { stow } from "../../../src/install/stow/stow.js";
import { unstow } from "../../../src/install/stow/unstow.js";
import { stowedIds } from "../../../src/library/stow-record.js";
import { accept, codes, sandbox } from "../../support/sandbox.js";
import { AGENTS, CLAUDE, hasOtherFileSystem, OWN, onOtherFileSystem, snapshot, winners } from "../../support/stow.js";
import { executable, link, skill, writeTree } from "../../support/tree.js";

const at = (path, options) => ({ [`${path}/SKILL.md`]: skill(path.split("/").at(-1), options) });

function setUp(home, env) {
  const box = sandbox({ home, env });
  return {
    ...box,
    stow: (options) => stow({ ...box.options, confirm: accept, ...options }),
    undo: (options) => unstow({ ...box.options, ...options }),
    names: (folder) => readdirSync(join(box.home, folder)).sort(),
    read: (path) => readFileSync(join(box.home, path), "utf8"),
  };
}

/** Stows, lets `whileStowed` look, and undoes. The winners and, in the end, the files must be as they were. */
async function roundTrip(box, options, whileStowed) {
  const [files, before] = [snapshot(box.home), await winners(box.options)];
  const result = await box.stow(options);
  expect(await winners(box.options)).toEqual(before);
  await whileStowed?.(result);
  expect((await box.undo()).diagnostics).toEqual([]);
  expect(snapshot(box.home)).toEqual(files);
  return result;
}

test("only the named skills move, and what a host ships never does", async () => {
  const box = setUp({
    ...at(`${CLAUDE}/a`),
    ...at(`${CLAUDE}/b`),
    ...at(".codex/skills/c"),
    ...at(".codex/skills/.system/imagegen"),
    ...at(".zirv/skills/z"),
    [`${AGENTS}/system`]: link("../../.codex/skills/.system"),
  });
  await roundTrip(box, { ids: ["a", "c"] }, () => {
    expect([OWN, CLAUDE, ".codex/skills"].map(box.names)).toEqual([["a", "c"], ["b"], [".system"]]);
    expect(stowedIds(openWorkspace(box.options))).toEqual(new Set(["a", "c"]));
  });
  await roundTrip(box, {}, () => {
    expect([".codex/skills/.system", ".zirv/skills"].map(box.names)).toEqual([["imagegen"], ["z"]]);
  });
});

test("kept and pinned skills stay, unless a pinned one is named", async () => {
  const settings = { ".config/kitbag/config.json": '{ "listing": { "pin": ["b"] } }' };
  const box = setUp({ ...at(`${CLAUDE}/a`), ...at(`${CLAUDE}/b`), ...at(`${CLAUDE}/c`), ...settings });
  expect((await roundTrip(box, { keep: ["c"] })).ids).toEqual(["a"]);
  expect((await roundTrip(box, { ids: ["b"] })).ids).toEqual(["b"]);
});

test("a mistyped id stops the run, in --keep too", async () => {
  const box = setUp({ ...at(`${CLAUDE}/deploy`), ...at(`${CLAUDE}/b`) });
  for (const options of [{ ids: ["b", "deplyo"] }, { keep: ["deplyo"] }]) {
    await expect(box.stow(options)).rejects.toMatchObject({ code: "SKILL_NOT_FOUND", hint: "Did you mean deploy?" });
  }
  await expect(box.undo({ ids: ["b"] })).rejects.toMatchObject({ code: "NOT_STOWED" });
  expect(box.names(CLAUDE)).toEqual(["b", "deploy"]);
});

test("every copy of an id leaves, and a loser that differs is named with its place", async () => {
  const box = setUp({
    ...at(`${AGENTS}/same`),
    ...at(`${CLAUDE}/same`),
    ...at(`${AGENTS}/differs`),
    ...at(`${CLAUDE}/differs`, { body: "Claude's." }),
    ...at(`${OWN}/owned`),
    ...at(`${AGENTS}/owned`, { body: "Older." }),
    ...at(".zirv/skills/outranked"),
    ...at(".codex/skills/outranked", { body: "Codex's." }),
  });
  await roundTrip(box, {}, ({ diagnostics }) => {
    expect([AGENTS, CLAUDE, ".codex/skills"].flatMap(box.names)).toEqual([]);
    expect(codes(diagnostics)).toEqual(Array(3).fill("STOW_SET_ASIDE"));
    const kept = /kept at (.*)\.$/.exec(diagnostics[0].hint)[1];
    expect(readFileSync(join(kept, "SKILL.md"), "utf8")).toContain("Claude's.");
  });
});

test("links move as links, and what they lead to outside is not touched", async () => {
  const box = setUp({
    ...at(`${AGENTS}/x`),
    [`${CLAUDE}/x`]: link("../../.agents/skills/x"),
    [`${CLAUDE}/alias`]: link("x"),
    ...at("dotfiles/d"),
    [`${CLAUDE}/d`]: link("../../dotfiles/d"),
    [`${CLAUDE}/d-again`]: link("../../dotfiles/d"),
    ...at("dotfiles/f"),
    [`${CLAUDE}/f/SKILL.md`]: link("../../../dotfiles/f/SKILL.md"),
    [`${AGENTS}/_shared/lib.sh`]: "shared",
    [`${AGENTS}/x/lib`]: link("../_shared"),
    [`${AGENTS}/x/real.md`]: "inside",
    [`${AGENTS}/x/near.md`]: link("real.md"),
    [`${AGENTS}/x/far.md`]: link("../x/real.md"),
  });
  const dotfiles = snapshot(join(box.home, "dotfiles"));
  await roundTrip(box, { ids: ["x", "d", "f"] }, () => {
    expect([CLAUDE, AGENTS].map(box.names)).toEqual([[], ["_shared"]]);
    expect(["lib/lib.sh", "near.md", "far.md"].map((path) => box.read(`${OWN}/x/${path}`))).toEqual([
      "shared",
      "inside",
      "inside",
    ]);
    expect(snapshot(join(box.home, "dotfiles"))).toEqual(dotfiles);
  });
});

test.each([
  ["another host's folder", { [CLAUDE]: link("../.agents/skills") }, []],
  ["from inside another host's folder", { [`${CLAUDE}/shared`]: link("../../.agents/skills") }, []],
  ["a git repository", { ".git/": "" }, ["STOW_IN_REPOSITORY"]],
])("one skill leaves a skills folder that is a link (%s)", async (_, files, expected) => {
  const box = setUp({
    ...at("dotfiles/skills/a"),
    ...at("dotfiles/skills/b"),
    [AGENTS]: link("../dotfiles/skills"),
    ...files,
  });
  const { diagnostics } = await roundTrip(box, { ids: ["a"] }, () => expect(box.names(AGENTS)).toEqual(["b"]));
  expect(codes(diagnostics)).toEqual(expected);
});

test("a skill leaves its group alone, but nested skills and a linked group move as one", async () => {
  const box = setUp({
    ...at(`${AGENTS}/group/a`),
    ...at(`${AGENTS}/group/b`),
    ...at(`${AGENTS}/outer`),
    ...at(`${AGENTS}/outer/parts/inner`),
    ...at("pack/p"),
    ...at("pack/q"),
    [`${AGENTS}/pack`]: link("../../pack"),
  });
  expect(await roundTrip(box, { ids: ["a", "outer", "p"] })).toMatchObject({
    ids: ["a", "inner", "outer", "p", "q"],
    diagnostics: [{ code: "STOW_TOGETHER" }, { code: "STOW_TOGETHER" }],
  });
  expect(await roundTrip(box, { keep: ["inner", "q"] })).toMatchObject({
    ids: ["a", "b"],
    diagnostics: Array(2).fill({ code: "STOW_LEFT", severity: "warning" }),
  });
});

test("single files move; a skill that kitbag cannot load, or that a link of its folder leads to, stays", async () => {
  const box = setUp({
    [`${CLAUDE}/note.md`]: skill("note"),
    [`${CLAUDE}/flat.toml`]: 'id = "other"\ndescription = "Flat."\ninstructions = "Go."\n',
    [`${CLAUDE}/README.md`]: "Mine.",
    [`${CLAUDE}/bad/SKILL.md`]: "---\nname: [\n---",
    ...at(`${CLAUDE}/linked`),
    [`${OWN}/linked`]: link("../../../.claude/skills/linked"),
  });
  const { ids, diagnostics } = await roundTrip(box, {}, () =>
    expect(box.names(CLAUDE)).toEqual(["README.md", "bad", "linked"]),
  );
  expect([ids, codes(diagnostics)]).toEqual([
    ["note", "other"],
    ["STOW_LEFT", "STOW_LEFT"],
  ]);
  expect((await box.stow({ ids: ["bad"] })).diagnostics).toMatchObject([{ code: "STOW_LEFT", severity: "error" }]);
});

test("a name that is taken in kitbag's folder is avoided", async () => {
  const box = setUp({ ...at(`${OWN}/tools/saw`), ...at(`${CLAUDE}/tools`) });
  await roundTrip(box, {}, () => expect(box.names(OWN)).toEqual(["stowed-1", "tools"]));
});

test("paths that will lead nowhere are named, as are features that only a host runs", async () => {
  const hooks = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } }, null, 1);
  const box = setUp({
    ...at(`${AGENTS}/guard`, { body: "Run ~/.agents/skills/guard/run.sh." }),
    [`${CLAUDE}/guard`]: link("../../.agents/skills/guard"),
    ...at(`${AGENTS}/reader`, { body: "See ../_shared/style.md and ../guard/SKILL.md." }),
    ...at(`${CLAUDE}/fine`, { body: "See ../guard/SKILL.md and ~/.agents/skills/guard-two." }),
    ...at(`${AGENTS}/live`, { body: "Today is !`date`." }),
    [`${AGENTS}/_shared/style.md`]: "Style.",
    ".claude/settings.json": hooks('"$HOME"/.claude/skills/guard/run.sh'),
  });
  writeTree(box.home, {
    ".codex/config.toml": `[mcp_servers.g]\ncommand = "${box.home}/.agents/skills/guard/serve"\n`,
  });
  const { diagnostics } = await box.stow({ dryRun: true });
  expect(diagnostics.map(({ code, path, line }) => [code, path.slice(box.home.length + 1), line])).toEqual([
    ["STOW_NATIVE_ONLY", `${AGENTS}/live/SKILL.md`, undefined],
    ["STOW_PATH_NAMED", ".claude/settings.json", 8],
    ["STOW_PATH_NAMED", ".codex/config.toml", 2],
    ["STOW_PATH_NAMED", `${AGENTS}/guard/SKILL.md`, 6],
    ["STOW_PATH_NAMED", `${AGENTS}/reader/SKILL.md`, 6],
  ]);
});

test.runIf(hasOtherFileSystem)("modes, empty folders and links survive another file system", async () => {
  const KITBAG_HOME = onOtherFileSystem();
  const box = setUp(
    {
      ...at(`${CLAUDE}/x`),
      [`${CLAUDE}/x/run.sh`]: executable("true"),
      [`${CLAUDE}/x/secret`]: { content: Buffer.from([0, 255]), mode: 0o400 },
      [`${CLAUDE}/x/empty/`]: "",
      [`${CLAUDE}/x/dangling`]: link("nowhere"),
      ...at(`${CLAUDE}/piped`),
    },
    { KITBAG_HOME },
  );
  chmodSync(join(box.home, CLAUDE, "x/empty"), 0o1555);
  chmodSync(join(box.home, CLAUDE, "x/run.sh"), 0o777);
  execFileSync("mkfifo", [join(box.home, CLAUDE, "piped/pipe")]);
  const { ids, diagnostics } = await roundTrip(box, {}, () => expect(box.names(CLAUDE)).toEqual(["piped"]));
  expect([ids, codes(diagnostics), snapshot(KITBAG_HOME)]).toEqual([["x"], ["NOT_A_FILE"], {}]);
});

test("undo brings edits back, leaves a skill whose name is taken, and names one that is gone", async () => {
  const box = setUp({ ...at(`${CLAUDE}/edited`), ...at(`${CLAUDE}/gone`), ...at(`${CLAUDE}/taken`) });
  await box.stow();
  writeTree(box.home, { ...at(`${OWN}/edited`, { body: "Better." }), ...at(`${CLAUDE}/taken`, { body: "New." }) });
  rmSync(join(box.home, OWN, "gone"), { recursive: true });
  expect((await box.undo({ ids: ["edited"] })).ids).toEqual(["edited"]);
  expect(box.read(`${CLAUDE}/edited/SKILL.md`)).toContain("Better.");

  expect(await box.undo()).toMatchObject({
    ids: [],
    moves: [],
    diagnostics: [{ code: "STOWED_GONE" }, { code: "STOW_NAME_TAKEN" }],
  });
  expect(box.read(`${CLAUDE}/taken/SKILL.md`)).toContain("New.");
  expect((await (await openLibrary(box.options)).load("taken")).text).toContain("Steps of taken.");

  // Stowed twice from one place: what the host had last goes back, and the older one waits.
  await box.stow({ ids: ["taken"] });
  expect(codes((await box.undo()).diagnostics)).toEqual(["STOW_NAME_TAKEN"]);
  expect(box.read(`${CLAUDE}/taken/SKILL.md`)).toContain("New.");
  renameSync(join(box.home, CLAUDE, "taken"), join(box.home, "aside"));
  await box.undo();
  expect([box.read(`${CLAUDE}/taken/SKILL.md`), box.names("")]).toEqual([
    expect.stringContaining("Steps of taken."),
    expect.not.arrayContaining([".config"]),
  ]);
});

test("a dry run, a no, and a change during the question all move nothing", async () => {
  const box = setUp(at(`${CLAUDE}/a`));
  const before = snapshot(box.home);
  expect(await box.stow({ dryRun: true })).toMatchObject({ ids: ["a"], dryRun: true });
  expect(await box.stow({ confirm: async () => false })).toMatchObject({ declined: true });
  expect(snapshot(box.home)).toEqual(before);
  const confirm = async () => Boolean(writeTree(box.home, at(`${OWN}/a`)));
  await expect(box.stow({ confirm })).rejects.toMatchObject({ code: "STOW_PLAN_STALE" });
  expect(box.names(CLAUDE)).toEqual(["a"]);
});

test.each([
  ["STOW_RECORD_NEWER", '{ "version": 2 }'],
  ["STOW_RECORD_INVALID", '{ "version": 1, "parc'],
])("a record that cannot be read is %s, never empty", async (code, text) => {
  const box = setUp({ ...at(`${CLAUDE}/a`), ".local/state/kitbag/stowed.json": text });
  await expect(box.stow()).rejects.toMatchObject({ code });
  await expect(box.undo()).rejects.toMatchObject({ code });
});

test.each([
  [
    "a link from outside would break",
    { [`${AGENTS}/pack`]: link("../../pack"), "pack/b": link("../.claude/skills/a") },
  ],
  [
    "a hidden id would come to light",
    { ...at(".zirv/skills/z"), [`${AGENTS}/group/a`]: link("../../../.zirv/skills/z") },
  ],
  ["a loser would outrank the winner", { ...at(`${OWN}/x/y/b`), ...at(`${CLAUDE}/a/b`, { body: "Loser." }) }],
])("a skill stays if %s", async (_, files) => {
  const { ids, diagnostics } = await roundTrip(setUp({ ...at(`${CLAUDE}/a`), ...files }));
  expect([ids, codes(diagnostics)]).toEqual([[], ["STOW_LEFT"]]);
});

test("an undo that looks in another folder forgets nothing", async () => {
  const box = setUp(at(`${CLAUDE}/a`));
  await roundTrip(box, {}, async () => {
    const env = { ...box.options.env, XDG_CONFIG_HOME: join(box.root, "other") };
    await expect(box.undo({ env })).rejects.toMatchObject({ code: "STOWED_ALL_GONE" });
  });
});

test("a skill waits while a link makes one place of two that it came from", async () => {
  const box = setUp({ ...at(`${AGENTS}/a`), [`${CLAUDE}/a`]: link("../../.agents/skills/a") });
  await roundTrip(box, {}, async () => {
    rmSync(join(box.home, CLAUDE), { recursive: true });
    writeTree(box.home, { [CLAUDE]: link("../.agents/skills") });
    expect([codes((await box.undo()).diagnostics), box.names(AGENTS)]).toEqual([["STOW_NAME_TAKEN"], []]);
    rmSync(join(box.home, CLAUDE));
  });
});

test("the saving counts a linked SKILL.md, and stowing from inside a skill warns of nothing", async () => {
  const box = setUp({ ...at(`${AGENTS}/qa`), [`${CLAUDE}/qa/SKILL.md`]: link("../../../.agents/skills/qa/SKILL.md") });
  const { savings, diagnostics } = await roundTrip(box, { cwd: join(box.home, AGENTS, "qa") });
  expect([savings.find(({ host }) => host === "claude").bytesAfter, diagnostics]).toEqual([0, []]);
});
