import type { StoredReview } from "./store.js";
import { hasFurtherProblem, type Subject } from "./subject.js";

export const MAX_VISUAL_ROUNDS = 3;

/** What the earlier reviews mean for one subject. */
export type Standing =
  /** `carries`: another tree passed, and a reviewer would be shown nothing new. */
  | { is: "failed" | "passed" | "carries"; by: StoredReview }
  /** `round` is set in a workflow. */
  | { is: "open"; round?: number }
  | { is: "spent" };

/**
 * A failure holds for its tree, and for its screenshots whatever the brief, or one could ask until a reviewer is
 * content. Only the mending of a measured problem, such as a missing label, is progress that no pixel shows.
 */
function failsToo({ review, subject }: StoredReview, present: Subject): boolean {
  if (review.verdict !== "fail") return false;
  if (subject.fingerprint === present.fingerprint) return true;
  return subject.screenshots === present.screenshots && !hasFurtherProblem(subject, present);
}

function passesToo({ review, subject }: StoredReview, present: Subject): boolean {
  const looksAlike = subject.screenshots === present.screenshots && !hasFurtherProblem(present, subject);
  return review.verdict === "pass" && looksAlike && subject.brief === present.brief;
}

/** The trees that a model was asked about for this workflow, in order. Each is one round. */
export function roundsOf(reviews: StoredReview[], workflow: string): string[] {
  const asked = reviews.filter(({ review }) => review.workflow === workflow && !review.carriedOver);
  return [...new Set(asked.map(({ subject }) => subject.fingerprint))];
}

export function standingOf(reviews: StoredReview[], present: Subject, workflow?: string): Standing {
  const failure = reviews.findLast((stored) => failsToo(stored, present));
  if (failure) return { is: "failed", by: failure };
  const passes = reviews.filter((stored) => passesToo(stored, present));
  const own = passes.findLast(({ subject }) => subject.fingerprint === present.fingerprint);
  if (own) return { is: "passed", by: own };
  const other = passes.at(-1);
  if (other) return { is: "carries", by: other };
  if (workflow === undefined) return { is: "open" };
  const rounds = roundsOf(reviews, workflow);
  const round = rounds.indexOf(present.fingerprint) + 1 || rounds.length + 1;
  return round > MAX_VISUAL_ROUNDS ? { is: "spent" } : { is: "open", round };
}
