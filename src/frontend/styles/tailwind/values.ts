import { UNKNOWN_VALUE } from "../declaration.js";
import { paletteColour } from "./palette.js";

/** Turns what follows a utility's name (`4` in `ml-4`, `""` in `shadow`) into CSS; undefined when it is not of this kind. */
export type Reader = (text: string) => string | undefined;

export function named(values: Record<string, string>): Reader {
  return (text) => (Object.hasOwn(values, text) ? values[text] : undefined);
}

export function oneOf(...words: string[]): Reader {
  return (text) => (words.includes(text) ? text : undefined);
}

export function either(...readers: Reader[]): Reader {
  return (text) => {
    for (const read of readers) {
      const value = read(text);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}

/** `[1px_solid]`, `[length:2rem]`, and Tailwind 4's `(--variable)`. */
export const arbitrary: Reader = (text) => {
  if (/^\(([a-z-]+:)?--.*\)$/.test(text)) return UNKNOWN_VALUE;
  const inner = /^\[(?:[a-z-]+:)?(.+)\]$/.exec(text)?.[1];
  if (inner?.startsWith("--")) return UNKNOWN_VALUE;
  return inner?.replace(/url\([^)]*\)?|\\_|_/g, (found) => (found === "_" ? " " : found.replace("\\_", "_")));
};

/** For a utility such as `text-`, whose arbitrary value says which property is meant. */
export function arbitraryLike(pattern: RegExp): Reader {
  return (text) => {
    const value = arbitrary(text);
    return value !== undefined && pattern.test(value) ? value : undefined;
  };
}

export const arbitraryLength: Reader = arbitraryLike(/^(-?\.?\d|(calc|clamp|min|max)\()/);

export function numbered(unit: string): Reader {
  return (text) => (/^\d+$/.test(text) ? `${text}${unit}` : undefined);
}

export const spacing: Reader = either(
  (text) => (/^\d+(\.\d+)?$/.test(text) ? `${Number(text) / 4}rem` : undefined),
  (text) => (/^\d+\/\d+$/.test(text) ? `calc(${text} * 100%)` : undefined),
  named({ px: "1px", auto: "auto", full: "100%" }),
  arbitrary,
);

const arbitraryColour = arbitraryLike(/^(#\w+|(rgb|hsl|hwb|(ok)?l(ab|ch)|color)a?\([^)]*\)|[a-z]+)$/);

/** A colour with its opacity, as in `violet-500/40`. */
export const colour: Reader = (text) => {
  const [, name = text, step, exact] = /^(.+)\/(?:([\d.]+)|\[([\d.]+%?)\])$/.exec(text) ?? [];
  const plain = arbitraryColour(name) ?? paletteColour(name);
  const share = step ? `${step}%` : exact?.replace(/^[\d.]+$/, (fraction) => `${Number(fraction) * 100}%`);
  return plain && share ? `color-mix(in oklab, ${plain} ${share}, transparent)` : plain;
};

/** Tailwind's own words after `bg-` and `border-`, for properties other than the colour. */
const NO_COLOUR =
  /^(auto|cover|contain|fixed|local|scroll|center|top|right|bottom|left|(no-)?repeat|blend|origin|opacity|size|position|solid|dashed|dotted|double|hidden|none|collapse|separate|spacing|b[se])(-|$)/;

/** A colour from the project's own theme. */
export const themed: Reader = (text) => (/^[a-z[(]/.test(text) && !NO_COLOUR.test(text) ? UNKNOWN_VALUE : undefined);
