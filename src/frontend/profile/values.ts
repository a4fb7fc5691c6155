// What a CSS value says about the design.
import parseValue, { type Node } from "postcss-value-parser";
import { colourOf } from "../styles/colour.js";
import type { DesignAspect } from "./types.js";

const ASPECT_OF_PROPERTY: [RegExp, DesignAspect][] = [
  [/^font(-family)?$/, "fonts"],
  [/^font-size$/, "typeSizes"],
  [/^(margin|padding)(-|$)|^((row|column|grid)-)?gap$/, "spacing"],
  [/^border(-.+)?-radius$/, "radii"],
  [/^(box|text)-shadow$/, "shadows"],
  [/^(transition|animation)(-duration|-timing-function)?$/, "motion"],
  [
    /(^|-)color$|^(background(-image)?|fill|stroke|outline|border(-(top|right|bottom|left|inline|block).*)?)$/,
    "colors",
  ],
];

const LENGTH = /^-?[\d.]+(px|r?em|%|ch|pt|v\w+)$/;
const TIME = /^[\d.]+m?s$/;
const EASING = /^(ease(-in)?(-out)?$|linear($|\()|(cubic-bezier|steps)\()/;
const KEYWORD = /^(inherit|initial|unset|revert(-layer)?|none|normal|auto|transparent|currentcolor)$/i;
const GENERIC_FAMILY = /(^|, ?)(sans-serif|serif|monospace|cursive|system-ui|ui-[\w-]+)$/;

/** `var(--a)`, `$a`, `theme.$a` and `@a`. */
export const REFERENCE = /var\(\s*(--[\w-]+)|([$@][a-z_][\w-]*)/gi;

export const aspectOfProperty = (property: string): DesignAspect | undefined =>
  ASPECT_OF_PROPERTY.find(([pattern]) => pattern.test(property))?.[1];

const isLiteral = (text: string): boolean => !KEYWORD.test(text) && !/var\(|[$@]|#\{/.test(text);
const isZero = (text: string): boolean => Number.parseFloat(text) === 0;

/** The same for every spelling of one colour, and undefined for what is none. */
function colourKey(text: string): string | undefined {
  const colour = isLiteral(text) ? colourOf(text.toLowerCase()) : undefined;
  return colour && [colour.lightness, colour.chroma, colour.hue, colour.alpha].map((part) => part.toFixed(3)).join();
}

/** The aspect that a token's value proves by its form alone. */
export function aspectOfValue(value: string): DesignAspect | undefined {
  const parts = partsOf(value);
  const isColourFunction = parts.length === 1 && /^(rgba?|hsla?|(ok)?l(ab|ch)|color-mix|light-dark)\(/.test(value);
  if (colourKey(value) || isColourFunction || /^[\d.]+(deg)?,? [\d.]+%,? [\d.]+%$/.test(value)) return "colors";
  if (GENERIC_FAMILY.test(value)) return "fonts";
  return parts.some((part) => TIME.test(part) || EASING.test(part)) ? "motion" : undefined;
}

function partsOf(value: string): string[] {
  return parseValue(value).nodes.flatMap((node) =>
    node.type === "space" || node.type === "div" ? [] : parseValue.stringify(node),
  );
}

function coloursIn(nodes: Node[]): string[] {
  return nodes.flatMap((node) => {
    if (node.type === "function" && /gradient$|^(light-dark|color-mix)$/.test(node.value)) return coloursIn(node.nodes);
    const text = parseValue.stringify(node);
    return colourKey(text) ? text : [];
  });
}

/** The rest of a list of families is only what stands in for the first. */
function firstFamily(families: string): string {
  return (families.split(",")[0] ?? "").replace(/["']/g, "").trim();
}

function fontIn(property: string, value: string): [DesignAspect, string][] {
  if (property === "font-family") return [["fonts", firstFamily(value)]];
  const [, size, families] = /(?:^| )([\d.]+(?:px|r?em|%|pt))(?: ?\/ ?\S+)? (.+)$/.exec(value) ?? [];
  if (!size || !families) return [];
  return [
    ["typeSizes", size],
    ["fonts", firstFamily(families)],
  ];
}

const LITERALS: Record<Exclude<DesignAspect, "fonts">, (value: string) => string[]> = {
  typeSizes: (value) => (isZero(value) ? [] : [value]),
  colors: (value) => coloursIn(parseValue(value).nodes),
  spacing: (value) => partsOf(value).filter((part) => LENGTH.test(part) && !isZero(part) && !part.startsWith("-")),
  radii: (value) => partsOf(value).filter((part) => LENGTH.test(part) && !isZero(part)),
  shadows: (value) => [value],
  motion: (value) => partsOf(value).filter((part) => (TIME.test(part) && !isZero(part)) || EASING.test(part)),
};

/** The values that one declaration writes out, each once. */
export function literalsIn(property: string, value: string): [DesignAspect, string][] {
  const aspect = aspectOfProperty(property);
  if (!aspect) return [];
  const found: [DesignAspect, string][] =
    aspect === "fonts" ? fontIn(property, value) : [...new Set(LITERALS[aspect](value))].map((text) => [aspect, text]);
  return found.filter(([, text]) => text !== "" && isLiteral(text));
}

/** Joins `#FFF` with `white`, `.5rem` with `0.5rem`, and `0.2s` with `200ms`. */
export function keyOf(aspect: DesignAspect, text: string): string {
  if (aspect === "colors") return colourKey(text) ?? text;
  const [, amount, unit] = /^([\d.]+)([a-z%]+)$/.exec(text) ?? [];
  if (!unit) return text.toLowerCase();
  return unit === "s" ? `${Math.round(Number(amount) * 1000)}ms` : `${Number(amount)}${unit}`;
}
