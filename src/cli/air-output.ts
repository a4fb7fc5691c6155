import type { AirAnswer } from "../air/answer.js";
import type { Diagnostic, Severity } from "../base/diagnostics.js";
import { oneLine } from "../base/text.js";
import type { Terminal } from "./terminal.js";

const LABELS: Record<Severity, string> = { info: "note", warning: "warning", error: "Error" };

/** One line, with the message right after the label, because AIR's callers match line by line. */
function describe({ severity, message, hint, path, line }: Diagnostic): string {
  const place = path ? ` (${path}${line ? `:${line}` : ""})` : "";
  const said = message.trimEnd() + place;
  return oneLine(`${LABELS[severity]}: ${said}${hint ? `${said.endsWith(".") ? "" : "."} ${hint}` : ""}`);
}

/** Every diagnostic is printed, however many there are, and the errors come last. */
export function printAnswer(terminal: Terminal, { stdout, remarks = [], diagnostics }: AirAnswer): void {
  const others = diagnostics.filter(({ severity }) => severity !== "error");
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  terminal.tell([...remarks, ...new Set([...others, ...errors].map(describe))]);
  if (stdout !== undefined) terminal.write(stdout);
}
