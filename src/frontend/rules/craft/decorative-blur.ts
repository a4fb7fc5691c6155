import type { Rule } from "../../rule.js";
import { firstOfMany, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";
import { callsIn, pixels } from "../../styles/values.js";

const LEAST = 3;

function blurOf(subject: Subject): Style | undefined {
  return stylesOf(subject, /^(-webkit-)?(backdrop-)?filter$/).find(({ value }) =>
    callsIn(value, /^blur$/).some(([radius]) => pixels(radius?.[0]) !== 0),
  );
}

export const decorativeBlur: Rule = {
  id: "craft/decorative-blur",
  severity: "advisory",
  summary: "Three or more things here are blurred or frosted.",
  remedy: "Give surfaces a solid colour, and keep blur for the one layer that covers other content.",
  check: (file) => firstOfMany(subjectsOf(file).map(blurOf), LEAST),
};
