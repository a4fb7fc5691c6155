import { appendFileSync, readFileSync, renameSync, rmSync, statSync, truncateSync, utimesSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { presentArtifact } from "../../../src/artifact/present.js";
import { renderArtifact } from "../../../src/artifact/render.js";
import { listArtifacts, showArtifact } from "../../../src/artifact/show.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { evidenceFolder } from "../../../src/evidence/folders.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { link, readTree, writeTree } from "../../support/tree.js";

const SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
const render = async (box, path, options) => (await renderArtifact(path, { ...box.options, ...options })).artifact;
const listed = async (box, key) => (await listArtifacts(box.options)).artifacts.map((artifact) => artifact[key]);
const storeOf = (box) => join(evidenceFolder(openWorkspace(box.options), "artifacts"), "artifacts.json");

test("an id depends on the path and the content, and on nothing else", async () => {
  const project = { "out/a b.PNG": "abc", "out/copy.png": "abc", "latest.png": link("out/a b.PNG") };
  const [box, clone] = [sandbox({ project }), sandbox({ project })];
  const first = await render(box, "out/a b.PNG");
  expect(first).toEqual({
    id: "61437ecd8c60",
    kind: "image",
    path: "out/a b.PNG",
    hash: SHA256_OF_ABC,
    bytes: 3,
    renderedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    workflow: null,
    status: "current",
    fileUrl: `file://${box.project}/out/a%20b.PNG`,
  });
  await render(box, "./a b.PNG", { cwd: join(box.project, "out") });
  await render(box, join(box.project, "latest.png"));
  expect([await listed(box, "id"), await listed(clone, "id")]).toEqual([[first.id], []]);
  expect((await render(clone, "out/a b.PNG")).id).toBe(first.id);
  expect((await render(box, "out/copy.png")).id).not.toBe(first.id);
  expect(readTree(box.project)).toEqual(project);
});

test("the kind comes from the ending", async () => {
  const kinds = { "a.svg": "image", "a.mov": "video", "a.pdf": "document", "a.htm": "page", png: "other" };
  for (const [path, kind] of Object.entries(kinds)) {
    expect(await render(sandbox({ project: { [path]: "x" } }), path)).toMatchObject({ kind });
  }
});

test.each([
  ["../home/a.png", "ARTIFACT_OUTSIDE"],
  ["out.png", "ARTIFACT_OUTSIDE"],
  [".git/HEAD", "ARTIFACT_OUTSIDE"],
  ["none.png", "PATH_NOT_FOUND"],
  ["site", "FILE_UNREADABLE"],
  ["empty.mp4", "ARTIFACT_EMPTY"],
])("render refuses %s", async (path, code) => {
  const project = { "out.png": link("../home/a.png"), "site/": "", "empty.mp4": "" };
  const box = sandbox({ home: { "a.png": "x" }, project });
  await expect(render(box, path)).rejects.toMatchObject({ code });
  expect(await listed(box, "id")).toEqual([]);
});

test("a file that is still being written is refused, and hashed whole once it is done", async () => {
  const box = sandbox({ project: { "a.mp4": "" } });
  const file = join(box.project, "a.mp4");
  truncateSync(file, 3 * 2 ** 20);
  const early = render(box, "a.mp4");
  appendFileSync(file, "end");
  await expect(early).rejects.toMatchObject({ code: "ARTIFACT_CHANGED" });
  expect(await render(box, "a.mp4")).toMatchObject({
    hash: "224aecff2c0af98c6504162c8e11aff292cdb6d7ded73f3878af8dcfaafb08ef",
    bytes: 3 * 2 ** 20 + 3,
  });
});

test("list, show and present follow the content, whatever its size and date", async () => {
  const box = sandbox({ project: { "out/a.png": "abc" } });
  const file = join(box.project, "out/a.png");
  utimesSync(file, 1000, 1000);
  // Only then does list go by the file's stamp.
  await sleep(60);
  const { id } = await render(box, "out/a.png");
  async function verdicts() {
    const shown = await showArtifact(id, box.options);
    const presented = await presentArtifact(id, box.options).catch((error) => error);
    const [status] = await listed(box, "status");
    return [status, shown.artifact.status, ...codes(shown.diagnostics), presented.method ?? presented.code];
  }
  const CURRENT = ["current", "current", "static"];
  const CHANGED = ["changed", "changed", "ARTIFACT_CHANGED", "ARTIFACT_CHANGED"];
  expect(await verdicts()).toEqual(CURRENT);

  await writeFile(file, "abd");
  utimesSync(file, 1000, 1000);
  expect([statSync(file).mtimeMs, await verdicts()]).toEqual([1_000_000, CHANGED]);
  await writeFile(file, "abc");
  expect(await verdicts()).toEqual(CURRENT);

  renameSync(join(box.project, "out"), join(box.home, "out"));
  expect(await verdicts()).toEqual(["missing", "missing", "ARTIFACT_MISSING", "ARTIFACT_MISSING"]);
  writeTree(box.project, { out: link("../home/out") });
  expect(await verdicts()).toEqual(CHANGED);
});

test("a reference is an id, its start, or a path, which means the last render", async () => {
  const box = sandbox({ project: { "out/a.png": "one", "out/b c.png": "x" } });
  const old = await render(box, "out/a.png");
  writeTree(box.project, { "out/a.png": "two" });
  const { id } = await render(box, "out/a.png");
  const find = (typed) =>
    showArtifact(typed, { ...box.options, cwd: join(box.project, "out") }).then(
      ({ artifact }) => artifact.id,
      ({ hint }) => hint,
    );
  expect(await Promise.all([old.id.slice(0, 4).toUpperCase(), "a.png", "out/a.png"].map(find))).toEqual([
    old.id,
    id,
    id,
  ]);
  expect(await Promise.all(["b c.png", `x${id.slice(1)}`, ""].map(find))).toEqual([
    "Run `kitbag artifact render 'b c.png'` first.",
    `Did you mean ${id}?`,
    "See `kitbag artifact list`.",
  ]);
});

test("a render outside any workflow keeps the one that was noted", async () => {
  const box = sandbox({ project: { "a.png": "x" } });
  const noted = async (workflow) => (await render(box, "a.png", { workflow })).workflow;
  expect([await noted("a1"), await noted(undefined), await noted("b2")]).toEqual(["a1", "a1", "b2"]);
});

test("the oldest of 200 makes room, and is named", async () => {
  const box = sandbox({ project: { "a.png": "x", "b.png": "x" } });
  await render(box, "a.png");
  const [record] = JSON.parse(readFileSync(storeOf(box), "utf8")).artifacts;
  const artifacts = Array.from({ length: 200 }, (_, at) => ({ ...record, id: `same${at}` }));
  await writeFile(storeOf(box), JSON.stringify({ version: 1, artifacts }));
  const { artifact, diagnostics } = await renderArtifact("b.png", box.options);
  expect(diagnostics).toMatchObject([{ code: "ARTIFACT_DROPPED", message: expect.stringContaining("same199") }]);
  expect(await listed(box, "id")).toEqual([artifact.id, ...artifacts.slice(0, 199).map(({ id }) => id)]);
  await expect(showArtifact("same", box.options)).rejects.toMatchObject({ code: "ARTIFACT_AMBIGUOUS" });
});

test.each([
  ['{ "version": 2 }', "ARTIFACTS_NEWER"],
  ['{ "version": 1, "artif', "ARTIFACTS_INVALID"],
])("the store %s is an error, and is left as it is", async (text, code) => {
  const box = sandbox({ project: { "a.png": "x" } });
  const path = storeOf(box);
  await writeFile(path, text);
  await expect(listArtifacts(box.options)).rejects.toMatchObject({ code, path });
  await expect(render(box, "a.png")).rejects.toMatchObject({ code, path });
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("one path that cannot be read costs the list no other", async () => {
  const box = sandbox({ project: { "out/a.png": "x", "b.png": "x" } });
  await render(box, "out/a.png");
  await render(box, "b.png");
  rmSync(join(box.project, "out"), { recursive: true });
  writeTree(box.project, { out: link("out") });
  expect(await listArtifacts(box.options)).toMatchObject({
    artifacts: [{ status: "current" }, { status: "missing" }],
    diagnostics: [{ code: "FILE_SYSTEM", severity: "warning" }],
  });
});
