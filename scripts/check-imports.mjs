// Checks that imports under src/ run downward. Usage: node scripts/check-imports.mjs [root]
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";

/** From floor 0 upward. */
const FLOORS = [
  ["base", "config", "portable", "secrets"],
  ["skill", "catalog", "packages", "hosts", "ownership", "runtime", "audit", "preview"],
  ["library", "plugins", "match", "permits", "shell", "history"],
  ["disclosure", "context", "evidence", "transcripts"],
  ["prepare", "launch", "hooks", "stats"],
  [
    "install",
    "air",
    "probe",
    "doctor",
    "authoring",
    "learn",
    "onboard",
    "scripts",
    "verify",
    "workflow",
    "artifact",
    "frontend",
    "report",
    "status",
  ],
  ["cli", "mcp", "index.ts", "trust.ts"],
];

/** The imports allowed within one floor, as [from, to]. */
const SAME_FLOOR = [
  ["config", "base"],
  ["portable", "base"],
  ["secrets", "base"],
  ["skill", "ownership"],
  ["packages", "ownership"],
  ["packages", "catalog"],
  ["hosts", "runtime"],
  ["catalog", "skill"],
  ["audit", "skill"],
  ["catalog", "ownership"],
  ["library", "plugins"],
  ["library", "match"],
  ["install", "authoring"],
  ["onboard", "install"],
  ["doctor", "authoring"],
  ["authoring", "scripts"],
  ["learn", "authoring"],
  ["learn", "install"],
  ["probe", "doctor"],
  ["status", "doctor"],
  ["status", "workflow"],
  ["report", "doctor"],
  ["report", "authoring"],
  ["workflow", "verify"],
  ["frontend", "verify"],
  ["workflow", "frontend"],
  ["cli", "index.ts"],
  ["cli", "mcp"],
  ["cli", "trust.ts"],
  ["index.ts", "trust.ts"],
];

// Read from the text, because a bundler drops type-only imports. Comments and strings match first, to be skipped.
const TOKENS = new RegExp(
  [
    /^[ \t]*\/\*[\s\S]*?\*\//,
    /(?<=^|\s)\/\/.*/,
    /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/,
    /\b(?:from|import)(?:[\s(]|\/\*.*?\*\/|\/\/.*\n)*["'`](\.\.?\/[^"'`\n]*)["'`]/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gm",
);

const floorOf = (part) => FLOORS.findIndex((parts) => parts.includes(part));

/** The folder, or the top-level file, that a path relative to src/ belongs to. */
const partOf = (path) => path.split("/")[0].replace(/\.js$/, ".ts");

function importProblem(from, to) {
  if (from === to || to === "..") return undefined;
  const [fromFloor, toFloor] = [floorOf(from), floorOf(to)];
  if (toFloor === -1) return `${to} is on no floor`;
  if (toFloor > fromFloor) return `goes up from floor ${fromFloor} to floor ${toFloor}`;
  const declared = SAME_FLOOR.some((pair) => pair[0] === from && pair[1] === to);
  return toFloor === fromFloor && !declared ? `${from} -> ${to} is not declared on floor ${toFloor}` : undefined;
}

function fileProblems(src, file) {
  const from = partOf(file);
  // A top-level declaration file only names the build's constants.
  if (floorOf(from) === -1) return from.endsWith(".d.ts") ? [] : [`src/${file}: ${from} is on no floor`];
  const text = readFileSync(join(src, file), "utf8");
  return [...text.matchAll(TOKENS)].flatMap(({ 1: specifier, index }) => {
    const problem = specifier && importProblem(from, partOf(posix.join(posix.dirname(file), specifier)));
    return problem ? [`src/${file}:${text.slice(0, index).split("\n").length}: "${specifier}": ${problem}`] : [];
  });
}

function findCycle(trail) {
  for (const [from, to] of SAME_FLOOR) {
    if (from !== trail.at(-1)) continue;
    const cycle = trail.includes(to) ? [...trail.slice(trail.indexOf(to)), to] : findCycle([...trail, to]);
    if (cycle) return cycle;
  }
  return undefined;
}

const src = join(process.argv[2] ?? fileURLToPath(new URL("..", import.meta.url)), "src");
const problems = readdirSync(src, { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.[cm]?[jt]sx?$/.test(file) && statSync(join(src, file)).isFile())
  .sort()
  .flatMap((file) => fileProblems(src, file));

const cycle = SAME_FLOOR.map(([from]) => findCycle([from])).find(Boolean);
if (cycle) problems.push(`The declared imports form a cycle: ${cycle.join(" -> ")}`);

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
