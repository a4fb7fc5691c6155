const PLURALS = new Intl.PluralRules("en");

/** `count` in base/text.ts does without Intl, which is slow to start in Node but not in a browser. */
export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${PLURALS.select(amount) === "one" ? noun : `${noun}s`}`;
}
