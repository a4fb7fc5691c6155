// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what this rule looks for

import { spanOf } from "../../base/span.js";
import { codePointName } from "../excerpt.js";
import { linesWith } from "../lines.js";
import type { Hit, Rule } from "../rule.js";

// A form feed is an old page break, and NUL is for the rule on unread files.
const CONTROL = /\x1b(?:\[[\d;]{0,40}m)?|\r(?!\r?(?:\n|$))|[\x01-\x08\x0b\x0e-\x1a\x1c-\x1f\x7f-\x9f]/g;

function judge(found: string): Pick<Hit, "severity" | "reason"> {
  if (found.endsWith("m")) {
    const conceals = /[[;]0*8[;m]/.test(found.replace(/[34]8;(?:5;\d+|2;\d+;\d+;\d+)/g, ""));
    return conceals
      ? { severity: "high", reason: "A terminal escape conceals the text after it" }
      : { severity: "medium", reason: "A terminal escape changes the text's colour, which can hide it" };
  }
  if (/[\x1b\x90\x9b\x9d]/.test(found)) {
    return { severity: "high", reason: "A terminal escape can move the cursor, erase text or command the terminal" };
  }
  if (/[\r\x08]/.test(found)) {
    const name = found === "\r" ? "A carriage return" : "A backspace";
    return { severity: "medium", reason: `${name} lets later text cover earlier text in a terminal` };
  }
  return { severity: "low", reason: `The line has the control character ${codePointName(found)}` };
}

export const terminalEscape: Rule = {
  id: "terminal-escape",
  summary: "Terminal escapes and control characters",
  advice: "A terminal shows something other than what the file holds. Delete them, or write them as escapes.",
  severity: "high",
  *inPassage({ text }) {
    for (const line of linesWith(text, CONTROL)) {
      const seen = new Set<string>();
      for (const match of line.text.matchAll(CONTROL)) {
        if (!seen.has(match[0])) yield { ...spanOf(match, line.start), ...judge(match[0]) };
        seen.add(match[0]);
      }
    }
  },
};
