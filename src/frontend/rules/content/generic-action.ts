import { isPicture, mayHaveText, roleOf } from "../../elements/semantics.js";
import { keywordOf, walk, wordsOf } from "../../elements/tree.js";
import type { Element } from "../../model.js";
import type { Rule } from "../../rule.js";

const GENERIC = new Set(["continue", "submit", "click here", "here", "learn more", "read more", "get started"]);
/** What holds more is no mere label, and is not read to its end. */
const MOST_NODES = 200;

export const genericAction: Rule = {
  id: "content/generic-action",
  severity: "advisory",
  summary: "A button or link does not say what it does.",
  remedy: 'Name the result, such as "Save address" or "See pricing".',
  check: (file) =>
    file.elements.filter(
      (element) =>
        GENERIC.has(wordsOf(labelOf(element) ?? "")) &&
        !["aria-label", "aria-labelledby", "aria-describedby"].some((name) => mayHaveText(element, name)),
    ),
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
