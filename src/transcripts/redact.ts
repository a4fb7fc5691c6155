import type { Environment } from "../base/environment.js";
import { mergeSpans, replaceSpans, type Span } from "../base/span.js";
import { secretSpans } from "../secrets/find.js";
import { isDistinctive, isStandIn, secretNamed } from "../secrets/names.js";
import { spellingsOf } from "../secrets/redactor.js";
import { looksRandom } from "../secrets/shapes.js";
import { knownValues } from "./known-values.js";
import { detached } from "./shorten.js";
import type { Redactor } from "./types.js";

export const MASK = "[redacted]";
const MOST_COUNTED = 100_000;

/** A workspace is one. */
export interface Surroundings {
  env: Environment;
  folders: { home: string };
}

/** The parts of a key block, a cookie header or a file that could be repeated by themselves. */
const randomPartsOf = (text: string): string[] => (text.match(/[\w+/-]{8,}/g) ?? []).filter(looksRandom);

function homePattern(home: string): RegExp | undefined {
  const literal = home.replace(/[^\w/]/g, "\\$&");
  return home.length > 1 ? new RegExp(String.raw`(?:(?<![\w.-])|(?<=\\n))${literal}(?![\w-]|\.\w)`, "g") : undefined;
}

/** Takes time in proportion to the text. Redacting twice changes nothing more. */
export function createRedactor({ env, folders }: Surroundings): Redactor {
  const known = knownValues();
  const hidden = new Set<string>();
  const home = homePattern(folders.home);

  function remember(value: string): void {
    if (!isDistinctive(value) || isStandIn(value) || value.includes(MASK)) return;
    const parts = /[\s;,]/.test(value) ? randomPartsOf(value) : [];
    // What ended the sentence or the list item may be no part of it.
    const cores = [value.replace(/[.,)}\]]{1,5}$/, ""), value.split(",")[0] ?? ""].filter(isDistinctive);
    for (const form of new Set([...spellingsOf(value), ...cores, ...parts])) known.add(form, value);
  }

  function learn(text: string): (Span & { value: string })[] {
    const spans = secretSpans(text);
    const valueAt = ({ start, end }: Span): string => detached(text.slice(start, end));
    for (const span of spans) if (!span.onlyHere) remember(valueAt(span));
    return mergeSpans(spans).map((span) => ({ ...span, value: valueAt(span) }));
  }

  function tally(value: string): void {
    if (hidden.size < MOST_COUNTED) hidden.add(value);
  }

  for (const [name, value = ""] of Object.entries(env)) {
    if (secretNamed(name)) remember(value);
    else learn(value);
  }

  return {
    redact(text) {
      const found = [...learn(text), ...known.find(text)];
      // One count for each place, since the same secret may be found there in several ways.
      let reach = 0;
      for (const { start, end, value } of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
        if (start >= reach && !value.includes(MASK)) tally(value);
        reach = Math.max(reach, end);
      }
      const redacted = replaceSpans(text, found, MASK);
      return home && redacted.includes(folders.home) ? redacted.replace(home, "~") : redacted;
    },
    learnFile(contents) {
      const whole = contents.trim();
      const named = learn(whole).map(({ value }) => value);
      const others = /\s/.test(whole) || whole.includes("=") ? randomPartsOf(whole) : [whole];
      // A line of .pgpass ends with the password.
      const lastFields = [...whole.matchAll(/^(?:[^\s:]{1,200}:){4}(\S+)$/gm)].flatMap(([, field]) => field ?? []);
      for (const value of [...others, ...lastFields]) remember(detached(value));
      for (const value of named.length > 0 ? named : [detached(whole.slice(0, 200))]) tally(value);
    },
    hidden: () => hidden.size,
  };
}
