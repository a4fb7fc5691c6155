import type { Diagnostic } from "../base/diagnostics.js";
import type { LibraryOptions } from "../disclosure/open-library.js";
import type { Phase } from "../skill/manifest.js";

/** Each is a share from 0 to 1. */
export interface EvalThresholds {
  minHit?: number;
  minMrr?: number;
  minRecall?: number;
  maxFalse?: number;
}

export interface EvalOptions extends LibraryOptions, EvalThresholds {}

/** With neither `expected` nor `avoid`, the task must match nothing. */
export interface EvalTask {
  line: number;
  task: string;
  phase?: Phase;
  source?: string;
  /** Any of these may rank first. */
  expected: string[];
  /** None of these may. */
  avoid: string[];
}

/** A share is null when no task measures it. */
export interface EvalScores {
  /** How many tasks expect a skill. */
  positives: number;
  hitAt1: number | null;
  mrrAt10: number | null;
  recallAt10: number | null;
  /** How many tasks avoid a skill or must match nothing. */
  negatives: number;
  /** The share of those that got what they should not. */
  falseMatches: number | null;
}

export interface EvalMiss extends EvalTask {
  /** What ranked first, if anything did. */
  got: string | null;
  /** Of the best expected skill, counted from 1, if it is among the first ten. */
  rank: number | null;
}

export interface EvalResult extends EvalScores {
  /** False if a threshold is missed. */
  passed: boolean;
  sources: (EvalScores & { source: string })[];
  /** The misses, counted by what was wanted and what ranked first. Commonest first. */
  confusions: { expected: string[]; avoid: string[]; got: string | null; lines: number[] }[];
  misses: EvalMiss[];
  /** Ids in the file that no skill has. */
  unknownIds: string[];
  diagnostics: Diagnostic[];
}
