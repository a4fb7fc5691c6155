import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { tempTree } from "../support/tree.js";

const SCRIPT = fileURLToPath(new URL("../../scripts/check-imports.mjs", import.meta.url));

function run(...args) {
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  return { status, problems: stderr.split("\n").filter(Boolean) };
}

const check = (files) => run(SCRIPT, tempTree(files));

test("downward, inner, declared and package imports pass", () => {
  expect(
    check({
      "src/index.ts": 'export * from "./base/a.js";',
      "src/globals.d.ts": "declare const BUILD_ID: string;",
      "src/base/a.ts": 'import "node:fs";\nimport "./cli/b.js";',
      "src/config/a.ts": 'import { a } from "../base/a.js";',
      "src/cli/commands/a.ts": 'import { a } from "../../index.js";\nawait import("../../install/a.js");',
    }),
  ).toEqual({ status: 0, problems: [] });
});

test("comments and strings are not imports", () => {
  const text = `// import "../cli/a.js"\n/**\n * import "../cli/a.js"\n */\nconst a = 'import "../cli/a.js"';`;
  expect(check({ "src/base/a.ts": text })).toEqual({ status: 0, problems: [] });
});

test.each([
  'import { a } from "../cli/a.js";',
  'import "../cli/a.js";',
  "import type { A } from '../cli/a.js';",
  'export * from "../cli/a.js";',
  'export type { A } from "../cli/a.js";',
  'await import(\n  /* lazy */ "../cli/a.js"\n);',
  "await import(`../cli/a.js`);",
  'type A = import("../cli/a.js").A;',
])("an upward import fails: %j", (line) => {
  // The glob and the lone quote must not hide what follows them.
  expect(check({ "src/base/a.ts": `const a = [\`**/*.md\`, /"/];\n${line}\n/* end */` })).toEqual({
    status: 1,
    problems: ['src/base/a.ts:2: "../cli/a.js": goes up from floor 0 to floor 6'],
  });
});

test("a sideways import fails unless it is declared in that direction", () => {
  expect(
    check({ "src/base/deep/a.ts": 'import "../../config/a.js";', "src/mcp/a.ts": 'import "../index.js";' }),
  ).toEqual({
    status: 1,
    problems: [
      'src/base/deep/a.ts:1: "../../config/a.js": base -> config is not declared on floor 0',
      'src/mcp/a.ts:1: "../index.js": mcp -> index.ts is not declared on floor 6',
    ],
  });
});

test("a folder or file on no floor fails, and so does importing it", () => {
  expect(check({ "src/utils/a.ts": "", "src/loose.ts": "", "src/cli/a.ts": 'import "../utils/a.js";' })).toEqual({
    status: 1,
    problems: [
      'src/cli/a.ts:1: "../utils/a.js": utils is on no floor',
      "src/loose.ts: loose.ts is on no floor",
      "src/utils/a.ts: utils is on no floor",
    ],
  });
});

test("declared imports that form a cycle fail", () => {
  const planted = readFileSync(SCRIPT, "utf8").replace("const SAME_FLOOR = [", '$&["ownership", "skill"],');
  const root = tempTree({ "scripts/check-imports.mjs": planted, "src/": "" });
  expect(run(join(root, "scripts/check-imports.mjs"))).toEqual({
    status: 1,
    problems: ["The declared imports form a cycle: ownership -> skill -> ownership"],
  });
});
