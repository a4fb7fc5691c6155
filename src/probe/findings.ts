import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import type { Scope } from "../hosts/places.js";
import type { Prepared } from "./prepared.js";
import type { Transcript } from "./script.js";
import type { Subject } from "./session.js";

const UNKNOWN = "PROBE_COULD_NOT_TELL";

/** What each kind of thing is judged against. */
export interface Evidence extends Subject, Transcript {
  prepared: Record<Scope, Prepared>;
  /** All the text of the session, in comparable form. */
  sent: string;
}

export interface Findings<Item> {
  items: Item[];
  diagnostics: Diagnostic[];
}

export function couldNotTell(clause: string, hint?: string): Diagnostic {
  return errorDiagnostic(UNKNOWN, `Could not tell: ${clause}`, { hint });
}

export function verdictOf(diagnostics: Diagnostic[]): "passed" | "failed" | "unknown" {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length === 0) return "passed";
  return errors.every(({ code }) => code === UNKNOWN) ? "unknown" : "failed";
}
