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
import { earliest, hasStyle, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";

const HANDLING = /reduced?[-_]?motion|motion[-_]?(safe|reduce|ok)/i;

const moves = (property: string): boolean => TRANSFORM_PROPERTY.test(property) || LAYOUT_PROPERTY.test(property);

function isHandled({ styles, script }: SourceFile): boolean {
  return (
    styles.some((block) => mentions(block, HANDLING) || block.declarations.some(({ value }) => HANDLING.test(value))) ||
    [...script.strings, ...script.calls, ...script.reads].some(({ evidence }) => HANDLING.test(evidence))
  );
}

/** A chevron that turns on the spot troubles nobody. */
function onlyTurns(subject: Subject): boolean {
  const transforms = stylesOf(subject, TRANSFORM_PROPERTY).filter(({ value }) => value !== "none");
  const turns =
    transforms.length > 0 &&
    transforms.every(({ property, value }) => property === "rotate" || /^rotate\([^)]*\)$/.test(value));
  return turns && !hasStyle(subject, /^animation/);
}

/** `all`, and Tailwind's plain `transition`, move something only where a state does. */
function transitionMoves(style: Style, statesMove: boolean): boolean {
  const names = transitioned(style);
  const isBroad = names.includes("all") || /(^|[:!])transition!?$/.test(style.evidence);
  return isBroad ? statesMove : names.some((name) => name !== "rotate" && moves(name));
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
    const animationMoves = (name: string, { element }: Subject): boolean => {
      // tailwindcss-animate's `animate-in` does what the classes beside it say.
      if (element && /^(in|out)$/.test(name))
        return element.classes.some((other) => /(slide|zoom|spin)-/.test(other.name));
      return travels.get(name) ?? !/fade|pulse|blink|flash|glow|colou?r|gradient/.test(name);
    };
    return earliest(
      subjectsOf(file).flatMap((subject) => {
        if (onlyTurns(subject)) return [];
        const statesMove = subject.styles.some(
          ({ property, isState, block }) => (isState || !!block.branch?.length) && moves(property),
        );
        return subject.styles.filter(
          (style) =>
            (transitionMoves(style, statesMove) ||
              animationNames(style).some((name) => animationMoves(name, subject))) &&
            !showsWaiting(subject, style, file),
        );
      }),
    );
  },
};
