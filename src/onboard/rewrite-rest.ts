import { UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import { agentFor, askModel, planCalls, refuseTooManyCalls, withReplacements } from "./ask-model.js";
import { refuseNewFindings } from "./check-texts.js";
import type { Job, Run } from "./jobs.js";
import { joinLines } from "./prose.js";
import type { ModelWork, OnboardOptions } from "./types.js";

/** Puts the model's lines into the jobs. */
export async function rewriteRest(
  jobs: Job[],
  workspace: Workspace,
  run: Run,
  options: OnboardOptions,
): Promise<ModelWork> {
  const documents = jobs.flatMap((job) => job.documents);
  const calls = options.mappedOnly ? [] : planCalls(documents, workspace);
  const work = { passages: calls.flat().length, calls: calls.length };
  if (calls.length === 0 || options.dryRun) return work;
  try {
    refuseTooManyCalls(calls.length);
    const agent = agentFor(workspace, run.host);
    options.onModelWork?.({ host: agent.host, ...work });
    const replaced = await askModel(agent, calls, run, options);
    for (const job of jobs) {
      for (const [at, before] of job.documents.entries()) {
        if (before.remainder.length === 0) continue;
        const after = withReplacements(before, replaced);
        const name = `${job.subject.original.id}/${before.path}`;
        await refuseNewFindings(run.scratch, name, joinLines(before.lines), joinLines(after.lines));
        job.documents[at] = after;
      }
    }
    return { host: agent.host, ...work };
  } catch (cause) {
    if (!(cause instanceof UserError)) throw cause;
    const hint = `Nothing was changed. ${cause.hint ?? "Try again."} Or pass --mapped-only for the part that needs no model.`;
    throw new UserError(cause.code, cause.message, { hint, cause });
  }
}
