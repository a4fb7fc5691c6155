import { UserError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { updateWorkflow } from "../store.js";
import { fileFindings, type Report } from "./findings.js";
import { availableRound, reportOn, type Subject } from "./subject.js";
import type { FiledFinding, ReviewResult, ReviewRun } from "./types.js";

/** The limits are judged again under the lock, since another review may have ended while this one was under way. */
export async function countRun(
  workspace: Workspace,
  subject: Subject,
  reviewer: Pick<ReviewRun, "host" | "model" | "selfReported" | "filesCut">,
  reports: Report[],
): Promise<ReviewResult> {
  const { fingerprint, workflow } = subject;
  let filed: FiledFinding[] = [];
  let run: ReviewRun | undefined;
  const { review } = await updateWorkflow(workspace, workflow.id, (stored) => {
    const { number: round, runs, requiredRuns } = availableRound(stored.review, subject);
    const filing = fileFindings(stored.review.findings, reports, fingerprint);
    filed = filing.filed;
    const facts = { round, fingerprint, base: workflow.base, at: new Date().toISOString(), ...reviewer };
    if (runs.length < requiredRuns) run = { ...facts, findings: filed.map(({ id }) => id) };
    // A defect in this tree is one whichever reviewer came first, so a surplus run's findings are kept.
    return { ...stored, review: { runs: stored.review.runs.concat(run ?? []), findings: filing.findings } };
  });
  if (run) return { ...reportOn(workspace, subject, review), run, filed };
  throw new UserError("REVIEW_DONE", "Another review of this tree ended first, so this one is not counted", {
    hint: `${filed.length > 0 ? `It still filed ${count(filed.length, "finding")}. ` : ""}See \`kitbag workflow review list\`.`,
  });
}
