import { chmodSync, chownSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProject } from "../../../src/config/project.js";
import { tempTree } from "../../support/tree.js";

const STRANGER = 54_321;

// Only root can give a file away.
test.runIf(process.getuid?.() === 0).each([
  ["your own kitbag.json", { "kitbag.json": "{}" }, [], 0o1777, ""],
  ["another's kitbag.json", { "kitbag.json": "{}" }, ["kitbag.json"], 0o755, "work"],
  ["the kitbag.json of the working directory's owner", { "kitbag.json": "{}" }, ["kitbag.json", "work"], 0o755, ""],
  [
    "another's .git, where everyone can write",
    { ".git/": "", "kitbag.json": "{}" },
    [".git", "kitbag.json"],
    0o1777,
    "work",
  ],
  ["a checkout that another made", { ".git/": "", "kitbag.json": "{}" }, [".git", "kitbag.json"], 0o775, ""],
])("the project below %s", (_name, files, given, mode, root) => {
  const parent = tempTree({ "work/": "", ...files });
  chmodSync(parent, mode);
  for (const name of given) chownSync(join(parent, name), STRANGER, STRANGER);
  const expected = join(parent, root);
  expect(findProject(join(parent, "work"), tempTree())).toMatchObject({ root: expected, repositoryRoot: expected });
});
