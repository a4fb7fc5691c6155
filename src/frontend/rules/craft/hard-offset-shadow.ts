import type { Rule } from "../../rule.js";
import { type Shadow, shadowsOf } from "../../styles/paint.js";
import { declarationsOf } from "../../styles/subjects.js";

/** With an offset along one axis it draws a border, and with many layers a picture. */
function isHardOffset(layers: Shadow[]): boolean {
  const hard = layers.filter(
    ({ x, y, blur, isInset, colour }) =>
      blur === 0 && Math.abs(x) >= 2 && Math.abs(y) >= 2 && !isInset && colour?.alpha !== 0,
  );
  return hard.length === 1 || hard.length === 2;
}

export const hardOffsetShadow: Rule = {
  id: "craft/hard-offset-shadow",
  severity: "advisory",
  summary: "A shadow is a solid copy of its box, shifted diagonally.",
  remedy: "Blur the shadow or use a border, unless hard shadows are the product's own style.",
  check: (file) =>
    declarationsOf(file).filter((style) => style.property !== "text-shadow" && isHardOffset(shadowsOf(style))),
};
