import type { Rule } from "../../rule.js";
import { stylesOf, subjectsOf } from "../../styles/subjects.js";
import { pixels } from "../../styles/values.js";

const TIGHTEST_EM = -0.05;

/** A spacing in pixels can be judged only against the largest font size that it is used with. */
function inEm(spacing: string, fontSize: number): number {
  if (/\dem$/.test(spacing)) return Number(spacing.slice(0, -2));
  return spacing.endsWith("%") ? Number(spacing.slice(0, -1)) / 100 : pixels(spacing) / fontSize;
}

export const aggressiveTracking: Rule = {
  id: "typography/aggressive-tracking",
  severity: "advisory",
  summary: "Letters are drawn so close that they run together.",
  remedy: "Keep letter-spacing at -0.03em or looser (tracking-tight in Tailwind).",
  check: (file) =>
    subjectsOf(file).flatMap((subject) => {
      const sizes = stylesOf(subject, /^font-size$/).map(({ value }) => pixels(value));
      const largest = sizes.length > 0 ? sizes.reduce((a, b) => Math.max(a, b)) : Number.NaN;
      return stylesOf(subject, /^letter-spacing$/).filter(({ value }) => inEm(value, largest) <= TIGHTEST_EM);
    }),
};
