import type { Diagnostic, Severity } from "../base/diagnostics.js";
import type { Survey } from "./survey.js";
import type { Finding, Fix } from "./types.js";

/** A finding before it is known by its check. It cannot be made without its fix. */
export type Fault = Omit<Finding, "check">;

export interface Check {
  id: string;
  title: string;
  /** Writes nothing. A `UserError` that it throws becomes a finding. */
  run(survey: Survey): Fault[] | Promise<Fault[]>;
  /** Whether something broken, which is a finding elsewhere, hid part of what it looks at. */
  isPartial?(survey: Survey): boolean;
}

export function fault(
  severity: Severity,
  code: string,
  message: string,
  fix: Fix,
  place: Pick<Diagnostic, "path" | "line"> = {},
): Fault {
  return { code, severity, message, ...place, ...fix };
}

/** `command` must have its foreign words quoted. */
export function byRunning(command: string, purpose = ""): Fix {
  return { hint: `Run \`${command}\`${purpose && ` ${purpose}`}.`, command };
}

/** Another job's diagnostic, whose own hint serves as the fix if it has one. */
export function adopt(diagnostic: Diagnostic, otherwise = "Correct it, or move it away."): Fault {
  return { ...diagnostic, hint: diagnostic.hint ?? otherwise };
}

/** Equal for one fault, whichever job reported it and however gravely. */
export function identityOf({ code, message, path, line }: Diagnostic): string {
  return JSON.stringify([code, message, path, line]);
}
