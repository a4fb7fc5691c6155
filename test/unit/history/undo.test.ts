import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { lastIndex } from "../../../src/disclosure/last-index.js";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { applyRecorded } from "../../../src/history/apply-recorded.js";
import { chooseRun } from "../../../src/history/choose-run.js";
import { readHistory } from "../../../src/history/read-history.js";
import { planRevert, revert } from "../../../src/history/revert.js";
import { MOST, prune } from "../../../src/history/store.js";
import { reindex } from "../../../src/install/reindex.js";
import { undo } from "../../../src/install/undo/undo.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { costlyRuns } from "../../support/depth.js";
import { learning, merged, reply } from "../../support/learn.js";
import { codes, plainSettings, sandbox } from "../../support/sandbox.js";
import { link, readTree, skill, writeTree } from "../../support/tree.js";

const apply = (options, ...changes) =>
  applyRecorded(openWorkspace(options), { command: "learn", summary: "A summary", changes });
const states = async (options) => (await readHistory(options)).runs.map(({ id, state }) => `${id} ${state}`);
const modeOf = (...path) => statSync(join(...path)).mode & 0o777;
const storeOf = ({ home }) => join(home, ".local/state/kitbag/history");

/** One run that has modified `a` and created `new/b`. */
async function afterOneRun() {
  const box = sandbox({ project: { a: "old\n" } });
  await apply(box.options, { path: "a", expected: "old\n", content: "new\n" }, { path: "new/b", content: "b\n" });
  return box;
}

test("any runs are walked back one by one, with their bytes, modes and folders", async () => {
  const paths = ["a", "kept/b", "x/y/c", "x/d é"];
  const version = fc.record({
    content: fc.option(fc.uint8Array(), { nil: undefined }),
    mode: fc.constantFrom(undefined, 0o600, 0o777, 0o444),
  });
  const run = fc.dictionary(fc.constantFrom(...paths), version, { minKeys: 1 });
  const property = fc.asyncProperty(fc.array(run, { minLength: 1, maxLength: 4 }), async (runs) => {
    const { project, options } = sandbox({ project: { a: "\uFEFFa\r\n", "kept/b": "", "x/": "" } });
    const look = () => {
      const tree = readTree(project);
      return { tree, modes: Object.keys(tree).map((path) => modeOf(project, path)) };
    };
    const earlier = [];
    for (const changes of runs) {
      const before = look();
      const seen = (path) => (path in before.tree ? readFileSync(join(project, path)) : undefined);
      const all = Object.entries(changes).map(([path, wanted]) => ({ path, expected: seen(path), ...wanted }));
      if (await apply(options, ...all)) earlier.unshift(before);
    }
    for (const before of earlier) {
      expect((await undo(options)).outcome).toBe("undone");
      expect(look()).toEqual(before);
    }
    expect((await undo(options)).outcome).toBe("nothing");
  });
  await fc.assert(property, costlyRuns(60));
});

test("a dry run gives the diff and changes nothing", async () => {
  const { options, project, root } = await afterOneRun();
  const before = readTree(root);
  expect((await undo({ ...options, dryRun: true })).changes).toEqual([
    { path: join(project, "new/b"), action: "remove", diff: expect.stringMatching(/@@\n-b\n$/) },
    { path: join(project, "a"), action: "restore", diff: expect.stringMatching(/@@\n-new\n\+old\n$/) },
  ]);
  await undo({ ...options, dryRun: true, skip: true });
  expect(readTree(root)).toEqual(before);
});

test("a later edit blocks it, until it is set aside", async () => {
  const { options, project } = await afterOneRun();
  writeTree(project, { "new/b": "mine" });
  expect(await undo(options)).toMatchObject({
    outcome: "blocked",
    diagnostics: [{ code: "UNDO_BLOCKED", path: join(project, "new/b"), hint: expect.stringContaining("--set-aside") }],
  });
  expect(readTree(project)).toEqual({ a: "new\n", "new/b": "mine" });

  const { setAside } = await undo({ ...options, setAside: true });
  expect(setAside.map(({ copy }) => readFileSync(copy, "utf8"))).toEqual(["mine"]);
  expect(readTree(project)).toEqual({ a: "old\n" });
});

test("what the run wrote is kept, and counts towards the store's bounds", async () => {
  const box = await afterOneRun();
  const written = "x".repeat(5000);
  await apply(box.options, { path: "a", expected: "new\n", content: "newer" }, { path: "c/d", content: written });
  expect(readTree((await undo(box.options)).keptIn)).toEqual({ "project/a": "newer", "project/c/d": written });
  prune(storeOf(box), { ...MOST, storeBytes: 5000 });
  expect(readdirSync(storeOf(box))).toEqual([]);
});

test("a later run that is in the way is named", async () => {
  const { options } = await afterOneRun();
  await apply(options, { path: "a", expected: "new\n", content: "newer" });
  expect((await undo({ ...options, run: 1 })).diagnostics).toMatchObject([
    { message: expect.stringMatching(/^Run 2 has changed/), hint: expect.stringContaining("`kitbag undo 2` first") },
  ]);
});

test.each(["a", "new/b"])("an edit that reaches %s after the plan is made survives, as does the run", async (path) => {
  const box = await afterOneRun();
  const [workspace, store] = [openWorkspace(box.options), storeOf(box)];
  const run = chooseRun(workspace, store);
  const plan = planRevert(workspace, store, run);
  writeTree(box.project, { [path]: "mine" });
  expect(() => revert(workspace, store, run, plan)).toThrow(expect.objectContaining({ code: "CHANGED_MEANWHILE" }));
  expect(readTree(box.project)).toEqual({ a: "new\n", "new/b": "b\n", [path]: "mine" });
  expect(await states(box.options)).toEqual(["1 applied"]);
});

test("a skipped run is passed over, and can still be undone by its number", async () => {
  const { options, project } = await afterOneRun();
  await apply(options, { path: "c", content: "c" });
  await undo({ ...options, skip: true });
  await undo(options);
  expect([readTree(project), await states(options)]).toEqual([{ a: "old\n", c: "c" }, ["2 kept", "1 undone"]]);
  await undo({ ...options, run: 2 });
  expect(readTree(project)).toEqual({ a: "old\n" });
  await expect(undo({ ...options, run: 3 })).rejects.toMatchObject({ code: "RUN_UNKNOWN" });
});

test("a file that is already back, a file of the user's and a broken kitbag.json are no obstacle", async () => {
  const { options, project } = await afterOneRun();
  const mine = { a: "old\n", "new/mine": "mine", "kitbag.json": "{" };
  writeTree(project, mine);
  expect(codes((await undo(options)).diagnostics)).toContain("FOLDER_KEPT");
  expect(readTree(project)).toEqual(mine);
});

test("a mode that the user has set since stays", async () => {
  const { options, project } = await afterOneRun();
  chmodSync(join(project, "a"), 0o700);
  await undo(options);
  expect([readFileSync(join(project, "a"), "utf8"), modeOf(project, "a")]).toEqual(["old\n", 0o700]);
});

test("it follows no link that has since taken a folder's place", async () => {
  const { options, project, root } = await afterOneRun();
  renameSync(join(project, "new"), join(root, "moved"));
  writeTree(project, { new: link("../moved") });
  expect((await undo({ ...options, setAside: true })).outcome).toBe("blocked");
  expect(readTree(join(root, "moved"))).toEqual({ b: "b\n" });
});

test("it takes this project's runs and those in the operator's folder, and no other project's", async () => {
  const box = await afterOneRun();
  const other = { ...box.options, cwd: box.repository("other", {}).path };
  await apply(other, { path: join(box.home, ".config/kitbag/skills/own/SKILL.md"), content: skill("own") });
  await apply(other, { path: "theirs", content: "" });

  expect(await states(box.options)).toEqual(["2 applied", "1 applied"]);
  await expect(undo({ ...box.options, run: 3 })).rejects.toMatchObject({ code: "RUN_ELSEWHERE" });
  for (const id of [2, 1, undefined]) expect((await undo(box.options)).run?.id).toBe(id);
  expect(await states({ ...box.options, all: true, limit: 2 })).toEqual(["3 applied", "2 undone"]);
  expect([readTree(other.cwd), readdirSync(box.home).includes(".config")]).toEqual([{ theirs: "" }, false]);
});

test.each([
  { where: "project", folder: "project/.kitbag/skills", global: false, hint: "Run `kitbag prepare`." },
  { where: "own", folder: "home/.config/kitbag/skills", global: true, hint: "Run `kitbag prepare --global`." },
])(
  "an undone $where skill is offered no more, and its delivered copy is pointed out",
  async ({ folder, global, hint }) => {
    const settings = plainSettings({ hosts: ["claude"] });
    const { options, root } = sandbox({
      project: { "kitbag.json": settings },
      home: { ".config/kitbag/config.json": settings },
      env: { KITBAG_TRUST: "1" },
    });
    const learn = (id) => apply(options, { path: join(root, folder, id, "SKILL.md"), content: skill(id) });
    const offered = async () => [
      lastIndex(openWorkspace(options)).find("rotate")?.id,
      JSON.stringify(await (await openLibrary(options)).match("rotate")).includes('"id":"rotate"'),
    ];
    await learn("rotate");
    await prepare({ ...options, global });
    await learn("undelivered");
    await reindex(openWorkspace(options));
    expect((await undo(options)).diagnostics).toEqual([]);
    expect(await offered()).toEqual(["rotate", true]);

    expect((await undo(options)).diagnostics).toMatchObject([{ code: "PREPARE_DUE", hint }]);
    expect(await offered()).toEqual([undefined, false]);
  },
);

test("the store is private, and drops its oldest runs", async () => {
  const box = await afterOneRun();
  const store = storeOf(box);
  expect([modeOf(store), modeOf(store, "1/run.json")]).toEqual([0o700, 0o600]);
  await apply(box.options, { path: "a", expected: "new\n", content: "x".repeat(5000) });
  await apply(box.options, { path: "a", expected: "x".repeat(5000) });
  await apply(box.options, { path: "c", content: "" });
  prune(store, { ...MOST, runs: 3 });
  expect(readdirSync(store)).toEqual(["2", "3", "4"]);
  prune(store, { ...MOST, storeBytes: 5000 });
  expect(readdirSync(store)).toEqual(["4"]);
});

test.each([
  ["HISTORY_INVALID", "{"],
  ["HISTORY_NEWER", '{ "version": 2 }'],
])("%s is listed as a warning, and undo does not walk past it", async (code, text) => {
  const box = await afterOneRun();
  writeTree(storeOf(box), { "2/run.json": text });
  expect(await readHistory(box.options)).toMatchObject({ runs: [{ id: 1 }], diagnostics: [{ code }] });
  await expect(undo(box.options)).rejects.toMatchObject({ code });
  expect((await undo({ ...box.options, run: 1 })).outcome).toBe("undone");
});

test("a lost copy stops it before any file changes", async () => {
  const box = await afterOneRun();
  const copy = readdirSync(join(storeOf(box), "1")).find((name) => name !== "run.json");
  rmSync(join(storeOf(box), "1", copy));
  await expect(undo(box.options)).rejects.toMatchObject({ code: "HISTORY_INVALID" });
  expect(readTree(box.project)).toEqual({ a: "new\n", "new/b": "b\n" });
});

test("a state folder inside the repository is not read", async () => {
  const { options } = sandbox({ env: { KITBAG_HOME: ".kitbag" } });
  for (const job of [readHistory, undo])
    await expect(job(options)).rejects.toMatchObject({ code: "HISTORY_IN_REPOSITORY" });
});

test("two runs of learn are walked back, and the skill stays trusted in between", async () => {
  const box = await learning();
  await box.run(reply());
  const first = box.files();
  await box.run([reply({ body: "Push the tag." }), merged("Push the tag.")], { from: "later.md" });
  expect(box.files()).not.toEqual(first);

  expect([(await undo(box.options)).diagnostics, box.files()]).toEqual([[], first]);
  expect((await (await openLibrary(box.options)).show("cut-release")).skill.trusted).toBe(true);
  await undo(box.options);
  expect(box.files()).toEqual({});
});
