import { type Term, wordTerm } from "./terms.js";
import { fold, isStopWord, wordsOf } from "./words.js";

const SLOT_BITS = 17;
/** Two hashes of a run of letters, and its term or 0. */
const SLOT_SIZE = 3;

function mayBeInWord(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 48 && code <= 57) || code > 127;
}

/**
 * Gives the function that finds the terms of a text's words, stop words apart. It knows a word that it has met by its
 * hashes: making a string of each word to look it up takes six times as long.
 */
export function createTermReader(): (text: string) => Term[] {
  const known = new Int32Array(SLOT_SIZE << SLOT_BITS);
  return (original) => {
    const text = fold(original);
    const terms: Term[] = [];
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let hash = 0x811c9dc5 | 0;
      let check = 1;
      for (; at < text.length && mayBeInWord(text.charCodeAt(at)); at++) {
        hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
        check = (Math.imul(check, 0x2c1b3c6d) + text.charCodeAt(at)) | 0;
      }
      if (at === start) continue;
      const slot = (hash & ((1 << SLOT_BITS) - 1)) * SLOT_SIZE;
      if (known[slot] === hash && known[slot + 1] === check) {
        const term = known[slot + 2];
        if (term) terms.push(term);
        continue;
      }
      const words = wordsOf(text.slice(start, at)).filter((word) => !isStopWord(word));
      for (const word of words) terms.push(wordTerm(word));
      if (words.length <= 1) known.set([hash, check, words.length === 1 ? (terms.at(-1) ?? 0) : 0], slot);
    }
    return terms;
  };
}
