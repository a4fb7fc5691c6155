import { attributeOf } from "../../model.js";
import type { Rule } from "../../rule.js";
import { adaptsToPhones, reachesPhones } from "../../styles/conditions.js";
import { namesOf, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";
import { callsIn, fontParts, pixels } from "../../styles/values.js";

const OVERSIZED = 112;

function smallestSize({ property, value }: Style): number {
  const size = property === "font" ? (fontParts(value).size ?? "") : value;
  const least = size.startsWith("clamp(") ? (callsIn(size, /^clamp$/)[0]?.[0]?.[0] ?? "") : size;
  // An em is as large as the parent makes it.
  return /\dem$/.test(least) ? Number.NaN : pixels(least);
}

/** An icon, or a quotation mark behind the text, is not read. */
function isOrnament({ selector, element }: Subject): boolean {
  if (/:(before|after)|icon|emoji/i.test(element ? `${namesOf(element)} ${selector}` : selector)) return true;
  return element !== undefined && attributeOf(element, "aria-hidden").attribute?.text === "true";
}

export const oversizedDisplay: Rule = {
  id: "typography/oversized-display",
  severity: "advisory",
  summary: "Text is 7rem or larger even on a phone, where one word fills the screen.",
  remedy: "Scale it with the screen, as in font-size: clamp(2.25rem, 1.6rem + 2.7vw, 5rem).",
  check: (file) =>
    subjectsOf(file).flatMap((subject) => {
      const sizes = stylesOf(subject, /^font(-size)?$/);
      const oversized = sizes.filter((style) => smallestSize(style) >= OVERSIZED && reachesPhones(style.block));
      const shrinks = sizes.some((style) => adaptsToPhones(style.block) && !(smallestSize(style) >= OVERSIZED));
      return oversized.length === 0 || shrinks || isOrnament(subject) ? [] : oversized;
    }),
};
