// People paste a secret into a sentence or a table, and code passes one as an argument. No sign ties it to its name.
import type { Span } from "../base/span.js";
import { looksRandom } from "./shapes.js";

const TELLING = /(passw(?:or[dt]|d)|passphrase|requirepass|creds|密码)|credential|secret|token|key(?![a-z])|webhook/gi;
/** The rest of the line or, if a colon ends that, the next line that says something. */
const STRETCH = /[^\n]{0,60}[:：][\s*]{0,8}\n\s{0,8}(?:```\w{0,10}\s{1,8})?[^\n]{1,300}|[^\n]{1,300}/y;
/** How far after the telling word a secret may start. */
const REACH = 60;

const KEY = /(?<![\w+-])[\w+-]{16,}(?![\w+-]|\.[a-z])/g;
const NAMES_HASH = /commit|sha\d*\b|hash|digest|checksum|fingerprint|\bid\b/i;
/** Next to the telling word, or after what introduces a value. */
const PASSWORD =
  /(?:^ +|\b(?:is|was|to) |[:：|][\s*]{0,8}| [=/] |["'], ?(?=["']))["'`]?([^\s"'`/|()<>=:,;]{5,}[^\s"'`/|()<>=:,;.])(?=[\s"'`|),;.]|$)/g;
/** Has a digit, but is a version, a file, an error code or an algorithm. */
const NO_PASSWORD = /^v?\d+\.\d|\.[a-z]{1,4}$|^e\d+$|^(base|sha|utf|argon|oauth|pbkdf|aes|ed|scram|varchar)[\d-]/i;

function keysIn(stretch: string): Span[] {
  return [...stretch.matchAll(KEY)]
    .filter(({ 0: word, index }) => looksRandom(word) && !NAMES_HASH.test(stretch.slice(0, index)))
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length }));
}

function passwordsIn(stretch: string): Span[] {
  return [...stretch.matchAll(PASSWORD)].flatMap(({ 0: whole, 1: word = "", index }) => {
    const end = index + whole.length;
    return /\d/.test(word) && /[a-z]/i.test(word) && !NO_PASSWORD.test(word) ? { start: end - word.length, end } : [];
  });
}

export function toldSecrets(text: string): Span[] {
  return [...text.matchAll(TELLING)].flatMap(({ 0: word, 1: password, index }) => {
    const at = index + word.length;
    STRETCH.lastIndex = at;
    const stretch = STRETCH.exec(text)?.[0] ?? "";
    if (!/\d/.test(stretch)) return [];
    return [...keysIn(stretch), ...(password ? passwordsIn(stretch) : [])]
      .filter(({ start }) => start <= REACH)
      .map(({ start, end }) => ({ start: at + start, end: at + end }));
  });
}
