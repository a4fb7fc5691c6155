// Times kitbag beside its peers, on equal work. Exits 1 if a target is missed.
// Usage: node bench/peers/compare.mjs [--skills 1000]... [--job deliver|list]... [--peer openskills]... [--runs 5]
//        [--limit 30]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { machine, scratchFolder } from "../timing.mjs";
import { JOBS, measure } from "./measure.mjs";
import { report } from "./report.mjs";
import { buildKitbag, KITBAG, NODE, PEERS } from "./tools.mjs";

/** It only shows what ten times the skills cost kitbag, so no peer runs at it unless it is asked for. */
const HALFWAY = 500;
const SIZES = [100, HALFWAY, 1000, 5000];

const list = (values) => ({ type: "string", multiple: true, default: values });
const KNOWN = { job: Object.keys(JOBS), peer: PEERS.map(({ name }) => name) };
const { values } = parseArgs({
  options: {
    skills: list(),
    job: list(KNOWN.job),
    peer: list(KNOWN.peer),
    runs: { type: "string", default: "5" },
    limit: { type: "string", default: "30" },
  },
});
for (const [flag, known] of Object.entries(KNOWN))
  if (!values[flag].every((value) => known.includes(value))) throw new Error(`--${flag} takes ${known.join(", ")}`);

const method = { runs: Number(values.runs), limitMs: Number(values.limit) * 1000 };
const peers = PEERS.filter(({ name }) => values.peer.includes(name));
const scratch = scratchFolder();
KITBAG.bin = buildKitbag(join(scratch, "kitbag"));
const results = new Map();
for (const count of values.skills?.map(Number) ?? SIZES) {
  const tools = [KITBAG, ...(count === HALFWAY && !values.skills ? [] : peers)];
  const byJob = values.job.map((job) => measure(join(scratch, job), { job, count, tools, ...method }));
  results.set(count, Object.assign({}, ...byJob));
}
const node = execFileSync(NODE, ["--print", "process.versions.node"], { encoding: "utf8", env: {} }).trim();
report(results, { ...method, machine: machine(), node });
