import type { Risk } from "../classify/levels.js";
import type { ReviewRun, ReviewState } from "./types.js";

export const MAX_ROUNDS = 3;

/** The working tree, and the workflow's risk, as they are now. */
export interface Present {
  fingerprint: string;
  risk: Risk;
  /** The files that differ from the last round's tree, where that is known. */
  edited?: string[];
}

export interface Round {
  /** Above MAX_ROUNDS when the tree can no longer be reviewed. */
  number: number;
  /** Those made on this tree so far. */
  runs: ReviewRun[];
  requiredRuns: number;
}

export function roundsUsed({ runs }: ReviewState): number {
  return Math.max(0, ...runs.map(({ round }) => round));
}

/** The round that a review of this tree belongs to. A tree that comes back is in its old round again. */
export function roundOf(state: ReviewState, { fingerprint, risk }: Present): Round {
  const runs = state.runs.filter((run) => run.fingerprint === fingerprint);
  const number = runs[0]?.round ?? roundsUsed(state) + 1;
  return { number, runs, requiredRuns: risk === "critical" ? 2 : 1 };
}

/** The latest run on another tree that had all the runs now required. What one reviewer of two saw is not settled. */
export function lastSettled(state: ReviewState, { fingerprint, risk }: Present): ReviewRun | undefined {
  return state.runs.findLast((run) => {
    const { runs, requiredRuns } = roundOf(state, { fingerprint: run.fingerprint, risk });
    return run.fingerprint !== fingerprint && runs.length >= requiredRuns;
  });
}
