// Reads, loads and ranks a corpus of real skills with the built package.
// Usage: node bench/corpus.mjs <folder with skills.jsonl.gz and dev.jsonl>
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openLibrary } from "../dist/lib/index.js";

const [corpus] = process.argv.slice(2);
if (!corpus) {
  console.error("Give the folder that holds skills.jsonl.gz and dev.jsonl.");
  process.exit(2);
}

const rowsOf = (bytes) => bytes.toString().trim().split("\n").map(JSON.parse);
const skills = rowsOf(gunzipSync(readFileSync(join(corpus, "skills.jsonl.gz"))));
const tasks = rowsOf(readFileSync(join(corpus, "dev.jsonl"))).filter(({ gold }) => gold.length > 0);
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

async function reportRanking(library) {
  const sums = { "Hit@1": 0, "MRR@10": 0, "Recall@10": 0 };
  for (const { task, gold } of tasks) {
    const ids = (await library.match(task, { limit: 10 })).map(({ id }) => id);
    const place = ids.findIndex((id) => gold.includes(id)) + 1;
    sums["Hit@1"] += Number(place === 1);
    sums["MRR@10"] += place && 1 / place;
    sums["Recall@10"] += gold.filter((id) => ids.includes(id)).length / gold.length;
  }
  const figures = Object.entries(sums).map(([name, sum]) => `${name} ${((100 * sum) / tasks.length).toFixed(1)}%`);
  console.log(`On ${tasks.length} tasks: ${figures.join(", ")}`);
}

try {
  writeCorpus();
  const library = await openLibrary(options);
  await reportLoading(library);
  await reportRanking(library);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
