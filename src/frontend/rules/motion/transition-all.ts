import type { Rule } from "../../rule.js";
import { transitionsAll } from "../../styles/motion.js";

export const transitionAll: Rule = {
  id: "motion/transition-all",
  severity: "advisory",
  summary: "Every property is transitioned, including layout and whatever is added later.",
  remedy: "Name the properties that change, as in transition: opacity 150ms, or transition-colors.",
  check: (file) => file.styles.flatMap(transitionsAll),
};
