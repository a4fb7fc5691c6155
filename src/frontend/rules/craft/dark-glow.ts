import type { Rule } from "../../rule.js";
import { mentions } from "../../styles/conditions.js";
import { type Shadow, shadowsOf } from "../../styles/paint.js";

/** A soft shadow in a strong colour, from cyan through blue and violet to magenta. */
function glows({ blur, colour }: Shadow): boolean {
  if (!colour || !(blur >= 3)) return false;
  const { lightness, chroma, hue, alpha } = colour;
  return hue >= 190 && hue <= 335 && chroma >= 0.1 && lightness >= 0.4 && alpha >= 0.15;
}

export const darkGlow: Rule = {
  id: "craft/dark-glow",
  severity: "advisory",
  summary: "A shadow glows in neon purple, blue or cyan.",
  remedy: "Use a neutral shadow or a border, unless the glow shows a state or belongs to the brand.",
  check: (file) =>
    file.styles.flatMap((block) =>
      // A focus indicator is meant to catch the eye.
      mentions(block, /focus/) ? [] : block.declarations.filter((style) => shadowsOf(style).some(glows)),
    ),
};
