// Times whole processes of the built kitbag against `node -e 0`. Exits 1 if a target is missed.
// Usage: node bench/speed.mjs [folder with skills.jsonl.gz] [--runs 21]
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { corpusSkills, generatedSkills } from "./skills.mjs";

const BIN = fileURLToPath(new URL("../dist/lib/bin.cjs", import.meta.url));
const FLOOR = "node -e 0";
// On Linux, maxRSS starts at the size of the parent process.
const MEMORY_PROBE = `const fs = require("fs");
const peak = () =>
  process.platform === "linux"
    ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]
    : String(process.resourceUsage().maxRSS);
process.on("exit", () => fs.writeFileSync(__filename + ".out", peak()));`;

const {
  positionals: [corpus],
  values,
} = parseArgs({ allowPositionals: true, options: { runs: { type: "string", default: "21" } } });
const runs = Number(values.runs);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kitbag-bench-")));
const memoryProbe = join(scratch, "memory.cjs");

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The environment holds nothing of this machine's, and so no NODE_EXTRA_CA_CERTS. */
function run({ cwd, env }, args, { input, expected = "" } = {}) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input, maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (status !== 0 || !stdout.includes(expected)) throw new Error(`${args.join(" ")} failed:\n${stdout}${stderr}`);
  return { ms, stderr: stderr.toString() };
}

function runForMemory(site, args, options) {
  const result = run(site, ["--require", memoryProbe, ...args], options);
  return { ...result, megabytes: Number(readFileSync(`${memoryProbe}.out`, "utf8")) / 1024 };
}

/** The skills are the operator's. The project has settings and is trusted, as one that uses kitbag would be. */
async function createSite(count) {
  const home = join(scratch, String(count));
  const site = {
    count,
    cwd: join(home, "project"),
    env: { HOME: home, TMPDIR: home },
    skills: join(home, ".claude/skills"),
  };
  write(join(site.cwd, "kitbag.json"), '{ "hosts": ["claude"] }');
  write(
    join(site.cwd, ".kitbag/skills/release/SKILL.md"),
    "---\nname: release\ndescription: Cut a release.\n---\nTag.\n",
  );
  run(site, [BIN, "trust", "--yes"]);
  let number = 0;
  for (const { id, files } of corpus ? corpusSkills(corpus, count) : generatedSkills(count)) {
    for (const [path, text] of Object.entries(files)) write(join(site.skills, id, path), text);
    const description = /^description: (\w.{120,})/m.exec(files["SKILL.md"])?.[1];
    if (++number > 100 && !site.id && description)
      Object.assign(site, { id, task: description.split(" ").slice(0, 16).join(" ") });
  }
  // Files of this very moment are not yet believed to be unchanged.
  await sleep(2100);
  return { ...site, firstIndex: runForMemory(site, [BIN, "match", site.task], { expected: site.id }) };
}

function casesFor(small, large) {
  let conversations = 0;
  const hook = (event) => () =>
    JSON.stringify({ session_id: `s${conversations++}`, cwd: large.cwd, permission_mode: "default", ...event });
  const match = (site) => ({ site, args: [BIN, "match", site.task], expected: site.id });
  const load = (site) => ({ site, args: [BIN, "load", site.id, "--host", "claude"], expected: `# Skill ${site.id}` });
  const command = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
  const read = { file_path: join(large.cwd, "kitbag.json") };
  const afterRead = { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: read, tool_response: {} };
  // One conversation, which has been given its instruction files in the first round.
  const again = () => JSON.stringify({ session_id: "reader", cwd: large.cwd, ...afterRead });
  const prompt = { hook_event_name: "UserPromptSubmit", prompt: large.task };
  const hooked = { site: large, args: [BIN, "hook", "claude"] };
  async function edit() {
    appendFileSync(join(large.skills, large.id, "SKILL.md"), "\nOne more step.\n");
    await sleep(100);
  }
  return [
    { name: FLOOR, site: small, args: ["-e", "0"] },
    { name: "idle hook before a command", ...hooked, input: hook(command), times: 1.3 },
    { name: "idle hook after a read", ...hooked, input: again, times: 1.3 },
    { name: "match, 4,000", ...match(small), times: 3, megabytes: 150 },
    { name: "load, 4,000", ...load(small), times: 3, megabytes: 150 },
    { name: "match, 10,000", ...match(large), times: 5, megabytes: 150 },
    { name: "load, 10,000", ...load(large), times: 5, megabytes: 150 },
    { name: "match after one edit, 10,000", ...match(large), before: edit, times: 2, of: "match, 10,000" },
    // A prompt may start a detached refresh, so the case after it is one without a target.
    { name: "prompt hint, 10,000", ...hooked, input: hook(prompt), expected: large.id, times: 2 },
    { name: "list, 10,000", site: large, args: [BIN, "list"], expected: large.id },
  ];
}

/** Interleaved, so that a busy moment costs every case alike. The first round only warms up and measures memory. */
async function measure(cases) {
  const results = new Map(cases.map(({ name }) => [name, { samples: [] }]));
  for (let round = 0; round <= runs; round++) {
    for (const { name, site, args, input, expected, before } of cases) {
      await before?.();
      const { ms, megabytes } = (round === 0 ? runForMemory : run)(site, args, { input: input?.(), expected });
      if (round === 0) results.get(name).megabytes = megabytes;
      else results.get(name).samples.push(ms);
    }
  }
  for (const result of results.values()) result.ms = result.samples.sort((a, b) => a - b)[runs >> 1];
  return results;
}

function printRow(name, { ms, megabytes }, ratio, target, holds) {
  const cells = [`${ms.toFixed(0)} ms`.padStart(9), ratio.padStart(8), `${megabytes.toFixed(0)} MB`.padStart(8)];
  console.log(`${name.padEnd(29)}${cells.join("")}${target ? `  ${holds ? "pass" : "MISS"}  ${target}` : ""}`);
  if (target && !holds) process.exitCode = 1;
}

function report(cases, results, { firstIndex }) {
  console.log(`Node ${process.versions.node}, ${corpus ? "real" : "generated"} skills, medians of ${runs} runs\n`);
  for (const { name, times, of = FLOOR, megabytes = Infinity } of cases) {
    const result = results.get(name);
    const ratio = result.ms / results.get(of).ms;
    const target = times && `${times} × ${of}${megabytes < Infinity ? `, under ${megabytes} MB` : ""}`;
    printRow(name, result, `${ratio.toFixed(2)} ×`, target, ratio <= times && result.megabytes < megabytes);
  }
  const { ms, megabytes, stderr } = firstIndex;
  const holds = ms < 15_000 && megabytes < 1024 && stderr.includes("Indexing skills");
  printRow("first index, 10,000 (one run)", firstIndex, "", "under 15 s and 1 GB, with progress", holds);
}

try {
  write(memoryProbe, MEMORY_PROBE);
  const [small, large] = [await createSite(4000), await createSite(10_000)];
  const cases = casesFor(small, large);
  report(cases, await measure(cases), large);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

console.log();
const frontend = fileURLToPath(new URL("frontend.mjs", import.meta.url));
if (spawnSync(process.execPath, [frontend], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
