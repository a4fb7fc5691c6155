import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lstatIfExists } from "../../../src/base/files.js";
import { changeBase } from "../../../src/evidence/change-base.js";
import { changesSince } from "../../../src/evidence/changes.js";
import { treeFingerprint } from "../../../src/evidence/fingerprint.js";
import { costlyRuns } from "../../support/depth.js";
import { executable, link, readTree } from "../../support/tree.js";
import { worktree } from "../../support/worktree.js";

// Few names and contents, so that trees recur, and a name is by turns a file, a folder and a link to one.
const edit = fc.record({
  path: fc.constantFrom("a", "a/x", "b", "b/x", "é c"),
  content: fc.constantFrom("1\n", "2\n", "", executable("1\n"), link("b"), null),
});
const command = fc.constantFrom(
  ["add", "--all"],
  ["add", "--intent-to-add", "--all"],
  ["commit", "--quiet", "--allow-empty", "--message", "Change"],
  ["commit", "--quiet", "--allow-empty", "--all", "--message", "Change"],
  ["read-tree", "--empty"],
  ["reset", "--quiet"],
);

const filesOf = ({ project }) =>
  new Map(
    Object.entries(readTree(project)).flatMap(([path, file]) =>
      path.endsWith("/") ? [] : [[path, JSON.stringify(file)]],
    ),
  );

test("through any edits, staging and commits, fingerprints and changes follow the files alone", async () => {
  const [byFiles, byFingerprint] = [new Map(), new Map()];
  const steps = fc.array(fc.oneof(edit, command), { minLength: 8, maxLength: 12 });
  const property = fc.asyncProperty(fc.boolean(), steps, async (hasCommit, sequence) => {
    const box = worktree(hasCommit ? { "a/x": "1\n", "b/x": "2\n" } : undefined);
    const [base, first] = [await changeBase(box.place), filesOf(box)];
    for (const step of sequence) {
      if (Array.isArray(step)) box.run(...step);
      else {
        const [folder, below] = step.path.split("/");
        if (below && !lstatIfExists(box.at(folder))?.isDirectory()) rmSync(box.at(folder), { force: true });
        box.write({ [step.path]: step.content });
      }
      const [files, fingerprint] = [JSON.stringify([...filesOf(box)].sort()), await treeFingerprint(box.place)];
      expect([byFiles.get(files) ?? fingerprint, byFingerprint.get(fingerprint) ?? files]).toEqual([
        fingerprint,
        files,
      ]);
      byFiles.set(files, fingerprint);
      byFingerprint.set(fingerprint, files);
    }
    const last = filesOf(box);
    const differing = [...new Set([...first.keys(), ...last.keys()])].filter(
      (path) => first.get(path) !== last.get(path),
    );
    const changed = (await changesSince(box.place, base)).flatMap(({ path, from }) => (from ? [from, path] : [path]));
    expect(changed.sort()).toEqual(differing.sort());
  });
  await fc.assert(property, costlyRuns(100, 10));
});
