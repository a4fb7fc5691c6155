import type { Rule } from "../../rule.js";
import { mentions, reachesPhones } from "../../styles/conditions.js";
import { hasStyle, nameOf, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";

const HEIGHT = /^(min-|max-)?(height|block-size)$/;
const LEGACY = /(?<![\w.])100vh\b/i;
const MODERN = /\d[dsl]v[hb]\b|fill-available|stretch|var\(--[\w-]*vh\b/i;

/** A layer that only covers the screen may as well reach under the toolbars. */
function isCover(subject: Subject): boolean {
  return (
    hasStyle(subject, /^position$/, /fixed/) &&
    (hasStyle(subject, /^pointer-events$/, /none/) || /overlay|backdrop|scrim/i.test(nameOf(subject)))
  );
}

function withoutSuccessor(subject: Subject): Style[] {
  const heights = stylesOf(subject, HEIGHT);
  if (heights.length === 0 || isCover(subject)) return [];
  const lastModern = new Map(
    heights.flatMap(({ property, value }, index) => (MODERN.test(value) ? [[property, index]] : [])),
  );
  // The later declaration wins, but the order of an element's classes means nothing.
  const isReplaced = (property: string, index: number): boolean =>
    (lastModern.get(property) ?? -1) >= (subject.element ? 0 : index);
  return heights.filter(
    ({ property, value, block }, index) =>
      LEGACY.test(value) && !isReplaced(property, index) && reachesPhones(block) && !mentions(block, /[dsl]vh\b/),
  );
}

export const legacyViewportHeight: Rule = {
  id: "responsive/legacy-viewport-height",
  severity: "advisory",
  summary: "100vh is taller than what a phone shows while its toolbars are open.",
  remedy: "Use 100dvh or 100svh (h-dvh in Tailwind), after the 100vh if old browsers need it.",
  check: (file) => subjectsOf(file).flatMap(withoutSuccessor),
};
