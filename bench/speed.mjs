// Times whole processes of the built kitbag against `node -e 0`. Exits 1 if a target is missed.
// Usage: node bench/speed.mjs [folder with skills.jsonl.gz] [--runs 21]
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { corpusSkills, generatedSkills } from "./skills.mjs";
import { BIN, median, scratchFolder, timed, verdict, withMemory, write } from "./timing.mjs";

const FLOOR = "node -e 0";

const {
  positionals: [corpus],
  values,
} = parseArgs({ allowPositionals: true, options: { runs: { type: "string", default: "21" } } });
const runs = Number(values.runs);
const scratch = scratchFolder();

/** The environment holds nothing of this machine's, and so no NODE_EXTRA_CA_CERTS. */
function run({ cwd, env }, args, { input, expected = "" } = {}) {
  const result = timed(process.execPath, args, { cwd, env, input });
  if (!result.stdout.includes(expected)) throw new Error(`${args.join(" ")} did not print ${expected}`);
  return result;
}

const runForMemory = (site, args, options) => run(site, withMemory(args), options);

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
  for (const result of results.values()) result.ms = median(result.samples);
  return results;
}

function printRow(name, { ms, megabytes }, ratio, target, holds) {
  const cells = [`${ms.toFixed(0)} ms`.padStart(9), ratio.padStart(8), `${megabytes.toFixed(0)} MB`.padStart(8)];
  console.log(`${name.padEnd(29)}${cells.join("")}${target ? `  ${verdict(holds)}  ${target}` : ""}`);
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

const [small, large] = [await createSite(4000), await createSite(10_000)];
const cases = casesFor(small, large);
report(cases, await measure(cases), large);
