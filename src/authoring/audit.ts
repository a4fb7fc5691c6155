import { resolve } from "node:path";
import type { AuditResult } from "../audit/types.js";
import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, UsageError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { auditLibrary, auditSubject } from "./audit-run.js";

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
  const result = await (subject ? auditSubject(library, subject, isPath ? path : undefined) : auditLibrary(library));
  return { ...result, diagnostics: [...diagnostics.map(asWarning), ...result.diagnostics] };
}
