import type { Passage } from "./rule.js";

const MESSAGE =
  /^\s*(?:echo|printf|print|console\.\w+|write-host|die|fail|warn|error|log\w{0,8})[\s(]{1,4}(?:-e )?f?(?:"[^"`$]*"|'[^']*')[\s);]{0,4}(?:>&2)?\s*$/i;

/** Whether a line is run, as against read: prose, or a script's comment or plain message. */
export function isRun({ kind, comment }: Passage, line: string): boolean {
  return kind === "command" || (kind === "script" && !comment?.test(line) && !MESSAGE.test(line));
}

/** How a reason starts. */
export function actor(passage: Passage, line: string): string {
  if (passage.kind === "command") return "A command that the host runs by itself";
  return isRun(passage, line) ? "The script" : "A command in the text";
}
