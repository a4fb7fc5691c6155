import type { Rule } from "../../rule.js";
import { earliest, type Style, type Subject, stylesOf, subjectsOf } from "../../styles/subjects.js";
import { isUnknown, layersOf } from "../../styles/values.js";

function clipToText(subject: Subject): Style[] {
  // Clipping is also the usual way to hide the colour that browsers give a filled-in field.
  if (subject.selector.includes("autofill")) return [];
  const fills = stylesOf(subject, /^background(-image|-color)?$/);
  if (fills.length > 0 && !fills.some(({ value }) => /gradient/i.test(value) || isUnknown(value))) return [];
  return earliest(
    stylesOf(subject, /^(-webkit-)?background(-clip)?$/).filter(({ value }) => layersOf(value).flat().includes("text")),
  );
}

export const gradientText: Rule = {
  id: "craft/gradient-text",
  severity: "advisory",
  summary: "Text is filled with a gradient, so its contrast varies along the line.",
  remedy: "Give the text one solid colour, and stress it by size or weight.",
  check: (file) => subjectsOf(file).flatMap(clipToText),
};
