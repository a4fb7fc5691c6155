import { groupBy } from "../base/records.js";
import type { EvalMiss, EvalResult, EvalScores, EvalTask } from "./eval-types.js";

export interface Answer extends EvalTask {
  /** The first ten, best first. */
  ranked: string[];
}

function rankOf({ expected, ranked }: Answer): number | null {
  return ranked.findIndex((id) => expected.includes(id)) + 1 || null;
}

function isNegative({ expected, avoid }: Answer): boolean {
  return expected.length === 0 || avoid.length > 0;
}

function isFalseMatch({ avoid, ranked: [first] }: Answer): boolean {
  return first !== undefined && (avoid.length === 0 || avoid.includes(first));
}

function mean(answers: Answer[], measure: (answer: Answer) => number): number | null {
  return answers.length > 0 ? answers.reduce((sum, answer) => sum + measure(answer), 0) / answers.length : null;
}

export function scoresOf(answers: Answer[]): EvalScores {
  const positives = answers.filter(({ expected }) => expected.length > 0);
  const negatives = answers.filter(isNegative);
  return {
    positives: positives.length,
    hitAt1: mean(positives, (answer) => Number(rankOf(answer) === 1)),
    mrrAt10: mean(positives, (answer) => 1 / (rankOf(answer) ?? Number.POSITIVE_INFINITY)),
    recallAt10: mean(
      positives,
      ({ expected, ranked }) => expected.filter((id) => ranked.includes(id)).length / expected.length,
    ),
    negatives: negatives.length,
    falseMatches: mean(negatives, (answer) => Number(isFalseMatch(answer))),
  };
}

export function missesOf(answers: Answer[]): EvalMiss[] {
  return answers
    .filter((answer) => (answer.expected.length > 0 ? rankOf(answer) !== 1 : isFalseMatch(answer)))
    .map((answer) => {
      const { ranked, ...task } = answer;
      return { ...task, got: ranked[0] ?? null, rank: rankOf(answer) };
    });
}

export function confusionsOf(misses: EvalMiss[]): EvalResult["confusions"] {
  return [...groupBy(misses, ({ expected, avoid, got }) => JSON.stringify([expected, avoid, got])).values()]
    .map((same) => {
      const [{ expected, avoid, got }] = same;
      return { expected, avoid, got, lines: same.map(({ line }) => line) };
    })
    .sort((a, b) => b.lines.length - a.lines.length);
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}
