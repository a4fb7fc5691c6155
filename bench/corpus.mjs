// Lists and loads a corpus of real skills with the built package.
// Usage: node bench/corpus.mjs <folder with skills.jsonl.gz>
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openLibrary } from "../dist/lib/index.js";

const [corpus] = process.argv.slice(2);
if (!corpus) {
  console.error("Give the folder that holds skills.jsonl.gz.");
  process.exit(2);
}

const rowsOf = (bytes) => bytes.toString().trim().split("\n").map(JSON.parse);
const skills = rowsOf(gunzipSync(readFileSync(join(corpus, "skills.jsonl.gz"))));
const scratch = mkdtempSync(join(tmpdir(), "kitbag-bench-"));
const options = { cwd: join(scratch, "project"), env: { HOME: join(scratch, "home") } };

function writeCorpus() {
  mkdirSync(options.cwd);
  for (const { id, text } of skills) {
    const folder = join(options.env.HOME, ".claude/skills", id);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "SKILL.md"), text);
  }
}

async function reportLoading(library) {
  const listed = (await library.list()).filter(({ layer }) => layer === "operator");
  const refusals = [];
  for (const { id } of skills) await library.load(id).catch(({ message }) => refusals.push(`  ${id}: ${message}`));
  console.log(`Of ${skills.length} skills, ${listed.length} list and ${skills.length - refusals.length} load.`);
  for (const refusal of refusals) console.log(refusal);
  const codes = library.diagnostics.map(({ severity, code }) => `${severity} ${code}`);
  for (const code of new Set(codes)) console.log(`  ${codes.filter((other) => other === code).length} × ${code}`);
}

try {
  writeCorpus();
  const library = await openLibrary(options);
  await reportLoading(library);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
