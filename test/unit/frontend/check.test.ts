import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeFrontendCheck } from "../../../src/cli/describe/frontend-check.js";
import { emptyTree } from "../../../src/evidence/objects.js";
import { checkFrontend } from "../../../src/frontend/check/check.js";
import { LIMITS } from "../../../src/frontend/check/limits.js";
import { NO_ALT, UNPARSABLE } from "../../support/frontend-check.js";
import { codes } from "../../support/sandbox.js";
import { worktree } from "../../support/worktree.js";

const places = ({ findings }) => findings.map(({ path, line, changed }) => [`${path}:${line}`, changed]);

function lowerLimit(name, value) {
  const usual = { ...LIMITS };
  LIMITS[name] = value;
  onTestFinished(() => void Object.assign(LIMITS, usual));
}

test("the change is checked by default, and a whole scan tells which findings lie in it", async () => {
  const box = worktree({ "old.html": NO_ALT, "gone.html": `<p>Gone</p>${NO_ALT}`, "edited.html": "" });
  box.run("checkout", "--quiet", "-b", "work");
  box.write({ "committed.html": `\n${NO_ALT}`, "gone.html": null });
  box.commit();
  box.write({ "edited.html": `\n\n${NO_ALT}`, "new.html": NO_ALT, "new.test.tsx": UNPARSABLE, "notes.md": NO_ALT });
  const changed = [
    ["committed.html:2", true],
    ["edited.html:3", true],
    ["new.html:1", true],
  ];

  const result = await checkFrontend(box.place);
  expect(result).toMatchObject({ verdict: "failed", scope: "changed", base: box.base, checked: 3 });
  expect([places(result), codes(result.diagnostics)]).toEqual([changed, ["FILES_SKIPPED"]]);
  expect(places(await checkFrontend(box.place, { base: "HEAD" }))).toEqual(changed.slice(1));
  expect(places(await checkFrontend(box.place, { all: true, base: "main" }))).toEqual([
    ...changed,
    ["old.html:1", false],
  ]);
  expect(await checkFrontend(box.place, { base: emptyTree("sha1") })).toMatchObject({ checked: 4 });
  await expect(checkFrontend(box.place, { base: "mian" })).rejects.toMatchObject({ code: "BASE_UNKNOWN" });
});

test("Sass and Stylus never pass, and the rest of a component that holds them gives its findings", async () => {
  const box = worktree();
  box.write({ "a.sass": "a\n  top: 0", "b.styl": "a\n  top 0" });
  expect(await checkFrontend(box.place)).toMatchObject({
    verdict: "incomplete",
    unchecked: [{ path: "a.sass" }, { path: "b.styl" }],
    diagnostics: Array(2).fill({ hint: expect.stringContaining("no parser") }),
  });

  const markup = `<template>${NO_ALT}\n<button class="outline-none">Save</button></template>`;
  box.write({ "c.vue": `${markup}\n<style lang="sass">button:focus\n  color: red</style>` });
  const result = await checkFrontend(box.place, { paths: ["c.vue"] });
  expect(result).toMatchObject({ verdict: "failed", checked: 0, unchecked: [{ path: "c.vue", line: 4 }] });
  expect(result.findings.map(({ rule }) => rule)).toEqual(["a11y/image-alt"]);
  box.write({ "d.vue": '<template lang="pug">p Hello</template>' });
  expect((await checkFrontend(box.place, { paths: ["c.vue", "d.vue"] })).diagnostics).toMatchObject(
    Array(2).fill({ hint: expect.stringContaining("no parser") }),
  );
  expect(JSON.stringify(describeFrontendCheck(result, { cwd: box.project, full: true }))).toContain(
    "(1 blocking) in 1 file. 1 file could not",
  );
});

test("outside git, only the change cannot be checked", async () => {
  const box = worktree();
  box.write({ "a.html": NO_ALT });
  rmSync(box.at(".git"), { recursive: true });
  const place = box.placeAt(box.project);
  await expect(checkFrontend(place)).rejects.toMatchObject({ hint: expect.stringContaining("--all") });
  for (const scope of [{ all: true }, { paths: ["a.html"] }])
    expect(places(await checkFrontend(place, scope))).toEqual([["a.html:1", undefined]]);
});

test("a file gives the same lines however it was saved, and its evidence is short and safe to print", async () => {
  const box = worktree();
  const page = `<p>One</p>\n<img width="1" height="1" src="\x1b[2J\u202e${"a".repeat(500)}.png">\n`;
  box.write({ "a.html": page, "b.html": `\uFEFF${page.replaceAll("\n", "\r\n")}` });
  const { findings } = await checkFrontend(box.place, { all: true });
  expect(findings).toMatchObject(
    Array(2).fill({ rule: "a11y/image-alt", line: 2, evidence: expect.stringMatching(/^<img [ -~…]{20,195}$/) }),
  );
});

test("a file that cannot be read or parsed is no pass, and costs no other", async () => {
  const box = worktree();
  lowerLimit("fileBytes", 100_000);
  box.write({
    "broken.tsx": UNPARSABLE,
    "deep.jsx": `<a b={${"(".repeat(20_000)}1${")".repeat(20_000)}} />`,
    "fine.html": "<p>Fine</p>",
    "large.css": " ".repeat(100_001),
    "wide.html": Buffer.from(`\uFEFF${NO_ALT}`, "utf16le"),
  });
  expect(await checkFrontend(box.place, { all: true })).toMatchObject({
    verdict: "incomplete",
    checked: 1,
    unchecked: [
      { path: "broken.tsx", line: expect.any(Number), waived: false },
      { path: "deep.jsx", reason: expect.stringMatching(/nested too deeply/) },
      { path: "large.css", reason: "it has 100,001 bytes, and the limit for one file is 100,000 bytes" },
      { path: "wide.html", reason: expect.stringContaining("not UTF-8") },
    ],
    diagnostics: ["Correct", "Correct", "Split", "UTF-8"].map((fix) => ({
      severity: "error",
      hint: expect.stringMatching(`${fix}.*scan/unchecked`),
    })),
  });
});

test.each(["files", "findings", "walkedEntries"])("a scan that reaches its limit of %s is no pass", async (limit) => {
  const box = worktree();
  const sheet = "a { font-family: Inter }";
  box.write({ "a/a.css": sheet, "b/b.css": sheet });
  rmSync(box.at(".git"), { recursive: true });
  const check = () => checkFrontend(box.placeAt(box.project), { all: true });
  expect(await check()).toMatchObject({ verdict: "passed", truncated: false, findings: { length: 2 } });
  lowerLimit(limit, 1);
  expect(await check()).toMatchObject({
    verdict: "incomplete",
    truncated: true,
    diagnostics: [{ code: "LIMIT_EXCEEDED", message: expect.stringContaining("limit of 1 f") }],
  });
});

test("a minified sheet is skipped unless it is named, and one with a long line is not", async () => {
  const box = worktree();
  box.write({
    "bundle.css": "a{color:red}".repeat(200),
    "icon.css": `a {\n  mask: url(data:,${"a".repeat(9000)});\n}`,
  });
  expect(await checkFrontend(box.place, { all: true })).toMatchObject({
    checked: 1,
    skipped: [{ path: "bundle.css", reason: "minified" }],
  });
  expect(await checkFrontend(box.place, { paths: ["bundle.css"] })).toMatchObject({ checked: 1, skipped: [] });
});

test("a plain script is checked if it builds an interface, or is named", async () => {
  const box = worktree();
  box.write({
    "page.js": `export default () => (\n  ${NO_ALT.replace(">", " />")});`,
    "styled.ts": 'import styled from "styled-components";',
    "menu.mjs": 'document.querySelector("nav");',
    "server.ts": "const of = <T>(value: T) => value;\nnot code at all",
    "server.test.js": 'import "react";',
    "types.d.ts": 'import "react";',
  });
  const result = await checkFrontend(box.place);
  expect(result).toMatchObject({ checked: 3, findings: [{ path: "page.js", line: 2 }], diagnostics: [] });
  expect(await checkFrontend(box.place, { paths: ["server.ts"] })).toMatchObject({ unchecked: [{ line: 2 }] });
});

test("a partial clone that lacks the base's version of a file is checked all the same", async () => {
  const box = worktree({ "edited.html": "<p>Old</p>", "moved.html": NO_ALT });
  box.write({ "edited.html": `\n${NO_ALT}`, "moved.html": null, "here.html": NO_ALT });
  box.commit();
  box.run("config", "uploadpack.allowFilter", "true");
  const clone = join(box.root, "clone");
  box.run("clone", "--quiet", "--filter=blob:none", `file://${box.project}`, clone);
  expect(places(await checkFrontend(box.placeAt(clone), { base: box.base }))).toEqual([
    ["edited.html:2", true],
    ["here.html:1", true],
  ]);
});
