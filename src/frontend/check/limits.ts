import { type Diagnostic, errorDiagnostic } from "../../base/diagnostics.js";

/** Past any of these a scan is incomplete. docs/frontend.md states them. */
export const LIMITS = {
  files: 100_000,
  fileBytes: 2 * 1024 * 1024,
  findings: 100_000,
  /** Only where git does not list the files. */
  walkedEntries: 500_000,
};

export function limitReached(limit: string, path: string): Diagnostic {
  const hint = "Check a part at a time with --path, or have git ignore what is generated.";
  return errorDiagnostic("LIMIT_EXCEEDED", `The scan stopped at its limit of ${limit}`, { path, hint });
}
