import { type Diagnostic, errorDiagnostic, hasErrors } from "../../base/diagnostics.js";
import { UsageError } from "../../base/errors.js";
import { learn as learnSkill } from "../../learn/learn.js";
import type { LearnProposal, LearnScope } from "../../learn/types.js";
import type { Handler, Invocation } from "../command.js";
import { confirm } from "../confirm.js";
import {
  describeHeld,
  describeProposal,
  describeSaved,
  describeUnchanged,
  draftCommand,
  whyHeld,
} from "../describe/learning.js";
import { fatalInterruption } from "../interruption.js";

type LearnFlags = Partial<Record<"host" | "transcript" | "draft" | "as", string>> & {
  dryRun?: boolean;
  patch?: boolean;
  timeout?: number;
};

/** `--yes` does not answer for an edit over hand edits, unless it names a draft, which was shown before. */
function askToSave(invocation: Invocation<LearnFlags>, proposal: LearnProposal): Promise<boolean> {
  const { flags } = invocation;
  const yes = flags.yes && (!proposal.touchesHandEdits || flags.draft !== undefined);
  const question = proposal.duplicate ? `Save this edit of ${proposal.id}?` : `Save ${proposal.id}?`;
  return confirm(
    { ...invocation, flags: { ...flags, yes } },
    describeProposal(proposal),
    proposal.diagnostics,
    question,
  );
}

function patchOf({ patch, duplicate }: LearnProposal): string {
  if (patch !== undefined) return patch;
  const why = duplicate ? `${duplicate.qualifiedId} could not be merged` : "This is a new skill";
  throw new UsageError("NO_PATCH", `${why}, so there is no patch`, { hint: "Leave out --patch." });
}

export const learn: Handler<LearnFlags> = async (invocation) => {
  const { workspace, args, flags, terminal } = invocation;
  const [first, ...rest] = args;
  const scope: LearnScope = first === "global" ? "global" : "project";
  const signal = fatalInterruption(terminal);
  const dryRun = flags.dryRun || flags.patch;
  const result = await learnSkill({
    ...workspace,
    scope,
    hint: (first === scope ? rest : args).join(" "),
    host: flags.host,
    transcript: flags.transcript,
    draft: flags.draft,
    reuseDraft: flags.yes,
    as: flags.as,
    dryRun,
    timeoutSeconds: flags.timeout,
    signal,
    confirm: (proposal) => askToSave(invocation, proposal),
  });
  const { status, proposal, reason, diagnostics } = result;
  if (!proposal) {
    const text = ["Nothing repeated in that conversation, so nothing was written.", ...(reason ? [reason] : [])];
    return flags.patch
      ? { json: result, text: [], printed: [{ code: "NOTHING_REPEATED", severity: "info", message: text.join(" ") }] }
      : { json: result, text };
  }
  if (flags.patch) return { json: result, text: patchOf(proposal) };
  if (status === "saved") return { json: result, text: describeSaved(proposal, scope) };
  if (status === "unchanged") return { json: result, text: describeUnchanged(proposal, scope) };

  const toSave = `To save it as shown, run \`${draftCommand(proposal, scope, flags.as)} --yes\`.`;
  const refusal: Diagnostic =
    status === "held"
      ? errorDiagnostic("SKILL_PROTECTED", `Nothing was saved: ${whyHeld(proposal)}`)
      : errorDiagnostic("NOT_CONFIRMED", "Nothing was saved", { hint: toSave });
  if (!dryRun) diagnostics.push(refusal);
  const text =
    status === "held"
      ? [...describeProposal(proposal), "", ...describeHeld(proposal, scope)]
      : dryRun
        ? [...describeProposal(proposal), "", `Nothing was saved. ${toSave}`]
        : [];
  return { json: result, text, failed: hasErrors(diagnostics) };
};
