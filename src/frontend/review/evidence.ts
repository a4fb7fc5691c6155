import { count, nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { filesChangedSince, treeFingerprint } from "../../evidence/fingerprint.js";
import { type RenderEvidence, renderEvidence } from "../render/evidence.js";
import { type DesignBrief, readBrandGuide } from "./brief.js";
import { failingFindings, PASS_MARK, weakScores } from "./rubric.js";
import { MAX_VISUAL_ROUNDS, roundsUsed, standingOf } from "./standing.js";
import { readReviews, type StoredReview } from "./store.js";
import { type Subject, subjectOf } from "./subject.js";
import type { VisualEvidence } from "./types.js";

const RUN = "Run `kitbag frontend review`.";

export const ROUNDS_SPENT: VisualEvidence = {
  passed: false,
  status: "rounds-spent",
  reason: `The workflow has used its ${MAX_VISUAL_ROUNDS} rounds of visual review, and none passed what the screens now show`,
  hint: "There is no override. Go back to screens that passed, or give the user the findings and run `kitbag workflow close`, which keeps the change.",
};

function failed({ review, subject }: StoredReview, fingerprint: string, isLastRound: boolean): VisualEvidence {
  const which =
    subject.fingerprint === fingerprint
      ? "The visual review failed"
      : "The screenshots are the same as those that failed";
  const faults = nameSome(weakScores(review.scores)) || count(failingFindings(review.findings).length, "finding");
  return {
    passed: false,
    status: isLastRound ? "rounds-spent" : "failed",
    reason: `${which}${isLastRound ? ", and no round is left" : ""}: ${faults}`,
    hint: isLastRound
      ? ROUNDS_SPENT.hint
      : "Mend the findings so that the screens show it, then run `kitbag frontend review`.",
    review,
  };
}

/** Undefined if a review could still be made, or a pass carried over. */
function settledEvidence(reviews: StoredReview[], present: Subject, workflow?: string): VisualEvidence | undefined {
  const standing = standingOf(reviews, present, workflow);
  if (standing.is === "spent") return { ...ROUNDS_SPENT, review: reviews.at(-1)?.review };
  if (standing.is === "failed") {
    const isLastRound = workflow !== undefined && roundsUsed(reviews, workflow) >= MAX_VISUAL_ROUNDS;
    return failed(standing.by, present.fingerprint, isLastRound);
  }
  if (standing.is !== "passed") return undefined;
  const { review } = standing.by;
  const how = review.carriedOver ? "The screenshots are the same as those that passed" : "The visual review passed";
  return { passed: true, status: "passed", reason: `${how}: every score is at least ${PASS_MARK}`, review };
}

async function whyStale(workspace: Workspace, { subject }: StoredReview, fingerprint: string, present?: Subject) {
  if (subject.fingerprint !== fingerprint) {
    const files = await filesChangedSince(workspace, subject.fingerprint);
    return `The tree has changed since the visual review${files?.length ? `: ${nameSome(files)}` : ""}`;
  }
  if (present && subject.brief !== present.brief) return "The design brief is not the one that the reviewer was given";
  if (present && subject.brandGuide !== present.brandGuide)
    return "The brand guide has changed since the visual review";
  return "The latest render is not what the reviewer saw";
}

/**
 * Judges the stored reviews against the present tree, its latest render and the `brief`. It starts nothing. A caller
 * that has the tree's `fingerprint`, or the `render` evidence for it, saves a second reading.
 */
export async function visualEvidence(
  workspace: Workspace,
  options: { brief?: DesignBrief; fingerprint?: string; render?: RenderEvidence } = {},
): Promise<VisualEvidence> {
  const reviews = readReviews(workspace);
  const latest = reviews.at(-1);
  const refusal = { passed: false, hint: RUN };
  if (!latest)
    return { ...refusal, status: "missing", reason: "The frontend has had no visual review in this worktree" };

  const { brief, fingerprint = await treeFingerprint(workspace) } = options;
  const { passed, report } = options.render ?? (await renderEvidence(workspace, { fingerprint }));
  const present = passed && report ? subjectOf(report, brief, readBrandGuide(workspace)) : undefined;
  const settled = present && settledEvidence(reviews, present, brief?.workflow);
  if (settled) return settled;
  const nearest = reviews.findLast(({ subject }) => subject.fingerprint === fingerprint) ?? latest;
  const reason = await whyStale(workspace, nearest, fingerprint, present);
  return { ...refusal, status: "stale", reason, review: nearest.review };
}
