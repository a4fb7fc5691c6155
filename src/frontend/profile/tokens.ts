import { groupBy } from "../../base/records.js";
import { shorten } from "../../base/text.js";
import type { StyleBlock } from "../model.js";
import { MOST_CHARACTERS, type Spot } from "./tally.js";
import type { DesignAspect, DesignToken } from "./types.js";
import { aspectOfValue } from "./values.js";

/** One place that gives a name a value. */
export interface Definition extends Spot {
  name: string;
  value: string;
  /** `local`: below some selector, or under a condition. */
  scope: "global" | "dark" | "local";
  /** Where the place itself says so. */
  aspect?: DesignAspect;
}

export interface Uses {
  /** By file. */
  counts: Map<string, number>;
  /** Of the first property with one that it was used in. */
  aspect?: DesignAspect;
}

/** The uses in the file that defines it, and in others. */
type Spread = Record<"here" | "elsewhere", number>;

const COMPONENT = /\.(vue|svelte|astro|[jt]sx)$/i;
const ROOT = /^(&|\*|:root|:host|html|body|:global\((:root|html|body)\))$/;
const DARK = /(?<![a-z])dark(?![a-z])/i;

/** `null` is for what would otherwise be taken for an aspect by a later pattern, or by its use. */
const ASPECT_OF_NAME: [RegExp, DesignAspect | null][] = [
  [/weight|leading|line-height|tracking|letter|z-?index|opacity|feature|variation|breakpoint/i, null],
  [/radius|radii|rounded/i, "radii"],
  [/shadow|elevation/i, "shadows"],
  [/font-?size|text-?size|^--text-|(^|-)fs-/i, "typeSizes"],
  [/font/i, "fonts"],
  [/spac(e|ing)|gap|gutter|padding|margin/i, "spacing"],
  [/width|height|size/i, null],
  [/duration|easing|(^|-)ease|transition|^--animate-/i, "motion"],
  [/colou?r|rgb|hsl/i, "colors"],
];

const VARIABLE =
  /var\(\s*(--[\w-]+)\s*(?:,(?:[^()]|\([^()]*\))*)?\)|#\{(?:\w+\.)?(\$[\w-]+)\}|(?:\b\w+\.)?([$@][\w-]+)/g;
/** Sass and Less variables are global only to the files that import them. */
const THEME_SHEET = /variables|vars|tokens|theme|settings|colou?rs/i;
const MOST_STEPS = 8;

export function scopeOf({ selectors, conditions }: StyleBlock): Definition["scope"] {
  const context = [...selectors, ...conditions.map(({ text }) => text)].map((text) =>
    text.replace(/:not\([^)]*\)/g, ""),
  );
  if (conditions.length === 0 && selectors.some((selector) => ROOT.test(selector))) return "global";
  return context.some((text) => DARK.test(text)) ? "dark" : "local";
}

/** Tokens may name each other in a circle, or double at each step. */
function resolved(value: string, lookUp: (name: string) => string | undefined): string {
  let text = value;
  for (let step = 0; step < MOST_STEPS && text.length < 2 * MOST_CHARACTERS; step++) {
    text = text.replace(
      VARIABLE,
      (whole, ...names) => lookUp(names.slice(0, 3).find(Boolean))?.slice(0, 2 * MOST_CHARACTERS) ?? whole,
    );
  }
  return shorten(text, MOST_CHARACTERS);
}

function aspectOf({ name, aspect }: Definition, value: string, uses?: Uses): DesignAspect | undefined {
  const known = aspect ?? aspectOfValue(value);
  if (known) return known;
  const named = ASPECT_OF_NAME.find(([pattern]) => pattern.test(name));
  if (named) return named[1] ?? undefined;
  // A length in `border` is no colour.
  return uses?.aspect === "colors" && /^[\d.]+[a-z%]*$|^url\(/.test(value) ? undefined : uses?.aspect;
}

/** A file that gives the name a value of its own, as many do with `--size`, does not use this one. */
function usesOf({ path }: Definition, all: Definition[], uses?: Uses): Spread {
  const rivals = new Set(all.filter(({ scope }) => scope !== "dark").map((one) => one.path));
  const others = [...(uses?.counts ?? [])].filter(([user]) => user !== path && !rivals.has(user));
  return { here: uses?.counts.get(path) ?? 0, elsewhere: others.reduce((sum, [, count]) => sum + count, 0) };
}

/** A variable that one component sets for itself, and perhaps for a child, is no part of a system. */
function isShared({ scope, name, path }: Definition, { here, elsewhere }: Spread): boolean {
  if (scope === "global" && (!/^[$@]/.test(name) || THEME_SHEET.test(path))) return true;
  return elsewhere > (COMPONENT.test(path) ? here : 0);
}

export function tokensOf(definitions: Definition[], uses: Map<string, Uses>): [DesignAspect, DesignToken][] {
  const byName = groupBy(definitions, ({ name }) => name);
  const perFile = groupBy(definitions, ({ path }) => path);
  /** Of several, the one in the file that defines most: that is the theme, and the others override it. */
  const choose = (all: Definition[], scope: Definition["scope"]): Definition | undefined =>
    all
      .filter((one) => one.scope === scope)
      .sort((a, b) => (perFile.get(b.path)?.length ?? 0) - (perFile.get(a.path)?.length ?? 0))[0];
  const chosen = new Map(
    [...byName].map(([name, all]) => {
      const dark = choose(all, "dark");
      return [name, { main: choose(all, "global") ?? choose(all, "local") ?? dark ?? all[0], dark }];
    }),
  );
  const inLight = (name: string): string | undefined => chosen.get(name)?.main.value;
  const inDark = (name: string): string | undefined => chosen.get(name)?.dark?.value ?? inLight(name);

  return [...chosen].flatMap(([name, { main, dark: darkened = main }]): [DesignAspect, DesignToken][] => {
    const used = uses.get(name);
    const { here, elsewhere } = usesOf(main, byName.get(name) ?? [], used);
    if (!isShared(main, { here, elsewhere })) return [];
    const [value, dark] = [resolved(main.value, inLight), resolved(darkened.value, inDark)];
    const aspect = aspectOf(main, value, used);
    const token = { name: shorten(name, MOST_CHARACTERS), value, ...(dark !== value && { dark }) };
    return aspect ? [[aspect, { ...token, path: main.path, line: main.line, count: here + elsewhere }]] : [];
  });
}
