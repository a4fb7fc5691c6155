import type { Rule } from "../../rule.js";
import { mentions } from "../../styles/conditions.js";
import { earliest, hasStyle, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";
import { isUnknown } from "../../styles/values.js";

const PHYSICAL = /^(margin|padding|border)-(left|right)(-width)?$/;
const DIRECTION = /\[dir\b|:dir\(|\b(rtl|ltr)\b/;
/** A reset, or a side of a triangle drawn with borders. */
const UNSEEN_SIDE = /^(0[a-z]*|none|unset|initial|inherit)$|transparent/;

const mirrored = (property: string): string =>
  property.replace(/left|right/, (side) => (side === "left" ? "right" : "left"));

function oneSided(subject: Subject): Style[] {
  // What is placed by `left` or `right`, or has a direction of its own, is physical on purpose.
  if (hasStyle(subject, /^(left|right|direction)$/)) return [];
  const sides = stylesOf(subject, PHYSICAL);
  // Two values that are not known may be equal.
  const amount = (value: string): string => (isUnknown(value) ? "unknown" : value);
  const written = new Set(sides.map(({ property, value }) => `${property} ${amount(value)}`));
  return sides.filter(
    ({ property, value }) => !UNSEEN_SIDE.test(value) && !written.has(`${mirrored(property)} ${amount(value)}`),
  );
}

export const physicalProperties: Rule = {
  id: "i18n/physical-properties",
  severity: "advisory",
  summary: "Spacing or a border is set on the left or right, and will not mirror in right-to-left languages.",
  remedy: "Use the logical forms throughout this file: margin-inline-start for margin-left, or ms-4 for ml-4.",
  check(file) {
    if (file.styles.some((block) => mentions(block, DIRECTION))) return [];
    return earliest(subjectsOf(file).flatMap(oneSided));
  },
};
