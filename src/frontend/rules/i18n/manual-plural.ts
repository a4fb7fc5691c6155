import type { Rule } from "../../rule.js";

const ABOUT_A_COUNT = /[=<>]\s*[12]\b(?!\.)|\b1\s*[!=<>]|count|length|plural/i;
const LEADING_COUNT = /^(1|one|an?|\$\{\}) /i;

export const manualPlural: Rule = {
  id: "i18n/manual-plural",
  severity: "advisory",
  summary: "A plural is chosen by hand, which works only in languages that count as English does.",
  remedy: "Use the plural forms of your translation library, or Intl.PluralRules.",
  check: (file) =>
    file.script.ternaries.filter(({ test, arms }) => {
      const [a = "", b = ""] = arms.map((arm) => arm.replace(LEADING_COUNT, ""));
      return ABOUT_A_COUNT.test(test) && (isPluralOf(a, b) || isPluralOf(b, a));
    }),
};

function isPluralOf(plural: string, singular: string): boolean {
  return [`${singular}s`, `${singular}es`, singular.replace(/y$/, "ies")].includes(plural) && plural !== singular;
}
