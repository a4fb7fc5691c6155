import { acceptNew } from "../authoring/accept-new.js";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { refuseLinkOutside } from "../base/files.js";
import { applyRecorded } from "../history/apply-recorded.js";
import { reindex } from "../install/reindex.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { resolveLibrary } from "../library/resolve.js";
import { MASK } from "../transcripts/redact.js";
import { askToFind } from "./ask.js";
import { type Inquiry, openInquiry } from "./conversation.js";
import { type Draft, keepDraft, openDraft, waitingDraft } from "./draft.js";
import { type Job, openJob } from "./job.js";
import { obstacleTo, propose } from "./propose.js";
import type { LearnOptions, LearnProposal, LearnResult } from "./types.js";

async function draftFor(job: Job): Promise<{ found: Draft | { reason?: string }; inquiry?: Inquiry }> {
  const { workspace, options } = job;
  if (options.draft !== undefined) return { found: openDraft(workspace, options.draft) };
  const inquiry = await openInquiry(job);
  const waiting = options.reuseDraft ? waitingDraft(workspace, inquiry.question) : undefined;
  return { found: waiting ?? (await askToFind(job, inquiry)), inquiry };
}

function cautionsAbout({ evidence, files }: LearnProposal): Diagnostic[] {
  const cautions: Diagnostic[] = [];
  if (evidence.length === 0) {
    const hint = "Judge for yourself whether it did.";
    cautions.push(warning("REPETITION_UNSHOWN", "The model quoted nothing to show that this repeated", { hint }));
  }
  if (files.some(({ text, before = "" }) => text.split(MASK).length > before.split(MASK).length)) {
    const hint = "Edit the skill to say where the value comes from.";
    cautions.push(warning("SKILL_REDACTED", `${MASK} stands for something that looked like a secret`, { hint }));
  }
  return cautions;
}

function refuseObstacle(job: Job, { id, draft }: LearnProposal): void {
  const path = obstacleTo(job, id);
  if (!path) return;
  throw new UserError("SKILL_EXISTS", "This exists already", {
    path,
    hint: `To save the new skill under another id, run \`kitbag learn ${job.scope} --draft ${draft} --as <id>\`.`,
  });
}

async function save({ workspace, scope }: Job, { id, files, duplicate, source }: LearnProposal): Promise<Diagnostic[]> {
  // The model and the user have taken their time, so the repository is looked at again.
  const before = scope === "project" ? await resolveLibrary(workspace) : undefined;
  if (before) {
    for (const { path } of files) refuseLinkOutside(workspace.project.repositoryRoot, path);
    await trustIfEmpty(before);
  }
  await applyRecorded(workspace, {
    command: "learn",
    summary: `${duplicate ? "Edited" : "Wrote"} ${id} from ${source.host} session ${source.session}`,
    changes: files.map(({ path, before, text }) => ({ path, expected: before, content: text })),
  });
  const trust = before ? await acceptNew(before, await resolveLibrary(workspace), "skills", id) : [];
  return [...trust, ...(await reindex(workspace))];
}

/**
 * Asks the user's host for a procedure that repeated in a conversation, and proposes it as a new skill or as an edit of
 * the skill that covers it. The only skills that it overwrites are those that still have their `generated` mark.
 */
export async function learn(options: LearnOptions): Promise<LearnResult> {
  const job = await openJob(options);
  const { workspace } = job;
  const { found, inquiry } = await draftFor(job);
  const diagnostics = [...workspace.diagnostics, ...(inquiry?.diagnostics ?? [])];
  if (!("lesson" in found)) return { status: "nothing-repeated", reason: found.reason, diagnostics };

  const { draft, proposal } = await propose(job, found, inquiry);
  proposal.diagnostics.push(...cautionsAbout(proposal));
  diagnostics.push(...proposal.diagnostics);
  await keepDraft(workspace, draft, false);
  if (proposal.patch === "") return { status: "unchanged", proposal, diagnostics };
  if (proposal.duplicate?.held) return { status: "held", proposal, diagnostics };
  if (!proposal.duplicate) refuseObstacle(job, proposal);

  if (options.dryRun || !(await options.confirm(proposal)) || options.signal?.aborted) {
    await keepDraft(workspace, draft, true);
    return { status: "proposed", proposal, diagnostics };
  }
  diagnostics.push(...(await save(job, proposal)));
  return { status: "saved", proposal, diagnostics };
}
