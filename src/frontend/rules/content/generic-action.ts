import { oneLine, shorten } from "../../../base/text.js";
import { isPicture, mayHaveText, roleOf } from "../../elements/semantics.js";
import { keywordOf, walk, wordsOf } from "../../elements/tree.js";
import type { Element } from "../../model.js";
import type { Rule } from "../../rule.js";

const GENERIC = new Set(["continue", "submit", "click here", "here", "learn more", "read more", "get started"]);
const ARIA_NAMES = ["aria-label", "aria-labelledby", "aria-describedby"];
/** What holds more is no mere label, and is not read to its end. */
const MOST_NODES = 200;

export const genericAction: Rule = {
  id: "content/generic-action",
  severity: "advisory",
  summary: "A button or link does not say what it does.",
  remedy: 'Name the result, such as "Save address" or "See pricing".',
  *check(file) {
    for (const element of file.elements) {
      const label = oneLine(labelOf(element) ?? "");
      if (!GENERIC.has(wordsOf(label)) || ARIA_NAMES.some((name) => mayHaveText(element, name))) continue;
      // The label is the fault, and an opening tag does not show it.
      yield element.tag === "input" ? element : { line: element.line, evidence: element.evidence + shorten(label, 40) };
    }
  },
};

/** Undefined unless it is an action whose whole label is known. */
function labelOf(element: Element): string | undefined {
  if (element.tag === "input") {
    return /^(submit|button)$/.test(keywordOf(element, "type") ?? "") ? keywordOf(element, "value") : undefined;
  }
  if (![wordsOf(element.tag), roleOf(element) ?? ""].some((name) => /^a$|\b(button|btn|link)$/.test(name))) {
    return undefined;
  }
  const words: string[] = [];
  for (const node of walk(element.children)) {
    if (words.length >= MOST_NODES) return undefined;
    if (node.kind === "text") words.push(node.text);
    else if (node.kind === "unknown" || (node.isComponent && !isPicture(node))) return undefined;
    else words.push(keywordOf(node, "alt") ?? "");
  }
  return words.join(" ");
}
