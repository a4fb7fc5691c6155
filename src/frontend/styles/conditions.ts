import type { Condition, StyleBlock } from "../model.js";
import { pixels } from "./values.js";

export function isUnder({ conditions }: StyleBlock, kind: Condition["kind"]): boolean {
  return conditions.some((condition) => condition.kind === kind);
}

/** Whether a selector, an at-rule or a Tailwind variant of the block fits the pattern. */
export function mentions({ selectors, conditions }: StyleBlock, pattern: RegExp): boolean {
  return selectors.some((selector) => pattern.test(selector)) || conditions.some(({ text }) => pattern.test(text));
}

/** Narrower than any tablet, and wider than any phone held upright. */
const PHONE_WIDTH = 480;

function excludesPhones({ kind, text }: Condition): boolean {
  if (kind === "variant") return /^(@?(sm|md|lg|\d?xl)|@?min-\[.*|print|pointer-fine)$/.test(text);
  // A mixin around the block, as in `@include breakpoint-up(md)`.
  if (kind === "other") return /^@include .*(desktop|tablet|wide|\bup\b|\bmin\b|\bfrom\b)/i.test(text);
  if (kind !== "media" && kind !== "container") return false;
  return text
    .toLowerCase()
    .split(",")
    .every((query) => {
      if (/\bnot\b/.test(query)) return false;
      const [, after, before] =
        /(?:min-width\s*:|width\s*>=?)\s*([^\s)]+)|\(\s*([^\s(<]+)\s*<=?\s*width/.exec(query) ?? [];
      const least = after ?? before;
      return least ? !(pixels(least) < PHONE_WIDTH) : /\bprint\b|pointer\s*:\s*fine|hover\s*:\s*hover/.test(query);
    });
}

/** False when the block is for wide screens, mice or paper alone. */
export function reachesPhones({ conditions }: StyleBlock): boolean {
  return !conditions.some(excludesPhones);
}

/** Whether the block is there to adapt to a small screen or to touch. */
export function adaptsToPhones({ conditions }: StyleBlock): boolean {
  return conditions.some(({ text }) => /\bmax-|width\s*<|coarse|hover\s*:\s*none|mobile|phone|\bdown\b/i.test(text));
}
