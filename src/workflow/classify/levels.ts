export const INFERRED_KINDS = ["feature", "bugfix", "refactor", "spike", "review"] as const;
/** Each from least to most. */
export const COMPLEXITIES = ["trivial", "bounded", "substantial", "architectural"] as const;
export const RISKS = ["low", "medium", "high", "critical"] as const;

export type InferredKind = (typeof INFERRED_KINDS)[number];
export type Complexity = (typeof COMPLEXITIES)[number];
export type Risk = (typeof RISKS)[number];

export interface Classification {
  kind: InferredKind;
  complexity: Complexity;
  risk: Risk;
  frontend: boolean;
  /** At least one clause for each, such as `the task says "login" (security)`. They may quote paths. */
  reasons: { kind: string[]; complexity: string[]; risk: string[]; frontend: string[] };
}

export interface Judged<T> {
  value: T;
  reasons: string[];
}

/** `scale` is `RISKS` or `COMPLEXITIES`. */
export function atLeast<T>(scale: readonly T[], level: T, floor: T): boolean {
  return scale.indexOf(level) >= scale.indexOf(floor);
}

/** `earlier`, with the risk of `measured` and its reasons if that is higher. */
export function raiseRisk<T extends Pick<Classification, "risk" | "reasons">>(earlier: T, measured: Classification): T {
  if (atLeast(RISKS, earlier.risk, measured.risk)) return earlier;
  return { ...earlier, risk: measured.risk, reasons: { ...earlier.reasons, risk: measured.reasons.risk } };
}
