// Utility classes are counted as they are written, since a project's theme may give them any value.
import { paletteColour } from "../styles/tailwind/palette.js";
import type { DesignAspect } from "./types.js";

interface Family {
  aspect: DesignAspect;
  /** Its last group is the key. */
  pattern: RegExp;
  /** What precedes the key in a token's name: in `@theme`, and in a config. */
  namespaces: string[];
  /** The keys that need no token. */
  isStock(key: string): boolean;
  label(key: string, utility: string): string;
}

const SIZE = /^(\d?x[sl]|sm|base|md|lg)$/;
const asWritten = (_: string, utility: string): string => utility;
const like = (pattern: RegExp) => (key: string) => pattern.test(key);

/** In order: `text-sm` is a size before it is a colour. */
const FAMILIES: Family[] = [
  {
    aspect: "fonts",
    pattern: /^font-(.+)$/,
    namespaces: ["--font", "fontFamily", "fonts"],
    isStock: like(/^(sans|serif|mono)$/),
    label: asWritten,
  },
  {
    aspect: "typeSizes",
    pattern: /^text-([^/]+)/,
    namespaces: ["--text", "fontSize"],
    isStock: (key) => SIZE.test(key) || /^\[\d/.test(key),
    label: (key) => `text-${key}`,
  },
  {
    aspect: "shadows",
    pattern: /^shadow(?:-(.+))?$/,
    namespaces: ["--shadow", "boxShadow"],
    isStock: (key) => SIZE.test(key) || key === "",
    label: asWritten,
  },
  {
    aspect: "colors",
    pattern:
      /^(?:bg|text|border(?:-[trblxyse])?|ring|outline|fill|stroke|from|via|to|divide|decoration|accent)-([^/]+)/,
    namespaces: ["--color", "colors"],
    isStock: (key) => (key !== "transparent" && paletteColour(key) !== undefined) || /^\[(#|rgb|hsl|okl)/.test(key),
    label: (key) => `*-${key}`,
  },
  {
    aspect: "spacing",
    // UnoCSS needs no hyphen before a number.
    pattern: /^(?:[pm][trblxyse]?|gap(?:-[xy])?|space-[xy])(?:-|(?=\d))(.+)$/,
    namespaces: ["--spacing", "spacing"],
    isStock: (key) => Number(key) > 0 || /^\[\d/.test(key),
    label: (key) => `p/m/gap-${key}`,
  },
  {
    aspect: "radii",
    pattern: /^rounded(?:-(?:[trblse]|[tb][lr]|[se][se])(?=-|$))?(?:-(.+))?$/,
    namespaces: ["--radius", "borderRadius"],
    isStock: (key) => SIZE.test(key) || /^(full$|$|\[?\d)/.test(key),
    label: (key) => (key ? `rounded-${key}` : "rounded"),
  },
  ...(
    [
      ["duration", ["transitionDuration"], /^\[?\d/],
      ["ease", ["--ease", "transitionTimingFunction"], /^(in|out|in-out|linear|\[.*)$/],
      ["animate", ["--animate", "animation"], /^(spin|ping|pulse|bounce)$/],
    ] as const
  ).map(
    ([name, namespaces, stock]): Family => ({
      aspect: "motion",
      pattern: new RegExp(`^${name}-(.+)$`),
      namespaces: [...namespaces],
      isStock: like(stock),
      label: asWritten,
    }),
  ),
];

type UtilityUse = { token: string } | { aspect: DesignAspect; label: string };

function tokenName(namespace: string, key: string): string {
  return key ? `${namespace}${namespace.startsWith("--") ? "-" : "."}${key}` : namespace;
}

/** What a class, with its variants, uses: one of the project's tokens, or a stock value. */
export function useOfClass(name: string, isToken: (name: string) => boolean): UtilityUse | undefined {
  // UnoCSS writes `$ink` for `--ink`.
  const variable = /(?:[([]--|-\$)([\w-]+)/.exec(name)?.[1];
  if (variable) return { token: `--${variable}` };
  const utility = name.slice(name.lastIndexOf(":") + 1).replace(/^!|!$/g, "");
  for (const { aspect, pattern, namespaces, isStock, label } of FAMILIES) {
    const match = pattern.exec(utility);
    if (!match) continue;
    const key = match[1] ?? "";
    const token = namespaces.map((namespace) => tokenName(namespace, key)).find(isToken);
    if (token) return { token };
    if (isStock(key)) return { aspect, label: label(key, utility) };
  }
  return undefined;
}
