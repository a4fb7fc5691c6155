import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidenceFolder } from "../../../../src/evidence/folders.js";
import { visualEvidence } from "../../../../src/frontend/review/evidence.js";
import { buildPackage } from "../../../../src/frontend/review/package.js";
import { reviewFrontend, startWorkflow } from "../../../../src/index.js";
import { fakeHost } from "../../../support/agent.js";
import { codes } from "../../../support/sandbox.js";
import { link } from "../../../support/tree.js";
import { storeRender, visualReply } from "../../../support/visual.js";
import { worktree } from "../../../support/worktree.js";

/** `script` is the scores of each review in turn, or a fake host's script. */
async function rendered(script, files = {}) {
  const box = worktree({ "app.css": ":root { --ink: #123456 }", ...files });
  const { calls } = await fakeHost(box, Array.isArray(script) ? () => visualReply(script.shift()) : script);
  let edits = 0;
  const edit = () => box.write({ "notes.txt": `${++edits}` });
  const review = (more) => reviewFrontend({ ...box.options, ...more });
  const evidence = (options) => visualEvidence(box.place, options);
  return { ...box, calls, edit, review, evidence, report: await storeRender(box) };
}

test("the reviewer gets the images and, as fenced data, the measurements, brief, profile and brand guide", async () => {
  const box = await rendered([{}], { "brief.md": "For night dispatchers.", "brand/BRAND.md": "Never purple." });
  const problem = {
    kind: "axe",
    rule: "region",
    severity: "advisory",
    route: "/",
    widths: [390],
    message: "No\nlandmark",
  };
  const { screenshots } = await storeRender(box, { problems: [problem] });

  expect(await box.review({ brief: "brief.md" })).toMatchObject({
    passed: true,
    asked: true,
    review: { verdict: "pass", brief: "brief.md", host: "claude", routes: ["/"] },
    diagnostics: [],
  });
  const [{ prompt, images, access, cwd }] = box.calls;
  expect([access, cwd.startsWith(box.project)]).toEqual(["none", false]);
  expect(images).toEqual(screenshots.map(({ path }) => readFileSync(path)));
  const [, , fenced] = /^<(visual-package-\w+)>\n(.*)\n<\/\1>$/ms.exec(prompt);
  const parts = ["/ at 390 px: axe region: No landmark", "For night dispatchers.", "--ink: #123456", "Never purple."];
  expect(parts.filter((part) => !fenced.includes(part))).toEqual([]);
  expect(await box.evidence()).toMatchObject({ status: "stale", reason: expect.stringContaining("brief") });
  expect(box.run("status", "--porcelain")).toBe("");
});

test("an edit that shows nothing makes a pass stale, and it is carried over with no model", async () => {
  const box = await rendered([{}]);
  expect(await box.evidence()).toMatchObject({ passed: false, status: "missing" });
  await box.review();
  expect(box.calls[0].prompt).toContain("## Design brief\nThere is none.");
  await storeRender(box);
  expect(await box.review()).toMatchObject({ passed: true, asked: false, review: { carriedOver: false } });

  box.edit();
  expect(await box.evidence()).toMatchObject({ passed: false, status: "stale" });
  await storeRender(box);
  expect(await box.evidence()).toMatchObject({
    passed: false,
    status: "stale",
    reason: "The tree has changed since the visual review: notes.txt",
  });
  expect(await box.review()).toMatchObject({ passed: true, asked: false, review: { carriedOver: true } });
  expect(await box.evidence()).toMatchObject({ passed: true });
  expect(box.calls).toHaveLength(1);

  const { screenshots } = await storeRender(box);
  writeFileSync(screenshots[0].path, "altered");
  expect(await box.evidence()).toMatchObject({ passed: false });
  await storeRender(box, { look: 2 });
  expect(await box.evidence()).toMatchObject({
    status: "stale",
    reason: "The latest render is not what the reviewer saw",
  });
});

test("a pass does not hold under another brand guide, even one that git ignores", async () => {
  const box = await rendered([{}, { hierarchy: 3 }], { ".gitignore": "brand", "brand/BRAND.md": "Any\ncolour." });
  await box.review();
  box.write({ "brand/BRAND.md": "Any\r\ncolour.\r\n" });
  expect(await box.evidence()).toMatchObject({ passed: true });
  box.write({ "brand/BRAND.md": "Never blue." });
  expect(await box.evidence()).toMatchObject({ passed: false, reason: expect.stringContaining("brand guide") });
  expect(await box.review()).toMatchObject({ passed: false, asked: true });
});

test("a score of 3 fails, and stands until the screens change", async () => {
  const box = await rendered([{ hierarchy: 3 }, {}]);
  const failed = { passed: false, status: "failed", review: { scores: { hierarchy: 3 } } };
  expect(await box.review()).toMatchObject({ ...failed, diagnostics: [{ code: "VISUAL_REVIEW_FAILED" }] });
  expect(await box.review()).toMatchObject({ ...failed, asked: false });
  box.edit();
  await storeRender(box);
  expect(await box.review()).toMatchObject({
    ...failed,
    reason: "The screenshots are the same as those that failed: hierarchy 3",
  });
  await storeRender(box, { look: 2 });
  expect(await box.review()).toMatchObject({ passed: true, asked: true });
});

test("an edit during the review opens nothing, and does not throw the verdict away", async () => {
  const box = await rendered(() => {
    box.edit();
    return visualReply({ hierarchy: 2 });
  });
  expect(await box.review()).toMatchObject({ passed: false, status: "stale" });
  box.write({ "notes.txt": null });
  expect(await box.evidence()).toMatchObject({ status: "failed" });
});

test("a workflow gives the brief and three rounds, of which a refused reply uses none", async () => {
  const script = [{ hierarchy: 9 }, ...Array(3).fill({ hierarchy: 3 })];
  const box = await rendered(script);
  await startWorkflow({ ...box.options, task: "Restyle the orders page" });
  await storeRender(box);
  await expect(box.review()).rejects.toMatchObject({ code: "AGENT_REPLY_INVALID" });
  expect(await box.evidence()).toMatchObject({ status: "missing" });

  const results = [];
  for (const look of [1, 2, 3]) {
    box.edit();
    await storeRender(box, { look });
    const { review, diagnostics } = await box.review({ brief: "other.md" });
    results.push([review.round, ...codes(diagnostics)]);
  }
  expect(results).toEqual([
    [1, "BRIEF_IGNORED", "VISUAL_REVIEW_FAILED"],
    [2, "BRIEF_IGNORED", "VISUAL_REVIEW_FAILED"],
    [3, "BRIEF_IGNORED", "VISUAL_ROUNDS_SPENT"],
  ]);
  expect(box.calls[1].prompt).toContain("Restyle the orders page");
  box.edit();
  await storeRender(box, { look: 4 });
  await expect(box.review()).rejects.toMatchObject({ code: "VISUAL_ROUNDS_SPENT" });
  expect(box.calls).toHaveLength(4);
});

test("no model is asked with an unusable brief, an altered screenshot, a damaged record or nothing to render", async () => {
  const files = { "empty.md": " \n", "long.md": "a".repeat(131_073), "wide.md": Buffer.from("\uFEFFa", "utf16le") };
  const box = await rendered([], { ...files, "out.md": link("../home") });
  const faults = {
    "none.md": "BRIEF_MISSING",
    "empty.md": "BRIEF_EMPTY",
    "long.md": "LIMIT_EXCEEDED",
    "wide.md": "NOT_UTF8",
    "out.md": "LINK_OUTSIDE",
  };
  for (const [brief, code] of Object.entries(faults))
    await expect(box.review({ brief })).rejects.toMatchObject({ code });

  const folder = evidenceFolder(box.place, "visual");
  expect(readdirSync(folder)).toEqual([]);
  const record = join(folder, "000000000000001-00000000.asked.json");
  writeFileSync(record, "{");
  await expect(box.review()).rejects.toMatchObject({ code: "VISUAL_REVIEW_INVALID", path: record });

  writeFileSync(box.report.screenshots[1].path, "altered");
  expect(() => buildPackage({ report: box.report, profile: "" })).toThrow(
    expect.objectContaining({ code: "RENDER_DAMAGED" }),
  );
  await expect(box.review({ trust: true })).rejects.toMatchObject({ code: "RENDER_NOT_PASSED" });
  expect(box.calls).toEqual([]);
});
