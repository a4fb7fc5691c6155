import type { Target } from "../styles/target.js";
import { wordsOf } from "./tree.js";

/** The tag that a class is likely to sit on. In `.btn-primary` the first word names it; in `.button-group` none does. */
const TAG_BY_NAME: [string, RegExp][] = [
  ["button", /\b(button|btn|cta|toggle|tab|trigger)( (primary|secondary|danger|ghost))?$/],
  ["a", /\blink$/],
  ["select", /\bselect$/],
];

export function namesIn({ id, classes }: Target): string[] {
  return id ? [id, ...classes] : classes;
}

export function namesNothing(target: Target): boolean {
  return !target.tag && namesIn(target).length === 0;
}

/** The words of each class, id and role, without a BEM modifier. */
export function wordsIn(target: Target): string[] {
  return [...namesIn(target), target.role ?? ""].map((name) => wordsOf(name.replace(/--.*/, "")));
}

export function likelyTagOf(target: Target): string | undefined {
  const names = wordsIn(target);
  return target.tag ?? TAG_BY_NAME.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
}
