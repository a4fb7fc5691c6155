import type { SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import { mentions } from "../../styles/conditions.js";
import {
  animationNames,
  keyframesOf,
  LAYOUT_PROPERTY,
  showsWaiting,
  TRANSFORM_PROPERTY,
  transitioned,
} from "../../styles/motion.js";
import { earliest, type Style, subjectsOf } from "../../styles/subjects.js";

const HANDLING = /reduced?[-_]?motion|motion[-_]?(safe|reduce|ok)/i;

const moves = (property: string): boolean => TRANSFORM_PROPERTY.test(property) || LAYOUT_PROPERTY.test(property);

function isHandled({ styles, script }: SourceFile): boolean {
  return (
    styles.some((block) => mentions(block, HANDLING) || block.declarations.some(({ value }) => HANDLING.test(value))) ||
    [...script.strings, ...script.calls, ...script.reads].some(({ evidence }) => HANDLING.test(evidence))
  );
}

/** `all`, and Tailwind's plain `transition`, move something only where a state does. */
function transitionMoves(style: Style, statesMove: boolean): boolean {
  const names = transitioned(style);
  const isBroad = names.includes("all") || /(^|[:!])transition!?$/.test(style.evidence);
  return isBroad ? statesMove : names.some(moves);
}

export const reducedMotion: Rule = {
  id: "motion/reduced-motion",
  severity: "advisory",
  summary: "Things move here, and nothing in the file honours a request for less motion.",
  remedy:
    "Put the movement under @media (prefers-reduced-motion: no-preference) or motion-safe:, or waive this if a global style does so.",
  check(file) {
    if (isHandled(file)) return [];
    const travels = new Map(
      [...keyframesOf(file)].map(([name, frames]) => [name, frames.some(({ property }) => moves(property))]),
    );
    // Of keyframes that are defined elsewhere, only the name is known.
    const animationMoves = (name: string): boolean =>
      travels.get(name) ?? !/fade|pulse|blink|flash|glow|colou?r/.test(name);
    return earliest(
      subjectsOf(file).flatMap((subject) => {
        const statesMove = subject.styles.some(
          ({ property, isState, block }) => (isState || !!block.branch?.length) && moves(property),
        );
        return subject.styles.filter(
          (style) =>
            (transitionMoves(style, statesMove) || animationNames(style).some(animationMoves)) &&
            !showsWaiting(subject, style, file),
        );
      }),
    );
  },
};
