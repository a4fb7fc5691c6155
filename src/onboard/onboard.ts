import { info } from "../base/diagnostics.js";
import { UsageError, type UserError } from "../base/errors.js";
import { withScratch } from "../base/scratch.js";
import { count, nameSome } from "../base/text.js";
import { applyRecorded, type FileChange } from "../history/apply-recorded.js";
import type { Host } from "../hosts/host.js";
import { hostsNamed } from "../hosts/hosts.js";
import { ORIGINAL_HOST, TOOL_NAMES } from "../hosts/tool-names-table.js";
import { openForOperator } from "../install/customise/open.js";
import { reindex } from "../install/reindex.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { MOST } from "./ask-model.js";
import { attempt, stopIfAborted } from "./attempt.js";
import { findJobs } from "./find-jobs.js";
import { changesOf, changesText, describeJob, leftNotes, type Run } from "./jobs.js";
import { reachNotes } from "./reach-notes.js";
import { rewriteRest } from "./rewrite-rest.js";
import { chooseSkills, refuseHostsFolder, type Subject } from "./subjects.js";
import type { OnboardOptions, OnboardResult } from "./types.js";

/** None in a dry run, where a model is still to restate those lines. */
function hintForLeftLines({ mappedOnly, dryRun }: OnboardOptions): string | undefined {
  if (mappedOnly) return "Run again without --mapped-only to have a model restate them.";
  if (dryRun) return undefined;
  return `A line of over ${count(MOST.charactersInPassage, "character")} goes to no model: split it in the original.`;
}

async function onboardFor(
  run: Run,
  library: ResolvedLibrary,
  options: OnboardOptions,
  result: OnboardResult,
): Promise<OnboardResult> {
  const { workspace } = library;
  const { dryRun, mappedOnly } = options;
  const { diagnostics, skills } = result;
  const jobs = await findJobs(library, run, options, result);
  result.model = await rewriteRest(jobs, workspace, run, options);

  const hint = hintForLeftLines(options);
  const awaitsModel = dryRun && !mappedOnly;
  const planned: Subject[] = [];
  const changes: FileChange[] = [];
  for (const job of jobs) {
    attempt(job.subject.original.id, options, diagnostics, () => {
      diagnostics.push(...leftNotes(job, hint));
      if (!job.subject.present?.onboarding?.hosts[run.host.id] && !awaitsModel && !changesText(job, run)) return;
      const own = changesOf(job, run, !mappedOnly);
      changes.push(...own);
      planned.push(job.subject);
      skills.push(describeJob(job, run, own));
    });
  }
  diagnostics.push(...reachNotes(workspace, run.host, planned));
  if (skills.length === 0 || dryRun) return result;
  const isConfirmed = await options.confirm?.(result);
  stopIfAborted(options);
  if (!isConfirmed) return { ...result, declined: true };

  const summary = `Onboarded ${nameSome(skills.map(({ id }) => id))} for ${run.host.name}`;
  const recorded = await applyRecorded(workspace, { command: "onboard", summary, changes });
  return { ...result, run: recorded?.id, diagnostics: [...diagnostics, ...(await reindex(workspace))] };
}

function unmeasured({ name }: Host): UserError {
  return new UsageError("HOST_TOOLS_UNKNOWN", `kitbag does not know the names of ${name}'s tools`, {
    hint: `It can onboard for ${Object.keys(TOOL_NAMES).join(", ")}.`,
  });
}

/**
 * Rewrites skills that speak of Claude Code's tools for another host's, in the operator's folder. Saves one run in the
 * history. If a model is needed and fails, it throws and nothing has changed.
 */
export async function onboard(options: OnboardOptions): Promise<OnboardResult> {
  const [host = ORIGINAL_HOST] = hostsNamed([options.host]);
  const names = TOOL_NAMES[host.id];
  if (!names && host !== ORIGINAL_HOST) throw unmeasured(host);
  const { library, diagnostics } = await openForOperator(options);
  const { workspace } = library;
  const model = { passages: 0, calls: 0 };
  const result = {
    host: host.id,
    skills: [],
    unchanged: [],
    model,
    dryRun: options.dryRun === true,
    declined: false,
    diagnostics: [...diagnostics],
  };
  if (!names) {
    chooseSkills(library, options.ids ?? []);
    result.diagnostics.push(info("NOTHING_TO_ONBOARD", `${host.name} always gets skills as they were written`));
    return result;
  }
  refuseHostsFolder(workspace);
  return withScratch(workspace.env, "onboard", (scratch) =>
    onboardFor({ host, names, limits: workspace.settings, scratch }, library, options, result),
  );
}
