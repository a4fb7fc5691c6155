// Prints the Markdown that docs/performance.md holds. `results` has the medians by size, step and tool.
import { verdict } from "../timing.mjs";
import { FAR_BEHIND, JOBS } from "./measure.mjs";
import { KITBAG, PEERS } from "./tools.mjs";

const STEPS = Object.assign({}, ...Object.values(JOBS).map(({ steps }) => steps));
const FEWEST_WITH_TARGETS = 1000;
const MOST_TIMES_COPY = 4;
const MOST_GROWTH = 12;
/** How many times as fast as the fastest peer kitbag has to be. */
const LEADS = { cold: 1, rerun: 4, list: 1 };

const number = (value) => value.toLocaleString("en");
const seconds = (ms) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

function printTable(heading, rows) {
  if (rows.length === 0) return;
  const lines = [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

/** Each step at each size at which peers ran. */
function comparisons(results) {
  return Object.keys(STEPS).flatMap((step) =>
    [...results].flatMap(([count, { [step]: byTool, floor }]) =>
      PEERS.some(({ name }) => byTool?.[name]) ? [{ step, count, byTool, floor }] : [],
    ),
  );
}

function timeRows(results, { runs, limitMs }) {
  function cell({ step, byTool }, tool) {
    const result = byTool[tool.name];
    if (!result) return step in JOBS.list.steps && !tool.list ? "cannot" : "not run";
    if (result.ms === Infinity) return `over ${limitMs / 1000} s`;
    return `${seconds(result.ms)}${result.runs < runs ? "†" : ""}, ${result.megabytes.toFixed(0)} MB`;
  }
  return comparisons(results).map((row) => [
    STEPS[row.step],
    number(row.count),
    ...[KITBAG, ...PEERS].map((tool) => cell(row, tool)),
  ]);
}

function targetRows(results, { limitMs }) {
  return comparisons(results).flatMap(({ step, count, byTool, floor }) => {
    const { kitbag, ...peers } = byTool;
    const [[name, fastest]] = Object.entries(peers).sort(([, a], [, b]) => a.ms - b.ms);
    const row = (measured, target, holds) => {
      const counts = target && count >= FEWEST_WITH_TARGETS;
      return [STEPS[step], number(count), measured, counts ? target : "None", counts ? verdict(holds) : ""];
    };
    const lead = Math.min(fastest.ms, limitMs) / kitbag.ms;
    const target = LEADS[step] && `Over ${LEADS[step]}`;
    const rows = [row(`${lead.toFixed(2)} times as fast as ${name}`, target, lead > LEADS[step])];
    if (step !== "cold") return rows;
    const times = kitbag.ms / (floor.copy.ms + floor.node.ms);
    const parts = `\`cp -r\` (${seconds(floor.copy.ms)}) plus Node's start (${seconds(floor.node.ms)})`;
    return [...rows, row(`${times.toFixed(2)} times ${parts}`, `At most ${MOST_TIMES_COPY}`, times <= MOST_TIMES_COPY)];
  });
}

function growthRows(results) {
  return Object.entries(STEPS).flatMap(([step, title]) =>
    [...results.keys()].flatMap((count) => {
      const [few, many] = [count, count * 10].map((size) => results.get(size)?.[step]?.kitbag);
      if (!few || !many) return [];
      const ratios = [many.ms / few.ms, many.megabytes / few.megabytes];
      const holds = ratios.every((ratio) => ratio <= MOST_GROWTH);
      const sizes = `${number(count)} to ${number(count * 10)}`;
      return [[title, sizes, ...ratios.map((ratio) => `${ratio.toFixed(1)} times`), verdict(holds)]];
    }),
  );
}

export function report(results, method) {
  const peers = PEERS.map(({ name, version }) => `${name} ${version}`);
  printTable(["Job", "Skills", KITBAG.name, ...peers], timeRows(results, method));
  const once = `† is one run, of a peer that took over ${FAR_BEHIND} times as long as the fastest`;
  console.log(`Medians of ${method.runs} runs; ${once}. From ${method.machine}, and Node ${method.node}.\n`);
  printTable(["Job", "Skills", "kitbag", "Target", "Result"], targetRows(results, method));
  printTable(["Job", "Skills", "Time", "Memory", `At most ${MOST_GROWTH} times`], growthRows(results));
}
