import { join } from "node:path";
import { auditFiles } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import { auditRemembered } from "../audit/remembered.js";
import type { Target } from "../audit/rule.js";
import type { AuditResult } from "../audit/types.js";
import { withoutCredentials } from "../base/credentials.js";
import { asWarning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { didYouMean } from "../base/nearest.js";
import { isInside } from "../base/paths.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { holdingsOf, scansToAudit } from "./audit-library.js";
import { gatherPath } from "./audit-path.js";
import { knownIdOf, mergeTargets } from "./audit-targets.js";
import { joinGathered } from "./audit-walk.js";

function tally(targets: Target[]): AuditResult["checked"] {
  return { skills: targets.filter(({ skill }) => skill).length, files: targets.filter(({ link }) => !link).length };
}

/** All that the library holds. That can be thousands of files, so only those that have changed are read again. */
export async function auditLibrary(library: ResolvedLibrary): Promise<AuditResult> {
  const { folders, project, onProgress } = library.workspace;
  const scans = await scansToAudit(library);
  const gathered = joinGathered(holdingsOf(library, scans).map(({ gather }) => gather()));
  const targets = mergeTargets(gathered.targets);
  const known = scans.flatMap(({ skills }) => skills).map(knownIdOf);
  const cacheFile = join(folders.cache, "findings", sha256(project.root).slice(0, 32));
  return {
    findings: await auditRemembered(cacheFile, targets, known, onProgress),
    root: project.repositoryRoot,
    checked: tally(targets),
    diagnostics: gathered.diagnostics.map(asWarning),
  };
}

/** `path` is given if the subject names one. */
export async function auditSubject(library: ResolvedLibrary, subject: string, path?: string): Promise<AuditResult> {
  const scans = await scansToAudit(library);
  const holdings = holdingsOf(library, scans);
  const asked = holdings.filter(({ names }) => names.includes(subject));
  if (path === undefined && asked.length === 0) {
    const known = holdings.flatMap(({ names }) => names);
    throw new UserError("PATH_NOT_FOUND", `There is no file, folder, id or package "${withoutCredentials(subject)}"`, {
      hint:
        didYouMean(subject, known) ?? "To audit a repository that you have not added, clone it and give the folder.",
    });
  }

  const atPath = path === undefined ? undefined : await gatherPath(library, path);
  const gathered = joinGathered([...asked.map(({ gather }) => gather()), atPath ?? {}]);
  const targets = mergeTargets(gathered.targets);
  if (targets.length === 0) {
    const [cause] = gathered.diagnostics;
    const message = cause?.message ?? `"${subject}" holds no file to audit`;
    throw new UserError(cause?.code ?? "NOTHING_TO_AUDIT", message, cause ?? { hint: "Check the path." });
  }

  const ids = indexIds([...scans.flatMap(({ skills }) => skills), ...(atPath?.skills ?? [])].map(knownIdOf));
  const { project, onProgress } = library.workspace;
  return {
    findings: await auditFiles(targets, ids, onProgress),
    root: atPath && !isInside(project.repositoryRoot, atPath.root) ? atPath.root : project.repositoryRoot,
    checked: tally(targets),
    diagnostics: gathered.diagnostics.map(asWarning),
  };
}
