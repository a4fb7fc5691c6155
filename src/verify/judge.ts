import { count, nameSome } from "../base/text.js";
import type { StoredRun } from "./store.js";
import type { CheckEvidence, CheckOutcome, CheckReport, CheckScope } from "./types.js";

/** The least scope that a gate takes. */
export type EvidenceScope = Exclude<CheckScope, "named">;

export const hasFailed = ({ status }: CheckOutcome): boolean => status === "failed" || status === "timed-out";

/** A full run opens every gate, so it is the command whatever scope is needed. */
export const RUN_HINT = "Run `kitbag verify`.";

export function treeChanged(touched: string): { reason: string; hint: string } {
  return {
    reason: `The tree changed while the checks ran: ${touched}`,
    hint: "If that is build output, add it to .gitignore. Then run `kitbag verify` again, and edit nothing meanwhile.",
  };
}

/** A failure voids every earlier pass, and stands until a run that is evidence passes that check, or all final ones. */
function replay(runs: StoredRun[]): { pass?: CheckReport; failures: Map<CheckOutcome, CheckReport> } {
  const failures = new Map<CheckOutcome, CheckReport>();
  let pass: CheckReport | undefined;
  for (const { report } of runs) {
    const isEvidence = report.status === "passed" && report.scope !== "named";
    const failed = report.checks.filter(hasFailed);
    const settled = (isEvidence ? report.checks : failed).map(({ id }) => id);
    for (const earlier of failures.keys())
      if (settled.includes(earlier.id) || (isEvidence && report.scope === "final")) failures.delete(earlier);
    for (const check of failed) failures.set(check, report);
    if (failures.size > 0) pass = undefined;
    else if (isEvidence && (report.scope === "final" || pass?.scope !== "final")) pass = report;
  }
  return { pass, failures };
}

/** Why a run in which no check failed is still not enough. */
function shortfall({ report, touched }: StoredRun): CheckEvidence {
  const refusal = { passed: false, hint: RUN_HINT, report };
  if (report.status === "tree-changed") return { ...refusal, status: report.status, ...treeChanged(touched) };
  if (report.status === "interrupted")
    return { ...refusal, status: report.status, reason: "The checks were interrupted" };
  const ids = nameSome(report.checks.map(({ id }) => id));
  const why = report.scope === "named" ? "a run with --check is no evidence" : "--changed left out some final checks";
  return { ...refusal, status: "partial", reason: `Only ${ids} ran on this tree, and ${why}` };
}

/** Judges the runs of the present checks on the present tree, oldest first. Undefined if there are none. */
export function judgeRuns(runs: StoredRun[], need: EvidenceScope): CheckEvidence | undefined {
  const { pass, failures } = replay(runs);
  if (failures.size > 0) {
    const named = nameSome([...failures.keys()].map(({ id, reason }) => `${id} (${reason})`));
    const report = [...failures.values()].at(-1);
    const hint = "Fix it, then run `kitbag verify`.";
    return { passed: false, status: "failed", reason: `Failed on this tree: ${named}`, hint, report };
  }
  if (pass && (pass.scope === "final" || need === "changed")) {
    const reason = `${count(pass.checks.length, "check")} passed on this tree`;
    return { passed: true, status: "passed", reason, report: pass };
  }
  const latest = runs.at(-1);
  return latest && shortfall(latest);
}
