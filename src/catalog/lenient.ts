import { asWarning, type Diagnostic } from "../base/diagnostics.js";

const FORGIVEN = ["DANGLING_ID", "BODY_MISSING"];

/** What `--lenient` makes of a catalog's fault: a warning, if it is one that AIR lets pass. */
export function leniently(diagnostic: Diagnostic): Diagnostic {
  return FORGIVEN.includes(diagnostic.code) ? asWarning(diagnostic) : diagnostic;
}
