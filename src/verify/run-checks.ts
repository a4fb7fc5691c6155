import { join } from "node:path";
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { UsageError, UserError } from "../base/errors.js";
import { portableRelative } from "../base/paths.js";
import { count, nameSome } from "../base/text.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { changeBase } from "../evidence/change-base.js";
import { pathsChangedSince } from "../evidence/changed-paths.js";
import { treeFiles, watchTree } from "../evidence/fingerprint.js";
import { requireGit } from "../evidence/repository.js";
import { recordEvent } from "../stats/log.js";
import { type CheckSet, hashOfChecks, NO_CHECKS, readCheckSet } from "./check-set.js";
import { type Choice, changedChecks, covers, finalChecks, namedChecks, unmatchedPaths } from "./choose.js";
import { checkEvidence, EVIDENCE_CODES } from "./evidence.js";
import { hasFailed, treeChanged } from "./judge.js";
import { RUNNING_VARIABLE, requirePermission } from "./permission.js";
import { runAll } from "./run-all.js";
import { notRun } from "./run-one.js";
import { checkStore, nextTurn, type StoredRun, saveRun } from "./store.js";
import { refuseUntrusted } from "./trust.js";
import type { CheckOutcome, CheckReport, VerifyOptions, VerifyResult } from "./types.js";

/** Turns a path from the repository's root into one from where the checks run. */
function fromFolder({ project }: Workspace, { folder }: CheckSet): (path: string) => string {
  return (path) => portableRelative(folder, join(project.repositoryRoot, path));
}

async function choose(workspace: Workspace, set: CheckSet, options: VerifyOptions): Promise<Choice> {
  const { checks } = set;
  if (options.checks && (options.changed || options.checks.length === 0)) {
    throw new UsageError("USAGE", "--check takes at least one id, and does not go with --changed");
  }
  if (checks.length === 0) return finalChecks(checks);
  if (options.checks) return namedChecks(checks, options.checks);
  if (!options.changed) return finalChecks(checks);
  const needsPaths = checks.some(({ paths }) => paths.length > 0);
  const paths = needsPaths ? await pathsChangedSince(workspace, options.base ?? (await changeBase(workspace))) : [];
  return changedChecks(checks, paths.map(fromFolder(workspace, set)));
}

/** The files of the tree. Where git ignores the whole project, no edit would make its evidence stale. */
async function requireFiles(workspace: Workspace, set: CheckSet): Promise<string[]> {
  requireGit(workspace);
  const files = (await treeFiles(workspace)).map(fromFolder(workspace, set));
  if (files.some((file) => covers(".", file))) return files;
  throw new UserError("PROJECT_IGNORED", "git ignores all of this project, so kitbag cannot tell what changed", {
    path: set.folder,
    hint: "Take it out of .gitignore, or run `git init` in it.",
  });
}

function noChecks({ path, checks }: CheckSet, { changed }: VerifyOptions): Diagnostic {
  const code = EVIDENCE_CODES["no-checks"];
  if (checks.length === 0) return errorDiagnostic(code, NO_CHECKS.reason, { path, hint: NO_CHECKS.hint });
  const message = `Every check has ${changed ? "changed" : "final_check"} = false, so none ran`;
  return errorDiagnostic(code, message, { path, hint: "Take that line out of one of them." });
}

function statusOf(checks: CheckOutcome[], touched: string[]): CheckReport["status"] {
  if (checks.some(({ status }) => status === "interrupted" || status === "not-run")) return "interrupted";
  if (checks.some(hasFailed)) return "failed";
  return touched.length > 0 ? "tree-changed" : "passed";
}

function faultsOf({ report: { status, checks }, touched }: StoredRun): Diagnostic[] {
  const failed = checks.filter(hasFailed);
  const faults: Diagnostic[] = [];
  if (failed.length > 0) {
    const named = nameSome(failed.map(({ id, reason }) => `${id} ${reason}`));
    const again = `Fix it, try it alone with \`kitbag verify --check ${failed[0]?.id}\`, then run \`kitbag verify\`.`;
    const slow = "If it is only slow, give it a larger timeout_secs in .kitbag/verify.toml.";
    const hint = failed.every(({ status }) => status === "timed-out") ? slow : again;
    faults.push(errorDiagnostic(EVIDENCE_CODES.failed, `${count(failed.length, "check")} failed: ${named}`, { hint }));
  }
  if (status === "interrupted") faults.push(errorDiagnostic(EVIDENCE_CODES.interrupted, "The checks were interrupted"));
  if (touched) {
    const { reason, hint } = treeChanged(touched);
    faults.push(errorDiagnostic(EVIDENCE_CODES["tree-changed"], reason, { hint }));
  }
  return faults;
}

/** A pass does not count while a run beside it failed, or a check that it left out has. */
async function outweighed(workspace: Workspace, { status, scope, fingerprint }: CheckReport): Promise<Diagnostic[]> {
  if (status !== "passed" || scope === "named") return [];
  const { passed, reason, hint } = await checkEvidence(workspace, { need: scope, fingerprint });
  return passed ? [] : [warning("PASS_OUTWEIGHED", `This pass opens no gate. ${reason}`, { hint })];
}

async function runAndRecord(
  workspace: Workspace,
  set: CheckSet,
  { chosen, scope }: Choice,
  { signal = new AbortController().signal, onEvent }: VerifyOptions,
): Promise<Pick<VerifyResult, "status" | "checks" | "touched" | "diagnostics">> {
  const { env, project } = workspace;
  checkStore(workspace);
  const watch = await watchTree(workspace);
  const [turn, startedAt, checksHash] = [nextTurn(workspace), new Date().toISOString(), hashOfChecks(set, project)];
  const inner = { ...workspace, env: { ...env, [RUNNING_VARIABLE]: project.repositoryRoot } };
  const { checks, touched } = await runAll(
    { workspace: inner, folder: set.folder, signal, onEvent },
    watch,
    chosen,
    checksHash,
  );

  const status = statusOf(checks, touched);
  const run: StoredRun = {
    report: { status, scope, fingerprint: watch.fingerprint, startedAt, finishedAt: new Date().toISOString(), checks },
    checksHash,
    touched: nameSome(touched),
  };
  saveRun(workspace, run, turn);
  const durationMs = checks.reduce((sum, check) => sum + check.durationMs, 0);
  const event = { type: "checks", passed: status === "passed", durationMs } as const;
  const unrecorded = status === "interrupted" ? [] : await recordEvent(workspace, event);
  const diagnostics = [...unrecorded, ...faultsOf(run), ...(await outweighed(workspace, run.report))];
  return { status, checks, touched, diagnostics };
}

/**
 * Runs the project's checks and stores the result as evidence. A refusal rejects, before any check runs. A failed
 * check, an interruption and a tree that changed are in the result's `status` and `diagnostics`.
 */
export async function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  const workspace = openWorkspace(options);
  const set = readCheckSet(workspace.project);
  const choice = await choose(workspace, set, options);
  const { chosen, scope } = choice;
  const left = set.checks.filter((check) => !chosen.includes(check));
  const omitted = left.map(({ id }) => id);
  const about = { scope, path: set.path, folder: set.folder, checks: chosen.map(notRun), omitted, touched: [] };
  const notes = [...workspace.diagnostics, ...set.diagnostics];
  if (chosen.length === 0) return { status: "no-checks", ...about, diagnostics: [...notes, noChecks(set, options)] };
  const files = await requireFiles(workspace, set);
  if (options.changed) notes.push(...unmatchedPaths(left, files));
  if (options.dryRun) {
    // An agent reads this, and a file's commands are the repository's own words.
    if (set.path) refuseUntrusted(workspace);
    return { status: "planned", ...about, diagnostics: notes };
  }

  await requirePermission(workspace, { ...set, checks: chosen }, options);
  const { status, diagnostics, ...outcome } = await runAndRecord(workspace, set, choice, options);
  return { status, ...about, ...outcome, diagnostics: [...notes, ...diagnostics] };
}
