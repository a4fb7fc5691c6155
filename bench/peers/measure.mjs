// Times the jobs at one size. Tools take turns, so that a busy moment costs each alike.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { generatedSkills } from "../skills.mjs";
import { median, timed, withMemory } from "../timing.mjs";
import { checkDelivered, checkListed, checkNoticesEdits, createSite, emptyCache, undeliver } from "./site.mjs";
import { KITBAG, NODE, TARGET } from "./tools.mjs";

/** A peer that is this many times slower than the fastest at every step cannot decide a target, and runs only once. */
export const FAR_BEHIND = 3;

/** Otherwise the disk would still be busy with one tool's files during the next one's run. */
const flush = () => execFileSync("sync");

/** The steps of each job follow one another in one project. */
export const JOBS = {
  deliver: {
    steps: { cold: "Cold delivery", firstRerun: "First rerun", rerun: "Later rerun" },
    source: (tool) => tool.source,
    reset: undeliver,
    check: checkDelivered,
  },
  list: {
    steps: { firstList: "First listing", list: "Later listing" },
    source: () => TARGET,
    check: checkListed,
  },
};

/** One sample for each step, up to the first that is ended at the limit. */
function runSteps(job, site, limitMs) {
  const { steps, reset, check } = JOBS[job];
  const samples = {};
  reset?.(site);
  emptyCache(site);
  for (const step of Object.keys(steps)) {
    flush();
    const result = site.run(site.tool[job], site.tool === KITBAG ? undefined : limitMs);
    samples[step] = { ms: result?.ms ?? Infinity, megabytes: result?.megabytes };
    if (!result) break;
    check(site, result);
  }
  return samples;
}

/** `cp -r` of the same skills to the same folder, and Node's start. */
function runFloor(site) {
  undeliver(site);
  mkdirSync(join(site.cwd, ".claude"));
  flush();
  const copy = timed("cp", ["-r", site.tool.source, TARGET], site);
  checkDelivered(site);
  return { copy, node: timed(NODE, withMemory(["-e", "0"]), site) };
}

function isWorthRepeating(site, firstRound) {
  const peers = [...firstRound].filter(([{ tool }]) => tool !== KITBAG).map(([, samples]) => samples);
  const fastest = (step) => Math.min(...peers.map((samples) => samples[step]?.ms ?? Infinity));
  const own = Object.entries(firstRound.get(site));
  return site.tool === KITBAG || own.some(([step, { ms }]) => ms < FAR_BEHIND * fastest(step));
}

/** Gives the medians, by step and then by tool. The step `floor` has `copy` and `node` for tools. */
export function measure(folder, { job, count, tools, runs, limitMs }) {
  const skills = [...generatedSkills(count)];
  const able = tools.filter((tool) => tool[job]);
  let sites = able.map((tool) => createSite(join(folder, tool.name), tool, skills, JOBS[job].source(tool)));
  const own = sites.find(({ tool }) => tool === KITBAG);
  const samples = [];
  for (let round = 0; round < runs; round++) {
    console.error(`${job}, ${count} skills: round ${round + 1} of ${runs}`);
    const floor = job === "deliver" ? runFloor(own) : {};
    for (const [name, { ms }] of Object.entries(floor)) samples.push({ step: "floor", name, ms });
    const results = new Map(sites.map((site) => [site, runSteps(job, site, limitMs)]));
    for (const [{ tool }, bySteps] of results)
      for (const [step, sample] of Object.entries(bySteps)) samples.push({ step, name: tool.name, ...sample });
    if (round === 0) sites = sites.filter((site) => isWorthRepeating(site, results));
    sites.reverse();
  }
  if (job === "deliver") checkNoticesEdits(own);
  rmSync(folder, { recursive: true });

  const medians = {};
  for (const { step, name } of samples) {
    const same = samples.filter((sample) => sample.step === step && sample.name === name);
    const of = (key) => median(same.map((sample) => sample[key]));
    medians[step] = { ...medians[step], [name]: { ms: of("ms"), megabytes: of("megabytes"), runs: same.length } };
  }
  return medians;
}
