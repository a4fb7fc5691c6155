import { count, nameSome } from "../../base/text.js";
import { AREAS } from "./areas.js";
import { type ChangedFile, roleOf, sizeOf } from "./files.js";
import type { Complexity, Judged, Risk } from "./levels.js";
import { proseCue, says, wordsOf } from "./words.js";

interface Signal {
  points: number;
  reason: string;
  grave?: true;
}

const LEAST_POINTS = { critical: 70, high: 45, medium: 20 };
const LINE_POINTS: [over: number, points: number][] = [
  [500, 30],
  [150, 20],
  [20, 8],
];
/** Stands in for the size of work that is yet to be done. */
const EXPECTED_POINTS: Record<Complexity, number> = { trivial: 0, bounded: 0, substantial: 20, architectural: 45 };

const RULED_OUT = /\b(without|don['’]?t|do not) (touch|chang|modify|alter)\w*((?!\b(and|but|then)\b)[^.,;\n])*/gi;
const CODE = /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|swift|cs|php|c|cc|cpp|h|scala|exs?|dart|sh)$/;

function areaSignals(task: string, changes: readonly ChangedFile[]): Signal[] {
  const words = proseCue(task) ? "" : wordsOf(task.replace(RULED_OUT, ""));
  const paths = changes
    .flatMap(({ path, from, removed }) => (from ? [path, from] : [path]).map((each) => ({ path: each, removed })))
    // A new test cannot weaken anything, but a changed one can.
    .filter(({ path, removed }) => (roleOf(path) === "test" ? removed > 0 : !["prose", "lock"].includes(roleOf(path))))
    .map(({ path }) => ({ path, words: wordsOf(path) }));
  return AREAS.flatMap(({ name, points, grave, inTask, inPath }) => {
    const phrase = inTask(words);
    const touched = paths.filter(({ words }) => inPath(words)).map(({ path }) => path);
    const grounds = [
      ...(phrase ? [says(phrase)] : []),
      ...(touched.length > 0 ? [`${nameSome(touched, 2)} changed`] : []),
    ];
    return grounds.length > 0 ? [{ points, grave, reason: `${grounds.join(" and ")} (${name})` }] : [];
  });
}

function sizeSignals(expected: Complexity, changes: readonly ChangedFile[]): Signal[] {
  const { files, lines } = sizeOf(changes);
  const measured = [
    { points: LINE_POINTS.find(([over]) => lines > over)?.[1] ?? 0, reason: `${count(lines, "line")} changed` },
    { points: files > 8 ? 15 : 0, reason: `${count(files, "file")} changed` },
  ];
  const points = EXPECTED_POINTS[expected];
  return total(measured) >= points ? measured : [{ points, reason: `the task reads as ${expected} work` }];
}

function shapeSignals(changes: readonly ChangedFile[]): Signal[] {
  const code = changes.filter(({ path }) => roleOf(path) === "source" && CODE.test(path));
  const roots = new Set(code.flatMap(({ path }) => (path.includes("/") ? path.split("/", 1) : [])));
  const isUntested = code.length > 0 && !changes.some(({ path, added }) => roleOf(path) === "test" && added > 0);
  // Deleting a test is the shortest way to passing checks.
  const cut = changes
    .filter(({ path, added, removed }) => roleOf(path) === "test" && removed > added)
    .map(({ path }) => path);
  return [
    { points: roots.size > 2 ? 10 : 0, reason: `code changed in ${count(roots.size, "top-level folder")}` },
    { points: isUntested ? 10 : 0, reason: "code changed and no test was written" },
    { points: cut.length > 0 ? 20 : 0, reason: `tests were cut from ${nameSome(cut, 2)}` },
  ];
}

const total = (signals: Signal[]): number => signals.reduce((sum, { points }) => sum + points, 0);

/** `expected` is the complexity by the task's wording alone. */
export function inferRisk(task: string, expected: Complexity, changes: readonly ChangedFile[]): Judged<Risk> {
  const signals = [...areaSignals(task, changes), ...sizeSignals(expected, changes), ...shapeSignals(changes)];
  const points = Math.max(total(signals), signals.some(({ grave }) => grave) ? LEAST_POINTS.high : 0);
  const reasons = signals.filter(({ points }) => points > 0).map(({ reason }) => reason);
  return {
    value: (["critical", "high", "medium"] as const).find((risk) => points >= LEAST_POINTS[risk]) ?? "low",
    reasons: reasons.length > 0 ? reasons : ["nothing in the task or the change is a known risk"],
  };
}
