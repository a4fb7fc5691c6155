import type { Declaration } from "../model.js";
import { type Colour, colourOf } from "./colour.js";
import { callsIn, layersOf, pixels } from "./values.js";

/** Lengths are in pixels, and NaN when they are not known. */
export interface Shadow {
  x: number;
  y: number;
  blur: number;
  isInset: boolean;
  colour: Colour | undefined;
}

/** The layers of a `box-shadow`, a `text-shadow`, a `drop-shadow()` filter or a variable named for a shadow. */
export function shadowsOf({ property, value }: Declaration): Shadow[] {
  if (!/shadow|glow|filter$/.test(property)) return [];
  const layers = property.endsWith("filter") ? callsIn(value, /^drop-shadow$/).flat() : layersOf(value);
  return layers.flatMap((words) => {
    const first = words.findIndex((word) => !Number.isNaN(pixels(word)));
    if (first === -1) return [];
    const [x, y, third] = words.slice(first);
    // A variable in third place may be the blur, unless it is the last word: then it is the colour.
    const hasBlur =
      third !== undefined && (/^[\d.]/.test(third) || (words.length > first + 3 && words.at(-1) !== "inset"));
    const colour = words.map(colourOf).find(Boolean);
    return { x: pixels(x), y: pixels(y), blur: hasBlur ? pixels(third) : 0, isInset: words.includes("inset"), colour };
  });
}

export interface Stop {
  /** As it is written, in lower case. */
  paint: string;
  colour: Colour | undefined;
  positions: string[];
}

/** How a gradient's first argument begins when it gives a direction, a shape or a colour space. */
const GEOMETRY = /^((to|at|in|from|circle|ellipse|top|right|bottom|left|center)$|(closest|farthest)-|-?[\d.])/;

/** The stops of each gradient that is painted. A mask's colours are never seen. */
export function gradientsOf({ property, value }: Declaration, name = /gradient$/): Stop[][] {
  if (!/gradient/i.test(value) || property.includes("mask")) return [];
  return callsIn(value, name).map((stops) =>
    stops.flatMap(([paint = "", ...positions]) =>
      GEOMETRY.test(paint) ? [] : { paint, colour: colourOf(paint), positions },
    ),
  );
}

/** Whether it rounds the corners as far as they go. */
export function isFullRadius(value: string): boolean {
  return pixels(value) >= 99 || /infinity|^(50|100)v/.test(value);
}
