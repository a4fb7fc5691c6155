import { percent } from "../../authoring/eval-scores.js";
import type { EvalResult, EvalScores, EvalThresholds } from "../../authoring/eval-types.js";
import { evaluate } from "../../authoring/evaluate.js";
import { count, nameSome } from "../../base/text.js";
import type { Handler } from "../command.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

const MOST_CONFUSIONS = 20;

function scoreRow(name: string, scores: EvalScores): string[] {
  const cell = (share: number | null): string => (share === null ? "-" : percent(share));
  const { positives, hitAt1, mrrAt10, recallAt10, negatives, falseMatches } = scores;
  return [name, String(positives), ...[hitAt1, mrrAt10, recallAt10].map(cell), String(negatives), cell(falseMatches)];
}

function describeConfusions({ confusions, misses }: EvalResult): Line[] {
  if (confusions.length === 0) return [];
  const rows = confusions
    .slice(0, MOST_CONFUSIONS)
    .map(({ expected, avoid, got, lines }) => [
      nameSome([...expected, ...avoid.map((id) => `not ${id}`)], 2) || "nothing",
      got ?? "nothing",
      String(lines.length),
      `line ${lines[0]}: ${misses.find(({ line }) => line === lines[0])?.task}`,
    ]);
  const rest = confusions.length - rows.length;
  return [
    "",
    ...table(["EXPECTED", "GOT", "TIMES", "FIRST AT"], rows, { prose: true }),
    ...(rest > 0 ? [`--json has ${count(rest, "more confusion")}.`] : []),
  ];
}

export const evalTasks: Handler<EvalThresholds & { builtInOnly?: boolean }> = async (invocation) => {
  const { workspace, args, flags } = invocation;
  const result = await evaluate(args[0] ?? "", { ...flags, ...workspace });
  const heading = ["SOURCE", "TASKS", "HIT@1", "MRR@10", "RECALL@10", "NEGATIVES", "FALSE"];
  const rows = [...result.sources.map((scores) => scoreRow(scores.source, scores)), scoreRow("all", result)];
  return {
    json: result,
    text: [...table(heading, rows), ...describeConfusions(result)],
    failed: !result.passed,
    // Advice on length is for `validate` to give.
    printed: result.diagnostics.filter(({ code }) => code !== "INSTRUCTIONS_LONG"),
  };
};
