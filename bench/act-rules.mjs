// Compares the frontend rules with the W3C's ACT test cases, using the built package.
// Usage: node bench/act-rules.mjs <folder with testcases.json>
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { checkFrontend } from "../dist/lib/index.js";

const NEAREST_ACT_RULES = {
  "a11y/image-alt": ["23a2a8", "59796f"],
  "a11y/viewport-zoom": ["b4f0c3"],
  "a11y/media-autoplay": ["80f0bf", "4c31df", "aaa1bf"],
  "a11y/focus-visible": ["oj04fd"],
  "ux/placeholder-only-control": ["e086e5"],
  "form/autocomplete": ["73f2c2"],
};

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Give the folder that holds testcases.json.");
  process.exit(2);
}

const { testcases } = JSON.parse(readFileSync(join(folder, "testcases.json"), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "kitbag-bench-"));

async function fires(rule, { relativePath }) {
  const options = { cwd: scratch, env: { HOME: scratch }, paths: [resolve(folder, relativePath)] };
  const { checked, findings } = await checkFrontend(options);
  if (checked !== 1) throw new Error(`${relativePath} was not checked`);
  return findings.some((finding) => finding.rule === rule);
}

try {
  for (const [rule, ids] of Object.entries(NEAREST_ACT_RULES)) {
    for (const id of ids) {
      const cases = testcases.filter(({ ruleId }) => ruleId === id);
      const disagreements = [];
      for (const one of cases) if ((await fires(rule, one)) !== (one.expected === "failed")) disagreements.push(one);
      console.log(`${rule} and ${id}: ${cases.length - disagreements.length} of ${cases.length} agree`);
      for (const { expected, testcaseTitle, relativePath } of disagreements) {
        console.log(`  ${expected === "failed" ? "silent" : "fires "}  ${testcaseTitle}  ${relativePath}`);
      }
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
