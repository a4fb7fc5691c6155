import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { nameSome } from "../base/text.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { filesChangedSince, treeFingerprint } from "../evidence/fingerprint.js";
import { hashOfChecks, NO_CHECKS, readCheckSet } from "./check-set.js";
import { type EvidenceScope, judgeRuns, RUN_HINT, treeChanged } from "./judge.js";
import { readRuns, type StoredRun } from "./store.js";
import type { CheckEvidence, FreshEvidenceResult } from "./types.js";

export const EVIDENCE_CODES: Record<Exclude<CheckEvidence["status"], "passed">, string> = {
  "no-checks": "NO_CHECKS",
  missing: "EVIDENCE_MISSING",
  stale: "EVIDENCE_STALE",
  partial: "EVIDENCE_PARTIAL",
  failed: "CHECKS_FAILED",
  interrupted: "CHECKS_INTERRUPTED",
  "tree-changed": "TREE_CHANGED",
};

async function whyStale(workspace: Workspace, { report }: StoredRun, fingerprint: string): Promise<string> {
  if (report.fingerprint === fingerprint) return "The checks are not those that last ran";
  const files = await filesChangedSince(workspace, report.fingerprint);
  const ending = { passed: "passed", failed: "failed", interrupted: "ran", "tree-changed": "ran" }[report.status];
  return `The tree has changed since the checks ${ending}${files?.length ? `: ${nameSome(files)}` : ""}`;
}

/**
 * Judges the stored runs against the present tree and checks. It runs no check, so it needs no trust. `need` is
 * "changed" for a workflow's test gate. A caller that has the tree's `fingerprint` saves a second reading.
 */
export async function checkEvidence(
  workspace: Workspace,
  options: { need?: EvidenceScope; fingerprint?: string } = {},
): Promise<CheckEvidence> {
  const { need = "final" } = options;
  const set = readCheckSet(workspace.project);
  if (set.checks.length === 0) return { passed: false, status: "no-checks", ...NO_CHECKS };
  const runs = readRuns(workspace);
  const latest = runs.at(-1);
  const refusal = { passed: false, hint: RUN_HINT };
  if (!latest) return { ...refusal, status: "missing", reason: "The checks have not run in this worktree" };

  const fingerprint = options.fingerprint ?? (await treeFingerprint(workspace));
  const hash = hashOfChecks(set, workspace.project);
  const present = runs.filter(({ report, checksHash }) => report.fingerprint === fingerprint && checksHash === hash);
  const verdict = judgeRuns(present, need);
  if (verdict) return verdict;
  const { report, touched } = latest;
  if (report.status === "tree-changed") return { ...refusal, status: report.status, ...treeChanged(touched), report };
  return { ...refusal, status: "stale", reason: await whyStale(workspace, latest, fingerprint), report };
}

/** Whether every final check has passed on the present tree, and if not, why. Nothing is run. */
export async function freshEvidence(options: WorkspaceOptions = {}): Promise<FreshEvidenceResult> {
  const workspace = openWorkspace(options);
  const evidence = await checkEvidence(workspace);
  const { status, reason, hint } = evidence;
  const refusal: Diagnostic[] = status === "passed" ? [] : [errorDiagnostic(EVIDENCE_CODES[status], reason, { hint })];
  return { ...evidence, diagnostics: [...workspace.diagnostics, ...refusal] };
}
