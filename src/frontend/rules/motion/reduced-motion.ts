import type { SourceFile } from "../../model.js";
import type { Rule } from "../../rule.js";
import { mentions } from "../../styles/conditions.js";
import {
  allMayReach,
  animationNames,
  type Change,
  changesOf,
  keyframesOf,
  LAYOUT_PROPERTY,
  showsWaiting,
  TRANSFORM_PROPERTY,
  transitioned,
} from "../../styles/motion.js";
import { earliest, hasStyle, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";

const HANDLING = /reduced?[-_]?motion|motion[-_]?(safe|reduce|ok)/i;
const MOVING: Change[] = ["layout", "transform"];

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

function transitionMoves(subject: Subject, style: Style): boolean {
  // Tailwind's plain `transition` is mostly there for colours.
  if (/(^|[:!])transition!?$/.test(style.evidence)) return MOVING.some((change) => changesOf(subject).has(change));
  return allMayReach(subject, style, MOVING) || transitioned(style).some((name) => name !== "rotate" && moves(name));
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
    const animationMoves = (name: string, { element }: Subject): boolean => {
      // tailwindcss-animate's `animate-in` does what the classes beside it say.
      if (element && /^(in|out)$/.test(name))
        return element.classes.some((other) => /(slide|zoom|spin)-/.test(other.name));
      // Keyframes from elsewhere may move, whatever their name. Tailwind's own `pulse` only fades.
      return travels.get(name) ?? !(element && name === "pulse");
    };
    return earliest(
      subjectsOf(file).flatMap((subject) => {
        if (onlyTurns(subject)) return [];
        return subject.styles.filter(
          (style) =>
            (transitionMoves(subject, style) || animationNames(style).some((name) => animationMoves(name, subject))) &&
            !showsWaiting(subject, style, file),
        );
      }),
    );
  },
};
