import fs, {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unlessBroken } from "../../../src/base/errors.js";
import { readTextIfExists } from "../../../src/base/files.js";
import { watchReads } from "../../../src/base/watch-reads.js";
import { witnessOther } from "../../../src/base/witness.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { lastIndex } from "../../../src/disclosure/last-index.js";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { locate } from "../../../src/disclosure/place.js";
import { recordTrust } from "../../../src/library/trust.js";
import { editTrustRecord } from "../../../src/library/trust-store.js";
import { prepareAnew } from "../../../src/prepare/prepare-anew.js";
import { receiptSlot, resultByReceipt } from "../../../src/prepare/receipt.js";
import { withReceipt } from "../../../src/prepare/save-receipt.js";
import { skill, tempTree, writeTree } from "../../support/tree.js";
import { changed, MARKER, project, RECORD } from "./project.js";

const FILES = {
  ".kitbag/skills/jam/SKILL.md": skill("jam", { description: "Stone ripe damson plums for jam." }),
  ".kitbag/skills/jam/references/a.md": "one",
  "elsewhere/pie/SKILL.md": skill("pie", { description: "Bake plums." }),
};

/** The stamps of younger files are not believed. */
const settle = () => sleep(60);
const receiptOf = (box, options) => resultByReceipt(receiptSlot({ ...box.options, trust: true, ...options }));

async function steady() {
  const box = project(FILES);
  symlinkSync("../../elsewhere/pie", box.at(".kitbag/skills/pie"));
  await box.prepare();
  await settle();
  const result = await box.prepare();
  expect([result.changes, receiptOf(box)]).toEqual([[], result]);
  return box;
}

function editKeepingSizeAndTime(path, from, to) {
  const { atime, mtime } = statSync(path);
  writeFileSync(path, fs.readFileSync(path, "utf8").replace(from, to));
  utimesSync(path, atime, mtime);
}

function moveBehindLink({ at }, path) {
  renameSync(at(path), at("moved"));
  symlinkSync(at("moved"), at(path));
}

test.each([
  ["a source", ({ at }) => editKeepingSizeAndTime(at(".kitbag/skills/jam/SKILL.md"), "ripe", "sour")],
  ["a resource", ({ at }) => editKeepingSizeAndTime(at(".kitbag/skills/jam/references/a.md"), "one", "two")],
  ["a linked source", ({ at }) => editKeepingSizeAndTime(at("elsewhere/pie/SKILL.md"), "Bake", "Stew")],
  ["a new source", (box) => box.write({ ".kitbag/skills/tart/SKILL.md": skill("tart") })],
  ["a copy", ({ at }) => editKeepingSizeAndTime(at(".claude/skills/jam/references/a.md"), "one", "two")],
  ["a copy's mode", ({ at }) => chmodSync(at(".agents/skills/jam/SKILL.md"), 0o755)],
  ["a lost marker", (box) => box.write({ [`.claude/skills/jam/${MARKER}`]: null })],
  ["a lost record", (box) => box.write({ [RECORD]: null })],
  ["a lost host file", (box) => box.write({ ".codex/config.toml": null })],
  ["a folder that became a link", (box) => moveBehindLink(box, ".claude")],
  ["a killed run's files", ({ at }) => mkdirSync(at(".claude/skills/.kitbag-staging"))],
  ["the settings", ({ at }) => editKeepingSizeAndTime(at("kitbag.json"), '"codex"', '"pi"   ')],
  ["a personal namesake", ({ home }) => writeTree(home, { ".claude/skills/jam/SKILL.md": skill("jam") })],
])("a receipt ends with %s", async (_, change) => {
  const box = await steady();
  change(box);
  expect(receiptOf(box)).toBeUndefined();
});

test("a receipt ends with trust, even where the XDG variables all name one folder", async () => {
  const shared = tempTree({});
  const box = project(FILES, { env: { XDG_CACHE_HOME: shared, XDG_STATE_HOME: shared } });
  const prepare = () => box.prepare({ trust: false });
  await recordTrust(openWorkspace(box.options), [], { repository: true });
  await prepare();
  await settle();
  const result = await prepare();
  expect(receiptOf(box, { trust: false })).toEqual(result);
  await editTrustRecord(openWorkspace(box.options), (record) => ({ ...record, trusted: false }));
  expect(box.said(await prepare())).toContain("HELD_BACK");
});

test("a receipt ends when a missing file can no longer be reached", async () => {
  const box = project();
  const slot = receiptSlot(box.options);
  const result = await withReceipt(slot, async () => {
    readTextIfExists(box.at("folder/file"));
    return { changes: [], diagnostics: [] };
  });
  expect(resultByReceipt(slot)).toEqual(result);
  symlinkSync("folder", box.at("folder"));
  expect(resultByReceipt(slot)).toBeUndefined();
});

/** Paths that a run may look for, from the project or the home folder. */
const ABSENT = [".claude", ".agents/skills", ".claude/settings.json", ".mcp.json", "air.json", "kitbag.lock", ".air"];
const MISHAPS = {
  delete: (path) => rmSync(path, { recursive: true, force: true }),
  write: (path) => writeFileSync(path, "{"),
  chmod: (path) => chmodSync(path, 0o700),
  addSkill: (path) => writeTree(path, { "jam/SKILL.md": skill("jam") }),
  loop: (path) => symlinkSync(path, path),
  dangle: (path) => symlinkSync(`${path}-gone`, path),
  link(path) {
    renameSync(path, `${path}-moved`);
    symlinkSync(`${path}-moved`, path);
  },
};

test("after any change to the project or the home folder, the answer is that of a full run", async () => {
  const steps = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...Object.keys(MISHAPS))), {
    minLength: 12,
    maxLength: 12,
  });
  let compared = 0;
  const property = fc.asyncProperty(steps, async (changes) => {
    const box = await steady();
    const paths = [box.project, box.home].flatMap((top) =>
      [...ABSENT, ...readdirSync(top, { recursive: true }).sort()]
        .filter((path) => !/^\.(cache|git).|locks/.test(path))
        .map((path) => join(top, path)),
    );
    for (const [pick, mishap] of changes) {
      const path = paths[pick % paths.length];
      // Not every mishap fits every path.
      unlessBroken(() => MISHAPS[mishap](path));
      const answer = receiptOf(box);
      if (!answer) return;
      compared++;
      expect(await prepareAnew({ ...box.options, trust: true }), `${mishap} ${path}`).toEqual(answer);
    }
  });
  await fc.assert(property, { numRuns: 12, endOnFailure: true });
  expect(compared).toBeGreaterThan(0);
});

test("a rerun on a receipt lists no folder, and edits after it are delivered or kept", async () => {
  const box = await steady();
  const { readdirSync: real } = fs;
  fs.readdirSync = () => expect.unreachable();
  syncBuiltinESMExports();
  await box.prepare().finally(() => {
    fs.readdirSync = real;
    syncBuiltinESMExports();
  });
  editKeepingSizeAndTime(box.at(".kitbag/skills/jam/references/a.md"), "one", "two");
  editKeepingSizeAndTime(box.at(".claude/skills/pie/SKILL.md"), "Bake", "Stew");
  const result = await box.prepare();
  expect(changed(result)).toEqual(["update .claude/skills/jam", "update .agents/skills/jam"]);
  expect(result.keptEdits).toEqual([".claude/skills/pie/SKILL.md"]);
});

test("a receipt holds only for the same flags and environment, and never for a run that verifies", async () => {
  const box = await steady();
  for (const options of [{ trust: false }, { all: true }, { hosts: ["pi"] }, { env: { ...box.env, A: "1" } }])
    expect(receiptOf(box, options), JSON.stringify(options)).toBeUndefined();
  for (const options of [{ dryRun: true }, { frozen: true }, { secretsFile: "a.json" }])
    expect(receiptSlot({ ...box.options, ...options })).toBeUndefined();
});

test("a run that holds something back leaves no receipt, and a damaged one is ignored", async () => {
  const box = await steady();
  await box.prepare({ trust: false });
  await settle();
  expect(box.said(await box.prepare({ trust: false }))).toContain("HELD_BACK");
  const { path, folders } = receiptSlot({ ...box.options, trust: true });
  expect(readdirSync(join(folders.cache, "receipts"))).toHaveLength(1);
  await box.prepare();
  writeFileSync(path, "damaged");
  expect((await box.prepare()).changes).toEqual([]);
});

test("reads vouch for nothing once a file is too young, or something other than a file was asked", async () => {
  const file = join(tempTree({ a: "old" }), "a");
  const readsOf = async (work) =>
    (
      await watchReads(
        async () => work(),
        () => false,
      )
    ).reads?.stamps.size;
  await settle();
  expect([await readsOf(() => readTextIfExists(file)), await readsOf(witnessOther)]).toEqual([1, undefined]);
  const now = Date.now;
  Date.now = () => statSync(file).ctimeMs + 1;
  const young = await readsOf(() => readTextIfExists(file)).finally(() => {
    Date.now = now;
  });
  expect(young).toBeUndefined();
});

test("skills that --all has read without weighing them are found by the next match, and then by hooks", async () => {
  const box = project(FILES, { env: { KITBAG_TRUST: "1" } });
  await settle();
  await box.prepare({ all: true });
  expect(await (await openLibrary(box.options)).match("damson")).toMatchObject([{ id: "jam" }]);
  await box.prepare({ all: true });
  expect(lastIndex(locate(box.project, box.env)).match("damson", { limit: 1 })).toMatchObject([{ id: "jam" }]);
});
