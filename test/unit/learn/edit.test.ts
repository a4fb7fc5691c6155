import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { addPackage } from "../../../src/install/add.js";
import { undo } from "../../../src/install/undo/undo.js";
import { LESSON, learning, merged, reply } from "../../support/learn.js";
import { accept, codes } from "../../support/sandbox.js";
import { readTree, skill, writeTree } from "../../support/tree.js";

const FILE = ".kitbag/skills/cut-release/SKILL.md";
const LONGER = `${LESSON.body}\n3. Push the tag.`;
const OTHER_WORDS = { name: "ship-it", description: "Use to publish.", body: "Upload it.", examples: ["roll it out"] };
const MARKED = { generated: "claude session earlier" };
const shown = async (box, id) => (await (await openLibrary(box.options)).show(id)).skill;
const change = (box, from, to) => writeTree(box.project, { [FILE]: box.files()[FILE].replace(from, to) });

test("a second run on one conversation edits its skill, whatever the model calls it", async () => {
  const box = await learning();
  await box.run(reply());
  const first = box.files();
  expect((await box.run(reply())).status).toBe("unchanged");
  expect((await box.run([reply(OTHER_WORDS), merged(LESSON.body)])).status).toBe("unchanged");
  expect(box.files()).toEqual(first);

  const { status, proposal } = await box.run([reply(OTHER_WORDS), merged(LONGER)]);
  expect([status, proposal.duplicate.foundBy, proposal.touchesHandEdits]).toEqual(["saved", "session", false]);
  expect(proposal.patch).toContain("\n+3. Push the tag.\n");
  expect(Object.keys(box.files())).toEqual(Object.keys(first));
  expect(Object.values(box.files()).join()).toContain("out the door\nroll it out\n");
  const { instructions, hash, generated } = await shown(box, "cut-release");
  expect([instructions, generated.hash]).toEqual([LONGER, hash]);

  await undo(box.options);
  expect(box.files()).toEqual(first);
  await undo(box.options);
  expect(box.files()).toEqual({});
});

test("one conversation can give another procedure, which is still compared with the other skills", async () => {
  const box = await learning({ home: { ".config/kitbag/skills/upload.md": skill("upload") } });
  await box.run(reply());
  const different = '{"different": true}';
  const another = reply({ ...OTHER_WORDS, duplicates: "upload" });
  expect((await box.run([another, different, merged("Both.")])).proposal.duplicate.id).toBe("upload");
  const { draft } = (await box.run([another, different, different], { dryRun: true })).proposal;
  const { status, proposal } = await box.run([], { draft });
  expect([status, proposal.id, proposal.duplicate]).toEqual(["saved", "ship-it", undefined]);
});

test("a project's own ritual is no edit of a built-in and hides none, but a copy of one is held", async () => {
  const box = await learning();
  const { id, description, instructions } = await shown(box, "kitbag-guide");
  const copy = await box.run([reply({ description: `${description} Really.`, body: instructions }), merged("Merged.")]);
  expect([copy.status, copy.proposal.duplicate.held, box.files()]).toEqual(["held", "builtin", {}]);

  const own = reply({ name: id, description, duplicates: id });
  expect(await box.run(own)).toMatchObject({ status: "saved", proposal: { id: "our-kitbag-guide" } });
  expect(await box.run(own, { from: "later.md" })).toMatchObject({ status: "unchanged" });
  expect([box.calls[0].prompt.includes(id), (await shown(box, id)).layer]).toEqual([false, "builtin"]);
});

test("a hand edit is merged from, and stays protected in later runs", async () => {
  const box = await learning();
  await box.run(reply());
  change(box, "metadata:\n", "# Mine.\nmetadata:\n  x-kitbag-triggers: ship\n");
  change(box, "npm test", "PASSWORD=plum-tree-41 npm test");
  const asSent = LONGER.replace("npm test", "PASSWORD=[redacted] npm test");
  const added = await box.run([reply({ body: LONGER }), merged(asSent)], { from: "later.md" });
  expect(box.calls[2].prompt).toContain("PASSWORD=[redacted] npm test");
  expect([added.status, added.proposal.touchesHandEdits]).toEqual(["saved", false]);
  expect(box.files()[FILE]).toMatch(/# Mine.*triggers: ship.*plum-tree-41 npm test.*Push the tag/s);

  const { proposal, diagnostics } = await box.run([reply(), merged(LONGER)], { dryRun: true });
  expect([proposal.touchesHandEdits, codes(diagnostics)]).toEqual([true, ["SKILL_EDITED"]]);
  change(box, "Push the tag", "Push it");
  await expect(box.run([], { draft: proposal.draft })).rejects.toMatchObject({ code: "DRAFT_OUTDATED" });
  rmSync(proposal.duplicate.path, { recursive: true });
  await expect(box.run([], { draft: proposal.draft })).rejects.toMatchObject({ code: "DRAFT_OUTDATED" });
});

test("a skill that is adopted while the question is open is not overwritten", async () => {
  const box = await learning();
  await box.run(reply());
  const confirm = async () => Boolean(change(box, /.*x-kitbag-generated.*\n/, ""));
  await expect(box.run([reply(OTHER_WORDS), merged(LONGER)], { confirm })).rejects.toMatchObject({
    code: "CHANGED_MEANWHILE",
  });
  expect(box.files()[FILE]).not.toContain("Push the tag");
});

test("an adopted skill gets only a patch, which applies; or the lesson gets another id", async () => {
  const box = await learning();
  await box.run(reply());
  change(box, /.*x-kitbag-generated.*\n/, "");
  const adopted = box.files();
  const { status, proposal } = await box.run([reply({ body: "Push the tag." }), merged(LONGER, "Use to: release.")]);
  expect([status, proposal.duplicate.held, box.files()]).toEqual(["held", "unmarked", adopted]);

  const copy = writeTree(join(box.root, "copy"), readTree(proposal.duplicate.path));
  execFileSync("git", ["apply", "-p0"], { cwd: copy, env: box.env, input: proposal.patch });
  expect(readTree(copy)["SKILL.md"]).toBe(proposal.files[0].text);
  expect(proposal.files[0].text).not.toContain("generated");

  await box.run([], { draft: proposal.draft, as: "push-tag" });
  expect((await shown(box, "push-tag")).instructions).toBe("Push the tag.");
  expect(box.files()).toMatchObject(adopted);
});

test.each([
  ["unmarked", "id", { "cut-release.md": skill("cut-release") }, {}],
  ["unmarked", "id", { "other/SKILL.md": skill("other", { fields: { "other-ids": "cut-release" } }) }, {}],
  ["unmarked", "words", { "other/SKILL.md": skill("other", { description: LESSON.description }) }, {}],
  ["unmarked", "words", { "other/SKILL.md": skill("other", { description: "New versions.", body: LONGER }) }, {}],
  ["elsewhere", "model", { "other/SKILL.md": skill("other", { fields: MARKED }) }, { duplicates: "other" }],
])("a skill that is %s, found by %s, is neither written nor shadowed", async (held, foundBy, skills, changes) => {
  const box = await learning();
  const own = writeTree(join(box.home, ".config/kitbag/skills"), { "mine.md": skill("mine"), ...skills });
  const before = readTree(own);
  const { status, proposal } = await box.run([reply(changes), merged("Merged.")]);
  expect({ status, ...proposal.duplicate }).toMatchObject({ status: "held", held, foundBy });
  expect(proposal.patch).toContain("\n+Merged.\n");
  expect([box.files(), readTree(own)]).toEqual([{}, before]);
});

test("a package's skill is not written, even with a mark", async () => {
  const box = await learning();
  const { url } = box.repository("kit", { "cut-release/SKILL.md": skill("cut-release", { fields: MARKED }) });
  await addPackage(url, { ...box.options, prepare: false, confirm: accept });
  const before = box.files();
  const { status, proposal } = await box.run([reply(), merged(LONGER)]);
  expect([status, proposal.duplicate.held, box.files()]).toEqual(["held", "package", before]);
});

test("an untrusted repository's skills reach no model, and its marks count for nothing", async () => {
  const theirs = skill("cut-release", { description: "Their words.", body: "Their words.", fields: MARKED });
  const box = await learning({ project: { [FILE]: theirs } });
  const { status, proposal } = await box.run(reply());
  expect([status, proposal.duplicate.held, box.files()]).toEqual(["held", "untrusted", { [FILE]: theirs }]);
  expect(JSON.stringify([proposal, box.calls.map(({ prompt }) => prompt)])).not.toContain("Their words");

  const saved = await box.run([], { draft: proposal.draft, as: "ours" });
  expect([codes(saved.diagnostics), (await shown(box, "ours")).trusted]).toEqual([["REPOSITORY_UNTRUSTED"], false]);
  expect((await box.run(reply(), { scope: "global" })).status).toBe("saved");
});
