import { type Diagnostic, type DiagnosticDetails, errorDiagnostic } from "./diagnostics.js";
import { printable } from "./text.js";

/** A failure that the user can mend. `code` is stable, and `hint` is the next step. */
export class UserError extends Error {
  override readonly name: string = "UserError";
  readonly code: string;
  readonly hint?: string;
  readonly path?: string;
  readonly line?: number;

  constructor(code: string, message: string, options: DiagnosticDetails & { cause?: unknown } = {}) {
    // Both may quote a file, and callers print them as they are.
    super(printable(message), { cause: options.cause });
    this.code = code;
    this.hint = options.hint && printable(options.hint);
    this.path = options.path;
    this.line = options.line;
  }
}

/** A wrong argument or option, for which the CLI exits 2. */
export class UsageError extends UserError {}

interface SystemError extends Error {
  code: string;
  syscall: string;
  path?: string;
}

/** Whether the operating system refused a call; with `codes`, for one of those reasons. */
export function isSystemError(error: unknown, ...codes: string[]): error is SystemError {
  if (!(error instanceof Error && "syscall" in error && "code" in error)) return false;
  return codes.length === 0 || codes.includes(String(error.code));
}

/** Node 20's recursive `mkdir` reports a read-only file system as a missing folder. */
export function isWriteRefused(error: unknown): boolean {
  return (
    isSystemError(error, "EACCES", "EPERM", "EROFS") || (isSystemError(error, "ENOENT") && error.syscall === "mkdir")
  );
}

const SYSTEM_HINTS: Record<string, string> = {
  EACCES: "Check its owner and permissions.",
  EPERM: "Check its owner and permissions.",
  EROFS: "Run this outside the sandbox, or set KITBAG_HOME to a writable folder.",
  ENOSPC: "Free some disk space and run the command again.",
  EDQUOT: "Free some disk space and run the command again.",
  EEXIST: "Something else stands in its place; move it away.",
  ELOOP: "A link on this path leads back to itself; remove it.",
  EISDIR: "A folder stands where a file belongs; move it away.",
  ENOTDIR: "A file stands where a folder belongs; move it away.",
};

/** The diagnostic for an expected failure. Anything else is a bug, and is thrown again. */
export function toDiagnostic(error: unknown, fallbackPath?: string): Diagnostic {
  if (error instanceof UserError) {
    return errorDiagnostic(error.code, error.message, {
      hint: error.hint,
      path: error.path ?? fallbackPath,
      line: error.line,
    });
  }
  if (isSystemError(error) && error.syscall === "uv_os_homedir")
    return errorDiagnostic("HOME_MISSING", "There is no home folder", { hint: "Set HOME to one." });
  if (isSystemError(error)) {
    return errorDiagnostic("FILE_SYSTEM", error.message, {
      hint: SYSTEM_HINTS[error.code],
      path: error.path ?? fallbackPath,
    });
  }
  throw error;
}

/** For a look at something that this run may not need. A run that does need it reports the fault. */
export function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || isSystemError(error)) return undefined;
    throw error;
  }
}

/** For a limit that no setting changes. `excess` is a whole clause, and names the limit. */
export function overLimit(excess: string, details: DiagnosticDetails): UserError {
  return new UserError("LIMIT_EXCEEDED", excess, { hint: "Make it smaller.", ...details });
}
