import { count, nameSome } from "../../base/text.js";
import { MAX_ROUNDS, type Present, roundOf } from "./rounds.js";
import type { ReviewFinding, ReviewRun, ReviewState, ReviewVerdict } from "./types.js";

const RUN = "kitbag workflow review run";
const LIST = "kitbag workflow review list";

const named = (findings: ReviewFinding[]): string =>
  nameSome(findings.map(({ id, severity }) => `${id} (${severity})`));

export function reviewerOf({ host, model, selfReported, filesCut }: ReviewRun): string {
  if (selfReported) return `${model} (self-reported)`;
  const details = [model, filesCut && `${count(filesCut, "file")} cut from its diff`].filter(Boolean);
  return `${host}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

/** A later round may have seen one edit only, so a pass names the weaker rounds that it rests on. */
function weakerRounds({ runs }: ReviewState, number: number): string {
  const weaker = runs.filter(({ round, selfReported, filesCut }) => round < number && (selfReported || filesCut));
  const described = weaker.map((run) => `round ${run.round} by ${reviewerOf(run)}`);
  return described.length > 0 ? `, after ${described.join(" and ")}` : "";
}

const refusal = (code: ReviewVerdict["code"], reason: string, next: string): ReviewVerdict => ({
  passed: false,
  code,
  reason,
  next,
});

/** The review gate. It opens when this very tree has had its runs, and no finding is left without an answer. */
export function reviewVerdict(state: ReviewState, present: Present): ReviewVerdict {
  const { number, runs, requiredRuns } = roundOf(state, present);
  const having = (wanted: string): ReviewFinding[] =>
    state.findings.filter(({ disposition }) => disposition === wanted);
  const open = having("open");
  if (number > MAX_ROUNDS) {
    const left = open.length > 0 ? `; still open: ${named(open)}` : "";
    const edited = present.edited ? `; changed since the last: ${nameSome(present.edited)}` : "";
    const reason = `All ${MAX_ROUNDS} rounds are used, and none saw the present tree${left}${edited}`;
    return refusal("REVIEW_ROUNDS_SPENT", reason, LIST);
  }
  if (open.length > 0) return refusal("FINDINGS_OPEN", `${count(open.length, "open finding")}: ${named(open)}`, LIST);

  // An edit that is taken back takes its fixes with it.
  const unfixed = having("fixed").filter(({ foundIn }) => foundIn.includes(present.fingerprint));
  if (unfixed.length > 0)
    return refusal("FINDINGS_NOT_FIXED", `Marked fixed, but found in this very tree: ${named(unfixed)}`, LIST);

  if (state.runs.length === 0) return refusal("REVIEW_MISSING", "The change has not been reviewed", RUN);
  if (runs.length === 0)
    return refusal("REVIEW_STALE", `The tree has changed since round ${number - 1} of review`, RUN);
  const reviewers = runs.map(reviewerOf).join(" and ");
  if (runs.length < requiredRuns)
    return refusal("REVIEW_MISSING", `Critical risk needs a second review, after that by ${reviewers}`, RUN);

  const residual = having("residual");
  const left = residual.length > 0 ? `; left as residual: ${named(residual)}` : "";
  const reason = `Reviewed in round ${number} by ${reviewers}${weakerRounds(state, number)}${left}`;
  return { passed: true, code: "PASSED", reason };
}
