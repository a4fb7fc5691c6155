import type { Declaration } from "../../model.js";
import type { Rule } from "../../rule.js";
import { allMayReach, keyframesOf, LAYOUT_PROPERTY, showsWaiting, transitioned } from "../../styles/motion.js";
import { earliest, type Style, type Subject, subjectsOf } from "../../styles/subjects.js";

const isLayout = (property: string): boolean => LAYOUT_PROPERTY.test(property);

/** A value that is the same in every frame is not animated. */
function firstChange(frames: Declaration[]): Declaration[] {
  const first = new Map<string, Declaration>();
  for (const frame of frames.filter(({ property }) => isLayout(property))) {
    const start = first.get(frame.property) ?? frame;
    if (start.value !== frame.value) return [start];
    first.set(frame.property, start);
  }
  return [];
}

export const layoutProperties: Rule = {
  id: "motion/layout-properties",
  severity: "advisory",
  summary: "A size, offset or spacing is animated, which lays the page out again on every frame.",
  remedy: "Animate transform or opacity instead: translate for an offset, scale for a size.",
  check(file) {
    // A progress bar's width moves nothing else.
    const transitions = (fits: (subject: Subject, style: Style) => boolean): Style[] =>
      subjectsOf(file).flatMap((subject) =>
        subject.styles.filter((style) => fits(subject, style) && !showsWaiting(subject, style, file)),
      );
    return [
      ...transitions((_, style) => transitioned(style).some(isLayout)),
      // Once, since motion/transition-all lists each.
      ...earliest(transitions((subject, style) => allMayReach(subject, style, ["layout"]))),
      ...[...keyframesOf(file).values()].flatMap(firstChange),
    ];
  },
};
