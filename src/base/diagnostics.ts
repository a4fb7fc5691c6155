export type Severity = "error" | "warning" | "info";

/** One thing that was skipped, shadowed, cut or refused. `code` is stable; the wording is not. */
export interface Diagnostic {
  code: string;
  severity: Severity;
  message: string;
  hint?: string;
  path?: string;
  line?: number;
}

export type DiagnosticDetails = Pick<Diagnostic, "hint" | "path" | "line">;

export function errorDiagnostic(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { code, severity: "error", message, ...details };
}

export function warning(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { code, severity: "warning", message, ...details };
}

export function info(code: string, message: string, details: DiagnosticDetails = {}): Diagnostic {
  return { code, severity: "info", message, ...details };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

/** For an error that costs one item, reported by a job that still succeeds. */
export function asWarning(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.severity === "error" ? { ...diagnostic, severity: "warning" } : diagnostic;
}
