import type { Rule } from "../../rule.js";
import { showsWaiting } from "../../styles/motion.js";
import { declarationsOf, type Style, stylesOf, subjectsOf } from "../../styles/subjects.js";
import { layersOf } from "../../styles/values.js";

export const infiniteAnimation: Rule = {
  id: "motion/infinite-animation",
  severity: "advisory",
  summary: "An animation that shows no wait never stops.",
  remedy: "Play it a set number of times, or give people a way to pause it.",
  check(file) {
    // The rule that pauses it has a selector of its own.
    if (declarationsOf(file).some(({ property }) => property === "animation-play-state")) return [];
    return subjectsOf(file).flatMap((subject) => {
      const endless = stylesOf(subject, /^animation(-iteration-count)?$/).filter(
        ({ value, isState }) => !isState && layersOf(value).flat().includes("infinite"),
      );
      const waits = (style: Style): boolean => showsWaiting(subject, style, file);
      return endless.length === 0 || stylesOf(subject, /^animation/).some(waits) ? [] : endless;
    });
  },
};
