import { wordsOf } from "../../elements/tree.js";
import { attributeOf } from "../../model.js";
import type { Rule } from "../../rule.js";

// On other components `tabIndex` may be the index of a tab.
const CONTROL_COMPONENT = /\b(button|link|input|select|field|textarea|checkbox)$/;

export const positiveTabindex: Rule = {
  id: "a11y/positive-tabindex",
  severity: "blocking",
  summary: "A positive tabindex puts an element ahead of the page's own focus order.",
  remedy: "Use 0 or -1, and order the elements in the source.",
  check: (file) =>
    file.elements
      .filter(({ isComponent, tag }) => !isComponent || CONTROL_COMPONENT.test(wordsOf(tag)))
      .flatMap((element) => attributeOf(element, "tabindex").attribute ?? [])
      .filter(({ text }) => Number.parseInt(text ?? "", 10) > 0),
};
