import { resolve } from "node:path";
import { type Diagnostic, errorDiagnostic, info } from "../../base/diagnostics.js";
import { pacer } from "../../base/pacer.js";
import { compareText, count, nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { recordEvent } from "../../stats/log.js";
import { openWaivers, type Waivers } from "../waivers/apply.js";
import { operatorWaiversFile, UNCHECKED } from "../waivers/waivers-file.js";
import { checkFile, type Fault } from "./check-file.js";
import { LIMITS, limitReached } from "./limits.js";
import { type Selection, selectFiles } from "./scope.js";
import type { FrontendCheckResult, FrontendCheckScope, FrontendFinding, SkippedFile, UncheckedFile } from "./types.js";

interface Scan {
  checked: string[];
  findings: FrontendFinding[];
  unchecked: (UncheckedFile & Fault)[];
  skipped: SkippedFile[];
  stoppedEarly: boolean;
}

async function scanFiles({ files, change }: Selection, waivers: Waivers, { onProgress }: Workspace): Promise<Scan> {
  const scan: Scan = { checked: [], findings: [], unchecked: [], skipped: [], stoppedEarly: false };
  const pause = pacer((done) => onProgress?.(`Checking frontend files: ${done} of ${files.length}`));
  for (const file of files) {
    const { path } = file;
    const standing = (rule: string, text: string): Pick<FrontendFinding, "changed" | "waived" | "waiver"> => {
      const waiver = waivers.find(rule, path, text);
      return { ...(change && { changed: change.paths.has(path) }), waived: !!waiver, ...(waiver && { waiver }) };
    };
    const result = await checkFile(file);
    await pause();
    if (result.kind === "not-frontend") continue;
    if (result.kind === "skipped") {
      scan.skipped.push({ path, reason: result.reason });
      continue;
    }
    if (scan.findings.length + result.findings.length > LIMITS.findings) return { ...scan, stoppedEarly: true };
    if (result.kind === "checked") scan.checked.push(path);
    else scan.unchecked.push({ path, ...result.fault, ...standing(UNCHECKED, result.fault.reason) });
    for (const found of result.findings) scan.findings.push({ ...found, ...standing(found.rule, found.evidence) });
  }
  return scan;
}

function describeUnchecked(workspace: Workspace, file: Scan["unchecked"][number]): Diagnostic {
  const at = { path: resolve(workspace.project.repositoryRoot, file.path), line: file.line };
  if (file.waiver) return info("FILE_WAIVED", `Not checked, as the operator allows: ${file.waiver.reason}`, at);
  const hint = `${file.fix} If it must stay so, the operator can waive ${UNCHECKED} for it in ${operatorWaiversFile(workspace)}.`;
  return errorDiagnostic(file.code, `Not checked: ${file.reason}`, { ...at, hint });
}

/** A scan of everything always skips some, so only a change's are worth a note. */
function describeSkipped(skipped: SkippedFile[]): Diagnostic {
  const names = nameSome(
    skipped.map(({ path, reason }) => `${path} (${reason})`),
    3,
  );
  const hint = "To check one anyway, name it with --path.";
  return info("FILES_SKIPPED", `Skipped ${count(skipped.length, "changed file")}: ${names}`, { hint });
}

function blockingFirst(a: FrontendFinding, b: FrontendFinding): number {
  const bySeverity = Number(a.severity === "advisory") - Number(b.severity === "advisory");
  return bySeverity || compareText(a.path, b.path) || a.line - b.line || compareText(a.rule, b.rule);
}

/** Reads files and runs nothing of the repository's, so it needs no trust. A damaged waivers file throws. */
export async function scanFrontend(workspace: Workspace, asked: FrontendCheckScope = {}): Promise<FrontendCheckResult> {
  const waivers = openWaivers(workspace);
  const selection = await selectFiles(workspace, asked);
  const { scope, root, change } = selection;
  const { checked, findings, unchecked, stoppedEarly, ...scan } = await scanFiles(selection, waivers, workspace);
  const skipped = [...selection.skipped, ...scan.skipped].sort((a, b) => compareText(a.path, b.path));
  const truncated = selection.truncated || stoppedEarly;
  const blocks = findings.some(({ severity, waived }) => severity === "blocking" && !waived);
  const isWhole = !truncated && unchecked.every(({ waived }) => waived);
  const pathsOf = (files: { path: string }[]): string[] => files.map(({ path }) => path);
  const verdict = blocks ? "failed" : isWhole ? "passed" : "incomplete";
  return {
    verdict,
    scope,
    root,
    ...(change && { base: change.base }),
    checked: checked.length,
    findings: findings.sort(blockingFirst),
    unchecked: unchecked.map(({ code: _code, fix: _fix, ...file }) => file),
    skipped,
    truncated,
    diagnostics: [
      ...workspace.diagnostics,
      ...selection.diagnostics,
      ...(stoppedEarly ? [limitReached(count(LIMITS.findings, "finding"), root)] : []),
      ...unchecked.map((file) => describeUnchecked(workspace, file)),
      ...waivers.report({
        folders: truncated ? [] : selection.folders,
        checked,
        unchecked: pathsOf(unchecked),
        skipped: pathsOf(skipped),
      }),
      ...(scope === "changed" && skipped.length > 0 ? [describeSkipped(skipped)] : []),
    ],
  };
}

/** A scan that someone asked for, and that the stats count. A gate's is not. */
export async function checkFrontend(workspace: Workspace, asked?: FrontendCheckScope): Promise<FrontendCheckResult> {
  const startedAt = performance.now();
  const result = await scanFrontend(workspace, asked);
  const durationMs = Math.round(performance.now() - startedAt);
  const event = { type: "frontend", job: "check", passed: result.verdict === "passed", durationMs } as const;
  return { ...result, diagnostics: [...result.diagnostics, ...(await recordEvent(workspace, event))] };
}
