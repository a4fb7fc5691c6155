import { modeHsl, modeHwb, modeLab, modeLch, modeOklab, modeOklch, modeP3, modeRgb, parse, useMode } from "culori/fn";
import { callsIn } from "./values.js";

/** In OKLCH, where equal steps look equal: lightness and alpha from 0 to 1, chroma from 0 (grey) to about 0.35. */
export interface Colour {
  lightness: number;
  chroma: number;
  hue: number;
  alpha: number;
}

let toOklch: ReturnType<typeof learnSpaces> | undefined;

function learnSpaces() {
  for (const mode of [modeRgb, modeHsl, modeHwb, modeLab, modeLch, modeOklab, modeP3]) useMode(mode);
  return useMode(modeOklch);
}

/** Undefined for what is no colour, or depends on a variable. `word` is in lower case. */
export function colourOf(word: string): Colour | undefined {
  const [thinned, share] = thinning(word) ?? [word, 1];
  // The parser takes `400` and `add` for hex colours without their `#`.
  if (/^[\da-f]+$/.test(thinned) || !/^(#\w+|[a-z]+(\([^()]*\))?)$/.test(thinned)) return undefined;
  toOklch ??= learnSpaces();
  const colour = toOklch(parsed(thinned));
  return colour && { lightness: colour.l, chroma: colour.c, hue: colour.h ?? 0, alpha: (colour.alpha ?? 1) * share };
}

function parsed(word: string): ReturnType<typeof parse> {
  try {
    return parse(word);
  } catch (error) {
    // culori trips over a unit that it does not know, as in `rgb(1px 0 0)`.
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

/** How different two colours look: black is 1 from white. */
export function distance(a: Colour, b: Colour): number {
  const across = 2 * Math.sqrt(a.chroma * b.chroma) * Math.sin(((a.hue - b.hue) * Math.PI) / 360);
  return Math.hypot(a.lightness - b.lightness, a.chroma - b.chroma, across);
}

/** A colour and its opacity, from `color-mix(in srgb, red 40%, transparent)` or Sass's `rgba(red, 0.4)`. */
function thinning(word: string): [string, number] | undefined {
  if (!/^(color-mix|rgba)\(/.test(word)) return undefined;
  const parts = callsIn(word, /./)[0] ?? [];
  const [colour, amount = "50%"] =
    parts[2]?.[0] === "transparent" ? (parts[1] ?? []) : parts.length === 2 ? parts.flat() : [];
  return colour ? [colour, Number.parseFloat(amount) / (amount.endsWith("%") ? 100 : 1)] : undefined;
}
