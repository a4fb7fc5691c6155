import type { Declaration } from "../../model.js";
import type { Rule } from "../../rule.js";
import { keyframesOf, LAYOUT_PROPERTY, showsWaiting, transitioned } from "../../styles/motion.js";
import { subjectsOf } from "../../styles/subjects.js";

/** A value that is the same in every frame is not animated. */
function firstChange(frames: Declaration[]): Declaration[] {
  const first = new Map<string, Declaration>();
  for (const frame of frames.filter(({ property }) => LAYOUT_PROPERTY.test(property))) {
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
  check: (file) => [
    // `all` has a rule of its own, and a progress bar's width moves nothing else.
    ...subjectsOf(file).flatMap((subject) =>
      subject.styles.filter(
        (style) =>
          transitioned(style).some((name) => LAYOUT_PROPERTY.test(name)) && !showsWaiting(subject, style, file),
      ),
    ),
    ...[...keyframesOf(file).values()].flatMap(firstChange),
  ],
};
