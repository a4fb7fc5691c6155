import type { Rule } from "../../rule.js";
import { type Style, type Subject, subjectsOf } from "../../styles/subjects.js";
import { targetOf } from "../../styles/target.js";

/** `overflow: hidden` on both axes is a scroll lock or an app's shell. */
function hidesSideways({ property, value }: Style): boolean {
  return property === "overflow-x"
    ? /^(hidden|clip)$/i.test(value)
    : property === "overflow" && /^(hidden|clip) (auto|scroll|visible)$/i.test(value);
}

function isPage({ selector, element }: Subject): boolean {
  if (element) return !selector && /^(html|body)$/.test(element.tag);
  const { tag = "", classes, isNarrowed, pseudoElement } = targetOf(selector);
  return /^(html|body)$/.test(tag) && classes.length === 0 && !isNarrowed && !pseudoElement;
}

export const overflowMask: Rule = {
  id: "responsive/overflow-mask",
  severity: "advisory",
  summary: "The page hides its sideways overflow, which cuts off whatever is too wide.",
  remedy: "Remove this and fix the element that overflows, or clip that element alone.",
  check: (file) =>
    subjectsOf(file).flatMap((subject) => {
      const masks = subject.styles.filter(hidesSideways);
      return masks.length > 0 && isPage(subject) ? masks : [];
    }),
};
