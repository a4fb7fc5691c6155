import type { Rule } from "../../rule.js";
import { gradientsOf, type Stop } from "../../styles/paint.js";
import { declarationsOf } from "../../styles/subjects.js";

/** Hues in OKLCH. Indigo, at 277, counts as blue. */
const BLUE_FROM = 225;
const PURPLE_FROM = 283;
const PURPLE_TO = 335;

function joinsPurpleAndBlue(stops: Stop[]): boolean {
  const hues = stops
    .flatMap(({ colour }) => (colour && colour.chroma >= 0.06 && colour.alpha > 0 ? colour.hue : []))
    .filter((hue) => !(hue > PURPLE_TO));
  // A rainbow holds both as well.
  const isRainbow = hues.filter((hue) => hue < 180).length >= 2;
  const blues = hues.filter((hue) => hue >= BLUE_FROM && hue < PURPLE_FROM);
  // Two shades of one indigo may lie on either side of the line.
  return !isRainbow && hues.some((hue) => hue >= PURPLE_FROM && blues.some((blue) => hue - blue >= 12));
}

export const purpleBlueGradient: Rule = {
  id: "craft/purple-blue-gradient",
  severity: "advisory",
  summary: "A gradient runs between purple and blue, the stock look of generated pages.",
  remedy: "Use a solid colour, or a gradient from the product's own palette.",
  check: (file) => declarationsOf(file).filter((style) => gradientsOf(style).some(joinsPurpleAndBlue)),
};
