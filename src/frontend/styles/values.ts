import valueParser, { type Node } from "postcss-value-parser";

/** No rule reads a value this long (an inlined image or font), and the parser's printer recurses once for each bracket. */
const LONGEST_VALUE = 4000;

function layersIn(nodes: readonly Node[]): string[][] {
  const layers: string[][] = [[]];
  for (const node of nodes) {
    if (node.type === "div" && node.value === ",") layers.push([]);
    else if (node.type !== "space" && node.type !== "comment") layers.at(-1)?.push(valueParser.stringify(node));
  }
  return layers;
}

function parse(value: string): valueParser.ParsedValue {
  return valueParser(value.length > LONGEST_VALUE ? "" : value.toLowerCase());
}

/** The words of each comma-separated part, in lower case. A function with its arguments is one word. */
export function layersOf(value: string): string[][] {
  return layersIn(parse(value).nodes);
}

/** The arguments of each call of a function whose name fits, at any depth. */
export function callsIn(value: string, name: RegExp): string[][][] {
  const calls: string[][][] = [];
  if (!value.includes("(")) return calls;
  parse(value).walk((node) => {
    if (node.type === "function" && name.test(node.value)) calls.push(layersIn(node.nodes));
  });
  return calls;
}

const PIXELS_IN = new Map([
  ["px", 1],
  ["rem", 16],
  ["em", 16],
  ["pt", 4 / 3],
]);

/** A plain length at the default font size. NaN for anything else, so that every comparison with it fails. */
export function pixels(text: string | undefined): number {
  const length = valueParser.unit(text ?? "");
  if (!length) return Number.NaN;
  const amount = Number(length.number);
  return amount === 0 ? 0 : amount * (PIXELS_IN.get(length.unit.toLowerCase()) ?? Number.NaN);
}

/** Whether a part of it is a variable, an interpolation or a server's placeholder. */
export function isUnknown(value: string): boolean {
  return /var\(|[$@{]|<[%?]/i.test(value);
}

/** The size and the first family of a `font` shorthand. */
export function fontParts(value: string): { size?: string; family?: string } {
  const words = layersOf(value)[0] ?? [];
  const at = words.findIndex((word) => /^([\d.]+(px|r?em|pt|%|v\w+)$|(clamp|calc|min|max)\()/.test(word));
  if (at === -1) return {};
  return { size: words[at], family: words.slice(words[at + 1] === "/" ? at + 3 : at + 1).join(" ") };
}
