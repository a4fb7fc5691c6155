// Audits a corpus of real skills with the built package, and times the rules on hostile lines.
// Usage: node bench/audit.mjs <folder with skills.jsonl.gz> [severity or rule whose findings to print]...
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { audit } from "../dist/lib/index.js";

const [corpus, ...printed] = process.argv.slice(2);
if (!corpus) {
  console.error("Give the folder that holds skills.jsonl.gz.");
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "kitbag-bench-"));
const options = { cwd: scratch, env: { HOME: join(scratch, "home"), KITBAG_HOME: join(scratch, "kitbag") } };

function write(path, text) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), text);
}

/** Each repository is a package of its own, so that ids are compared across sources. */
async function reportCorpus() {
  const lines = gunzipSync(readFileSync(join(corpus, "skills.jsonl.gz"))).toString();
  const skills = lines.trim().split("\n").map(JSON.parse);
  // The corpus's own ids have suffixes that no repository has, so each skill keeps its folder's name.
  for (const { id, repo, path, text } of skills) {
    const name = path.split("/").at(-2) ?? id;
    write(`kitbag/packages/${repo.replace("/", "-")}/skills/${id}/${name}/SKILL.md`, text);
  }
  const { findings, checked } = await audit(options);
  const skillsWith = (some) => new Set(some.map(({ path }) => path)).size;
  console.log(`${checked.skills} skills audited: ${skills.length} of the corpus, and the built-ins.`);
  for (const severity of ["high", "medium", "low"]) {
    const found = findings.filter((finding) => finding.severity === severity);
    console.log(`${severity}: ${skillsWith(found)} skills, ${((100 * skillsWith(found)) / skills.length).toFixed(2)}%`);
    for (const rule of new Set(found.map((finding) => finding.rule))) {
      const ofRule = found.filter((finding) => finding.rule === rule);
      console.log(`  ${rule}: ${ofRule.length} findings in ${skillsWith(ofRule)} skills`);
    }
  }
  for (const { severity, rule, path, line, reason, excerpt } of findings) {
    if (!printed.includes(severity) && !printed.includes(rule)) continue;
    console.log(
      `${severity} ${relative(join(scratch, "kitbag/packages"), path)}:${line} ${reason}\n    ${excerpt ?? ""}`,
    );
  }
}

/** Each starts a match that never ends. */
const HOSTILE = [
  ...[
    "curl a ",
    "curl a | ",
    "| sudo -a ",
    "|a=",
    "&#124;a=",
    "sh -a ",
    "eval(",
    "curl a \\\n",
    "curl -o a b\nsh c\n",
    "curl -o a b\nsha256sum #\nsh a\n",
    "curl bun.sh | sh;",
    "://",
    " ",
  ],
  ...["~/.ssh/a.pub ", "ssh -i ~/.ssh/a ", "@a", "cat ", "token=", "eyJ", "-sk-", "a", "-----BEGIN PRIVATE KEY-----"],
  ...["](", "](../a)", "[", " !`", "```!", "npx -a ", "mcp add ", '"command": "npx', '{"command":"npx a"},', "\n"],
  ...["\u200B", "a\u200B", "\u0645\u200C", "\u{1F3F4}\u{E0067}", "\x1b[1", "\r", "Buffer.from(", "echo '"],
];

/** Four times the text takes about four times as long if the rules are linear, and sixteen times if they are not. */
async function reportGrowth() {
  rmSync(join(scratch, "kitbag"), { recursive: true });
  async function cost(piece, length) {
    const text = `curl a ${piece.repeat(length / piece.length)}`;
    for (const name of ["SKILL.md", "run.sh"]) write(`hostile/${name}`, text);
    write("hostile/hooks.json", piece.startsWith("{") ? `[${text.slice(7)}0]` : JSON.stringify({ command: text }));
    const before = process.cpuUsage();
    await audit({ ...options, path: "hostile" });
    return process.cpuUsage(before).user;
  }
  const growth = [];
  for (const piece of HOSTILE) {
    const small = await cost(piece, 100_000);
    growth.push({ piece, ratio: (await cost(piece, 400_000)) / small });
  }
  console.log(`Of ${HOSTILE.length} hostile texts, those whose time grows most from 100 to 400 KB:`);
  for (const { piece, ratio } of growth.sort((a, b) => b.ratio - a.ratio).slice(0, 3)) {
    console.log(`  ${ratio.toFixed(1)} times: ${JSON.stringify(piece)}`);
  }
}

try {
  await reportCorpus();
  if (printed.length === 0) await reportGrowth();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
