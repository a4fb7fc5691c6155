import {
  arbitrary,
  arbitraryLength,
  arbitraryLike,
  colour,
  either,
  named,
  numbered,
  oneOf,
  type Reader,
  spacing,
  themed,
} from "./values.js";

/** The properties that a utility sets, and how its value is read. The first reading that fits is taken. */
type Reading = [properties: string, read: Reader];

const viewport = (axis: "w" | "h"): Reader =>
  named({
    screen: `100v${axis}`,
    ...Object.fromEntries(["d", "s", "l"].map((kind) => [`${kind}v${axis}`, `100${kind}v${axis}`])),
  });
const content = named({ min: "min-content", max: "max-content", fit: "fit-content", none: "none" });
const containers = named({
  ...{ xs: "20rem", sm: "24rem", md: "28rem", lg: "32rem", xl: "36rem", prose: "65ch" },
  ...{ "2xl": "42rem", "3xl": "48rem", "4xl": "56rem", "5xl": "64rem", "6xl": "72rem", "7xl": "80rem" },
  ...{ "screen-sm": "40rem", "screen-md": "48rem", "screen-lg": "64rem", "screen-xl": "80rem", "screen-2xl": "96rem" },
});
const width = either(spacing, viewport("w"), content, containers);
const height = either(spacing, viewport("h"), content);
const thickness = either(named({ "": "1px" }), numbered("px"), arbitraryLength);
const anyColour = either(colour, themed);
const overflow = oneOf("auto", "hidden", "clip", "visible", "scroll");
const overscroll = oneOf("auto", "contain", "none");
// The names of tailwindcss-safe-area, which is how most Tailwind projects reach the insets.
const inset = either(spacing, (text) => (/^safe\b/.test(text) ? "env(safe-area-inset-bottom)" : undefined));
const radius = either(
  named({ "": "0.25rem", none: "0", xs: "0.125rem", sm: "0.25rem", md: "0.375rem", lg: "0.5rem", xl: "0.75rem" }),
  named({ "2xl": "1rem", "3xl": "1.5rem", "4xl": "2rem", full: "9999px" }),
  arbitrary,
);
const blurRadius = either(
  named({
    "": "8px",
    none: "0",
    xs: "4px",
    sm: "8px",
    md: "12px",
    lg: "16px",
    xl: "24px",
    "2xl": "40px",
    "3xl": "64px",
  }),
  arbitrary,
);
const fontSize = either(
  named({ xs: "0.75rem", sm: "0.875rem", base: "1rem", lg: "1.125rem", xl: "1.25rem", "2xl": "1.5rem" }),
  named({
    "3xl": "1.875rem",
    "4xl": "2.25rem",
    "5xl": "3rem",
    "6xl": "3.75rem",
    "7xl": "4.5rem",
    "8xl": "6rem",
    "9xl": "8rem",
  }),
  arbitraryLength,
);
/** Offsets and blur of each size's main layer; the colour is a class of its own. */
const shadow = either(
  named({ "": "0 1px 3px", "2xs": "0 1px", xs: "0 1px 2px", sm: "0 1px 3px", md: "0 4px 6px", lg: "0 10px 15px" }),
  named({ xl: "0 20px 25px", "2xl": "0 25px 50px", inner: "inset 0 2px 4px", none: "none" }),
  arbitraryLike(/^(inset )?-?\.?\d|\d(px|r?em)\b/),
);

function wrapped(read: Reader, wrap: (value: string) => string): Reader {
  return (text) => {
    const value = read(text);
    return value && wrap(value);
  };
}

const gradient = (kind: string): Reading[] => [["--tw-gradient", () => kind]];
const stop = (name: string): Reading[] => [
  [`--tw-gradient-${name}`, (text) => (/%\]?$/.test(text) && !colour(text) ? undefined : anyColour(text))],
];

const SIDES = {
  t: "top",
  r: "right",
  b: "bottom",
  l: "left",
  s: "inline-start",
  e: "inline-end",
  x: "inline",
  y: "block",
};

/** Only the utilities that some rule reads. `--tw-*` properties are parts, which compose.ts puts together. */
const UTILITIES = new Map<string, Reading[]>(
  Object.entries<Reading[]>({
    ...Object.fromEntries(
      Object.entries(SIDES).flatMap(([letter, side]): [string, Reading[]][] => [
        [`m${letter}`, [[`margin-${side}`, letter === "b" ? inset : spacing]]],
        [`p${letter}`, [[`padding-${side}`, letter === "b" ? inset : spacing]]],
        [
          `border-${letter}`,
          [
            [`border-${side}-width`, thickness],
            [`border-${side}-color`, anyColour],
          ],
        ],
      ]),
    ),
    p: [["padding", inset]],
    w: [["width", width]],
    "min-w": [["min-width", width]],
    "max-w": [["max-width", width]],
    h: [["height", height]],
    "min-h": [["min-height", height]],
    "max-h": [["max-height", height]],
    size: [["width height", either(spacing, content)]],
    top: [["top", spacing]],
    bottom: [["bottom", inset]],
    inset: [["inset", spacing]],
    "inset-x": [["inset-inline", spacing]],
    "inset-y": [["inset-block", spacing]],
    ...Object.fromEntries(
      ["static", "fixed", "absolute", "relative", "sticky"].map((word): [string, Reading[]] => [
        word,
        [["position", named({ "": word })]],
      ]),
    ),
    left: [["left", spacing]],
    right: [["right", spacing]],
    aspect: [["aspect-ratio", named({ square: "1" })]],
    "translate-x": [["translate", spacing]],
    "translate-y": [["translate", spacing]],
    scale: [["scale", either(numbered("%"), arbitrary)]],
    rotate: [["rotate", either(numbered("deg"), arbitrary)]],
    hidden: [["display", named({ "": "none" })]],
    "pointer-events": [["pointer-events", oneOf("none", "auto")]],
    overflow: [["overflow", overflow]],
    "overflow-x": [["overflow-x", overflow]],
    "overflow-y": [["overflow-y", overflow]],
    overscroll: [["overscroll-behavior", overscroll]],
    "overscroll-y": [["overscroll-behavior-y", overscroll]],
    rounded: [["border-radius", radius]],
    border: [
      ["border-width", thickness],
      ["border-color", anyColour],
    ],
    outline: [
      [
        "outline-style",
        either(named({ "": "solid", hidden: "none" }), oneOf("none", "solid", "dashed", "dotted", "double")),
      ],
      ["outline-width", thickness],
      ["outline-color", anyColour],
    ],
    "outline-offset": [["outline-offset", thickness]],
    ring: [["box-shadow", wrapped(thickness, (size) => `0 0 0 ${size}`)]],
    underline: [["text-decoration-line", named({ "": "underline" })]],
    shadow: [
      ["--tw-shadow", shadow],
      ["--tw-shadow-color", anyColour],
    ],
    "drop-shadow": [
      ["--tw-drop-shadow", shadow],
      ["--tw-drop-shadow-color", anyColour],
    ],
    "text-shadow": [
      ["--tw-text-shadow", shadow],
      ["--tw-text-shadow-color", anyColour],
    ],
    blur: [["filter", wrapped(blurRadius, (size) => `blur(${size})`)]],
    "backdrop-blur": [["backdrop-filter", wrapped(blurRadius, (size) => `blur(${size})`)]],
    bg: [
      ["background-image", either(oneOf("none"), arbitraryLike(/(gradient|url)\(/))],
      ["background-color", anyColour],
    ],
    "bg-clip": [["background-clip", oneOf("text")]],
    "bg-gradient-to": gradient("linear"),
    "bg-linear": gradient("linear"),
    "bg-radial": gradient("radial"),
    "bg-conic": gradient("conic"),
    from: stop("from"),
    via: stop("via"),
    to: stop("to"),
    font: [["font-family", arbitraryLike(/^['"a-z]/i)]],
    text: [["font-size", (text) => fontSize(text.replace(/\/([\w.]+|\[[^[\]]*\])$/, ""))]],
    tracking: [
      [
        "letter-spacing",
        either(
          named({
            tighter: "-0.05em",
            tight: "-0.025em",
            normal: "0",
            wide: "0.025em",
            wider: "0.05em",
            widest: "0.1em",
          }),
          arbitrary,
        ),
      ],
    ],
    transition: [
      [
        "transition-property",
        either(
          named({
            "": "color, background-color, opacity, transform",
            colors: "color, background-color",
            shadow: "box-shadow",
          }),
          oneOf("all", "none", "opacity", "transform"),
          arbitrary,
        ),
      ],
    ],
    ease: [["transition-timing-function", either(arbitrary, (text) => text || undefined)]],
    animate: [
      [
        "animation",
        either(
          named({
            spin: "spin 1s linear infinite",
            ping: "ping 1s infinite",
            pulse: "pulse 2s infinite",
            bounce: "bounce 1s infinite",
          }),
          arbitrary,
          (text) => text || undefined,
        ),
      ],
    ],
  }),
);

/** No name in the table has more words. */
const MOST_WORDS = 3;

/** The properties and values of one utility, given without its variants and `!`. */
export function readUtility(utility: string): [property: string, value: string][] {
  const [, property, written] = /^\[([\w-]+):(.+)\]$/.exec(utility) ?? [];
  if (property) return [[property, arbitrary(`[any:${written}]`) ?? ""]];
  const isNegative = utility.startsWith("-");
  const words = utility.slice(Number(isNegative)).split("-");
  for (let length = Math.min(words.length, MOST_WORDS); length > 0; length--) {
    const readings = UTILITIES.get(words.slice(0, length).join("-"));
    if (!readings) continue;
    for (const [properties, read] of readings) {
      const value = read(words.slice(length).join("-"));
      if (value) return properties.split(" ").map((name) => [name, isNegative ? negated(value) : value]);
    }
    break;
  }
  return [];
}

function negated(value: string): string {
  if (/^[\d.]/.test(value)) return `-${value}`;
  return value.startsWith("-") ? value.slice(1) : `calc(${value} * -1)`;
}
