import type { Rule } from "../../rule.js";
import { isFullRadius } from "../../styles/paint.js";
import {
  firstOfMany,
  isSquare,
  nameOf,
  type Style,
  type Subject,
  stylesOf,
  subjectsOf,
} from "../../styles/subjects.js";
import { pixels } from "../../styles/values.js";

const LEAST = 5;
const ROUND_BY_NATURE = /\bimg\b|avatar|thumb|track(?!ing)|switch|toggle|progress|spin/i;

/** A circle is no pill, and neither is a thin bar. */
function pillOf(subject: Subject): Style | undefined {
  const radius = stylesOf(subject, /^border-radius$/).find(({ value }) => isFullRadius(value));
  if (!radius || isSquare(subject) || stylesOf(subject, /^(height|width)$/).some(({ value }) => pixels(value) <= 12))
    return undefined;
  return ROUND_BY_NATURE.test(nameOf(subject)) ? undefined : radius;
}

export const pillOveruse: Rule = {
  id: "craft/pill-overuse",
  severity: "advisory",
  summary: "Five or more things here are pill-shaped, so tags, buttons and fields look alike.",
  remedy: "Keep the pill for one kind of thing, and give the rest the project's ordinary radius.",
  check: (file) => firstOfMany(subjectsOf(file).map(pillOf), LEAST),
};
