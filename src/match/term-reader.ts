import { type Term, wordTerm } from "./terms.js";
import { isStopWord, LONGEST_WORD, wordsOf } from "./words.js";

const SLOT_BITS = 18;
/** Two hashes of a word, and its term or 0. */
const SLOT_SIZE = 3;
const SLOTS_TRIED = 4;

const SPACE = 32;
/** The lower case of each ASCII letter or digit, and otherwise 0. */
const PLAIN = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z0-9]/i.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});

/** Whether the byte is not ASCII, or may belong to a name such as C++, C#, A/B or .NET. */
function needsFolding(bytes: Uint8Array, at: number): boolean {
  const byte = bytes[at] ?? 0;
  if (byte === 43 || byte === 35) return PLAIN[bytes[at - 1] ?? 0] !== 0; // + or #
  if (byte === 47) return PLAIN[bytes[at - 1] ?? 0] === 97 && PLAIN[bytes[at + 1] ?? 0] === 98; // a/b
  if (byte === 46) return PLAIN[bytes[at + 1] ?? 0] === 110 && PLAIN[bytes[at + 2] ?? 0] === 101; // .ne
  return byte > 127;
}

/** The word's slot, or the one that it is to take. */
function slotOf(known: Int32Array, hash: number, check: number): number {
  let slot = 0;
  for (let tried = 0; tried < SLOTS_TRIED; tried++) {
    slot = ((hash + tried) & ((1 << SLOT_BITS) - 1)) * SLOT_SIZE;
    if (known[slot] === 0 || (known[slot] === hash && known[slot + 1] === check)) break;
  }
  return slot;
}

const plainTerm = (word: string): Term => (word.length > LONGEST_WORD || isStopWord(word) ? 0 : wordTerm(word));

/**
 * Gives the function that finds the terms of a text's words, stop words apart. It knows a plain word that it has met by
 * its hashes: making a string of each word to look it up takes six times as long. Only a stretch between spaces that
 * holds more than plain words is folded.
 */
export function createTermReader(): (text: string) => Term[] {
  const known = new Int32Array(SLOT_SIZE << SLOT_BITS);
  const folded = new Map<string, Term[]>();

  function foldedTerms(stretch: string): Term[] {
    let terms = folded.get(stretch);
    if (!terms) {
      terms = wordsOf(stretch)
        .filter((word) => !isStopWord(word))
        .map(wordTerm);
      folded.set(stretch, terms);
    }
    return terms;
  }

  return (text) => {
    // With spaces around it, no look to either side leaves the bytes.
    const bytes = Buffer.from(` ${text}  `);
    const end = bytes.length - 2;
    const terms: Term[] = [];
    let stretchStart = 0;
    let termsBefore = 0;
    for (let at = 0; at < end; at++) {
      let byte = bytes[at] ?? 0;
      let code = PLAIN[byte] ?? 0;
      if (code !== 0) {
        const start = at;
        let hash = 0x811c9dc5 | 0;
        let check = 1;
        for (; code !== 0; code = PLAIN[byte] ?? 0) {
          hash = Math.imul(hash ^ code, 0x01000193);
          check = (Math.imul(check, 0x2c1b3c6d) + code) | 0;
          byte = bytes[++at] ?? 0;
        }
        const slot = slotOf(known, hash, check);
        if (known[slot] !== hash || known[slot + 1] !== check) {
          known[slot] = hash;
          known[slot + 1] = check;
          known[slot + 2] = plainTerm(bytes.toString("latin1", start, at).toLowerCase());
        }
        const term = known[slot + 2] ?? 0;
        if (term !== 0) terms.push(term);
      }
      if (byte > SPACE) {
        if (!needsFolding(bytes, at)) continue;
        while ((bytes[at] ?? 0) > SPACE) at++;
        while (terms.length > termsBefore) terms.pop();
        for (const term of foldedTerms(bytes.toString("utf8", stretchStart, at))) terms.push(term);
      }
      stretchStart = at + 1;
      termsBefore = terms.length;
    }
    return terms;
  };
}
