/** Hue and chroma in OKLCH of each family's shade 500. */
const FAMILIES = new Map<string, [hue: number, chroma: number]>([
  ["red", [25, 0.24]],
  ["orange", [48, 0.21]],
  ["amber", [70, 0.19]],
  ["yellow", [86, 0.18]],
  ["lime", [131, 0.23]],
  ["green", [150, 0.22]],
  ["emerald", [162, 0.17]],
  ["teal", [183, 0.14]],
  ["cyan", [215, 0.14]],
  ["sky", [237, 0.17]],
  ["blue", [260, 0.21]],
  ["indigo", [277, 0.23]],
  ["violet", [293, 0.25]],
  ["purple", [304, 0.27]],
  ["fuchsia", [322, 0.3]],
  ["pink", [354, 0.24]],
  ["rose", [16, 0.25]],
  ["slate", [257, 0.04]],
  ["gray", [264, 0.03]],
  ["zinc", [286, 0.02]],
  ["neutral", [0, 0]],
  ["stone", [58, 0.01]],
]);

/** Each shade's usual lightness, and the most chroma that it has. */
const SHADES = new Map<string, [lightness: number, chroma: number]>([
  ["50", [0.97, 0.02]],
  ["100", [0.94, 0.03]],
  ["200", [0.9, 0.06]],
  ["300", [0.82, 0.11]],
  ["400", [0.72, 0.18]],
  ["500", [0.63, 0.3]],
  ["600", [0.56, 0.3]],
  ["700", [0.49, 0.27]],
  ["800", [0.43, 0.22]],
  ["900", [0.38, 0.17]],
  ["950", [0.28, 0.12]],
]);

const PLAIN = new Map([
  ["black", "0 0 0"],
  ["white", "1 0 0"],
]);

/** A default Tailwind colour such as `violet-500` in CSS: near enough to tell its hue and strength, and no nearer. */
export function paletteColour(name: string): string | undefined {
  if (name === "transparent") return name;
  const [, family = "", shade = ""] = /^([a-z]+)-(\d+)$/.exec(name) ?? [];
  const [hue, chroma] = FAMILIES.get(family) ?? [];
  const [lightness, most] = SHADES.get(shade) ?? [];
  const channels = chroma !== undefined && most ? `${lightness} ${Math.min(chroma, most)} ${hue}` : PLAIN.get(name);
  return channels && `oklch(${channels})`;
}
