import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { applyRecorded } from "../../../src/history/apply-recorded.js";
import { readHistory } from "../../../src/history/read-history.js";
import { sandbox } from "../../support/sandbox.js";
import { executable, link, readTree, writeTree } from "../../support/tree.js";

const apply = (box, changes) =>
  applyRecorded(openWorkspace(box.options), { command: "learn", summary: "A summary", changes });

test("it creates, changes and deletes files, and leaves out those that would not differ", async () => {
  const box = sandbox({ project: { a: executable("old"), b: "gone", same: "" } });
  const run = await apply(box, [
    { path: "a", expected: "old", content: "new" },
    { path: "b", expected: "gone" },
    { path: "c/d", content: "", mode: 0o755 },
    { path: "same", expected: "", content: "" },
  ]);
  expect(readTree(box.project)).toEqual({ a: executable("new"), "c/d": executable(""), same: "" });
  expect(run).toMatchObject({ id: 1, project: box.project, state: "applied" });
  expect(run.files).toEqual([
    { path: join(box.project, "a"), change: "modified" },
    { path: join(box.project, "b"), change: "deleted" },
    { path: join(box.project, "c/d"), change: "created" },
  ]);
  expect(await apply(box, [{ path: "same", expected: "", content: "" }])).toBeUndefined();
});

test.each([
  ["CHANGED_MEANWHILE", { path: "a", expected: "other", content: "x" }],
  ["CHANGED_MEANWHILE", { path: "a", content: "x" }],
  ["CHANGED_MEANWHILE", { path: "missing", expected: "", content: "x" }],
  ["FILE_CHANGED_TWICE", { path: "new/../new/file", content: "x" }],
  ["LINK_OUTSIDE", { path: "out/file", content: "x" }],
  ["LINK_OUTSIDE", { path: "git/file", content: "x" }],
  ["HISTORY_OUT_OF_REACH", { path: "../file", content: "x" }],
  ["FILE_CHANGED_TWICE", { path: "new", content: "x" }],
  ["EEXIST", { path: "a/file", content: "x" }],
])("%s changes nothing: %j", async (code, change) => {
  const project = { a: "old", out: link("../home"), git: link(".git/hooks") };
  const box = sandbox({ project });
  await expect(apply(box, [{ path: "new/file", content: "y" }, change])).rejects.toMatchObject({ code });
  expect(readTree(box.project)).toEqual(project);
});

test("a file that is saved while the run is being readied keeps its edit, and no run is left", async () => {
  const { options, project } = sandbox({ project: { a: "old" } });
  const last = {
    path: "new/b",
    // Asked for only once `a` has been read.
    get content() {
      writeTree(project, { a: "mine" });
      return "b";
    },
  };
  const changes = [{ path: "a", expected: "old", content: "new" }, last];
  const applying = applyRecorded(openWorkspace(options), { command: "learn", summary: "", changes });
  await expect(applying).rejects.toMatchObject({ code: "CHANGED_MEANWHILE" });
  expect([readTree(project), (await readHistory(options)).runs]).toEqual([{ a: "mine" }, []]);
});
