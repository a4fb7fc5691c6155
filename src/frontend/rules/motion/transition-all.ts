import type { Declaration, StyleBlock } from "../../model.js";
import type { Rule } from "../../rule.js";
import { transitioned } from "../../styles/motion.js";

/** `transition: 0.2s` is often narrowed by a `transition-property` after it. */
function transitionsAll({ declarations }: StyleBlock): Declaration[] {
  const last = declarations.findLast(({ property }) => property === "transition" || property === "transition-property");
  return last && transitioned(last).includes("all") ? [last] : [];
}

export const transitionAll: Rule = {
  id: "motion/transition-all",
  severity: "advisory",
  summary: "Every property is transitioned, including layout and whatever is added later.",
  remedy: "Name the properties that change, as in transition: opacity 150ms, or transition-colors.",
  check: (file) => file.styles.flatMap(transitionsAll),
};
