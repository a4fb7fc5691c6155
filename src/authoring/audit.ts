import { resolve } from "node:path";
import { auditFiles } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import type { AuditResult } from "../audit/types.js";
import { withoutCredentials } from "../base/credentials.js";
import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UsageError, UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { isInside } from "../base/paths.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { holdingsOf, scansToAudit } from "./audit-library.js";
import { gatherPath } from "./audit-path.js";
import { knownIdOf, mergeTargets } from "./audit-targets.js";
import { joinGathered } from "./audit-walk.js";

export interface AuditOptions extends WorkspaceOptions {
  /**
   * Any folder or file; the id of a skill, hook or server; or a package's name. A word that is several of these
   * stands for them all. Default: everything that the library holds.
   */
  path?: string;
}

/** A clone's damaged settings must not keep its files from being audited. */
async function openAround(
  options: AuditOptions,
  mayDoWithout: boolean,
): Promise<{ library: ResolvedLibrary; diagnostics: Diagnostic[] }> {
  try {
    const library = await resolveLibrary(openWorkspace(options));
    return { library, diagnostics: [...library.workspace.diagnostics, ...library.catalogs.diagnostics] };
  } catch (error) {
    if (!mayDoWithout) throw error;
    const diagnostics = [toDiagnostic(error)];
    return { library: await resolveLibrary(openWorkspace({ ...options, global: true }), "personal"), diagnostics };
  }
}

/**
 * Looks for known signs of harm, as an aid to a reviewer: no findings is no proof of safety. It needs no trust, and
 * runs and fetches nothing. Rejects if what was asked for is not there.
 */
export async function audit(options: AuditOptions = {}): Promise<AuditResult> {
  const subject = options.path;
  if (subject === "") throw new UsageError("USAGE", "The path is empty", { hint: "Give a path, an id or a package." });
  const path = subject === undefined ? undefined : resolve(options.cwd ?? ".", options.target ?? ".", subject);
  const isPath = path !== undefined && lstatIfExists(path) !== undefined;
  const { library, diagnostics } = await openAround(options, isPath);
  const { workspace } = library;

  const scans = await scansToAudit(library);
  const holdings = holdingsOf(library, scans);
  const asked = holdings.filter(({ names }) => subject === undefined || names.includes(subject));
  if (subject !== undefined && !isPath && asked.length === 0) {
    const known = holdings.flatMap(({ names }) => names);
    throw new UserError("PATH_NOT_FOUND", `There is no file, folder, id or package "${withoutCredentials(subject)}"`, {
      hint:
        didYouMean(subject, known) ?? "To audit a repository that you have not added, clone it and give the folder.",
    });
  }

  const atPath = isPath ? await gatherPath(library, path) : undefined;
  const gathered = joinGathered([...asked.map(({ gather }) => gather()), atPath ?? {}]);
  const targets = mergeTargets(gathered.targets);
  if (subject !== undefined && targets.length === 0) {
    const [cause] = gathered.diagnostics;
    const message = cause?.message ?? `"${subject}" holds no file to audit`;
    throw new UserError(cause?.code ?? "NOTHING_TO_AUDIT", message, cause ?? { hint: "Check the path." });
  }

  const ids = indexIds([...scans.flatMap(({ skills }) => skills), ...(atPath?.skills ?? [])].map(knownIdOf));
  const { repositoryRoot } = workspace.project;
  return {
    findings: await auditFiles(targets, ids, workspace.onProgress),
    root: atPath && !isInside(repositoryRoot, atPath.root) ? atPath.root : repositoryRoot,
    checked: {
      skills: targets.filter(({ skill }) => skill).length,
      files: targets.filter(({ link }) => !link).length,
    },
    diagnostics: [...diagnostics, ...gathered.diagnostics].map(asWarning),
  };
}
