import { overLimit } from "../base/errors.js";
import type { Span } from "../base/span.js";

const START = 4;
const PIECE = 64;
const SIEVE = 0xffff;
const MOST_PIECES = 500_000;
/** A shorter value could be part of an unrelated word or hash, so it counts only as a whole word. */
const DISTINCT = 8;
const LETTER = /[\p{L}\p{N}]/u;

interface KnownValues {
  /** `form` is one spelling of `value`. */
  add(form: string, value: string): void;
  /** Where they occur. The spans may overlap. */
  find(text: string): (Span & { value: string })[];
}

/** Four characters in one number, which shifts the oldest out. */
const roll = (start: number, text: string, index: number): number =>
  ((start << 7) ^ text.charCodeAt(index)) & 0xfffffff;

/** A long value is kept in pieces, so the work at each character has a bound, however many values there are. */
export function knownValues(): KnownValues {
  const valueOfPiece = new Map<string, string>();
  const lengthsByStart = new Map<number, Set<number>>();
  // Rules most places out far sooner than the map does.
  const mayStart = new Uint8Array(SIEVE + 1);

  function add(form: string, value: string): void {
    for (let at = 0; at < form.length && form.length >= START; at += PIECE) {
      const piece = form.slice(Math.max(0, Math.min(at, form.length - PIECE)), at + PIECE);
      const start = [0, 1, 2, 3].reduce((sum, index) => roll(sum, piece, index), 0);
      if (valueOfPiece.set(piece, value).size > MOST_PIECES)
        throw overLimit("The text holds too many secrets to keep track of", { hint: "Use a smaller part of it." });
      mayStart[start & SIEVE] = 1;
      lengthsByStart.set(start, (lengthsByStart.get(start) ?? new Set<number>()).add(piece.length));
    }
  }

  function find(text: string): ReturnType<KnownValues["find"]> {
    const found: ReturnType<KnownValues["find"]> = [];
    if (valueOfPiece.size === 0) return found;
    for (let index = 0, rolled = 0; index < text.length; index++) {
      rolled = roll(rolled, text, index);
      const lengths = mayStart[rolled & SIEVE] && lengthsByStart.get(rolled);
      if (!lengths) continue;
      const start = index + 1 - START;
      for (const length of lengths) {
        const end = start + length;
        const value = valueOfPiece.get(text.slice(start, end));
        if (value && (length >= DISTINCT || !LETTER.test(text.charAt(start - 1) + text.charAt(end))))
          found.push({ start, end, value });
      }
    }
    return found;
  }

  return { add, find };
}
