import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";

/** Something that a plugin has in Claude Code, and does not get through kitbag. */
export interface UncarriedPart {
  plugin: string;
  /** In words, such as "commands" or "Stop hook". */
  part: string;
  /** Given where kitbag carries other parts of this kind. */
  reason?: string;
  /** The id of the skill that it is a part of. */
  skill?: string;
}

/** What reading one package's plugins had to leave out. */
export interface Findings {
  notCarried: UncarriedPart[];
  diagnostics: Diagnostic[];
}

/** A fault costs only the part that `read` reads. It is a warning, since whoever adds a package cannot mend it. */
export function attempt<T>(findings: Findings, subject: string, read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    const fault = asWarning(toDiagnostic(error));
    findings.diagnostics.push({ ...fault, message: `${subject} was left out. ${fault.message}` });
    return [];
  }
}
