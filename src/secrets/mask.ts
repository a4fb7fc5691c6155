// For text under review, such as a finding's excerpt. No mask here takes more than a word, so none can hide a command.
import { replaceSpans } from "../base/span.js";
import { findSecrets, looksRandom } from "./shapes.js";

export const STARS = "****";

/** Keeps enough of each secret to tell its kind. */
export function maskSecrets(text: string): string {
  const spans = findSecrets(text).map(({ start, end, certain }) => ({ start: start + (certain ? 4 : 0), end }));
  return replaceSpans(text, spans, STARS);
}

/** For what is printed: also masks what only might be a secret, since a miss there costs more than a false alarm. */
export function maskGenerously(text: string): string {
  return maskSecrets(text)
    .replace(/(:\/\/[^\s/:@]{0,64}:)[^\s/@$]{1,200}@/g, "$1****@")
    .replace(/((?:\s-u|--user)[ =]["']?[^\s:]{1,64}:)[^\s"'$]+/g, "$1****")
    .replace(
      /((?:(?:key|secret|token|passw(?:or)?d)["']?(?:=|: ?)|\b(?:Bearer|Basic) )["']?)[^\s"'$&<~/]{6,}/gi,
      "$1****",
    )
    .replace(/[\w+=-]{24,}/g, (word) => (looksRandom(word) ? `${word.slice(0, 4)}****` : word));
}
