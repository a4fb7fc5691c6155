import type { StoredReview } from "./store.js";
import { hasFurtherProblem, type Subject } from "./subject.js";

export const MAX_VISUAL_ROUNDS = 3;

/** What the earlier reviews mean for one subject. */
type Standing =
  /** `carries`: another tree passed with these screenshots, this brief and this brand guide. */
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
  const isAskedAlike = subject.brief === present.brief && subject.brandGuide === present.brandGuide;
  return review.verdict === "pass" && looksAlike && isAskedAlike;
}

export function roundsUsed(reviews: StoredReview[], workflow: string): number {
  return Math.max(0, ...reviews.map(({ review }) => (review.workflow === workflow && review.round) || 0));
}

/**
 * A tree or screens that passed are in their old round again, as when the brief was corrected. Such a review can lose
 * a pass, and cannot undo a failure.
 */
function roundOf(reviews: StoredReview[], present: Subject, workflow: string): number {
  const earlier = reviews.findLast(({ review, subject }) => {
    const isAlike = subject.fingerprint === present.fingerprint || subject.screenshots === present.screenshots;
    return review.workflow === workflow && review.verdict === "pass" && isAlike;
  });
  return earlier?.review.round ?? roundsUsed(reviews, workflow) + 1;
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
  const round = roundOf(reviews, present, workflow);
  return round > MAX_VISUAL_ROUNDS ? { is: "spent" } : { is: "open", round };
}
