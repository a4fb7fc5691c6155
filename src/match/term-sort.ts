const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

function countDigits(pairs: Int32Array, shift: number, places: Int32Array): void {
  for (let at = 0; at < pairs.length; at += 2) {
    const next = (((pairs[at] ?? 0) >>> shift) & DIGIT_MASK) + 1;
    places[next] = (places[next] ?? 0) + 2;
  }
}

function placePairs(pairs: Int32Array, shift: number, places: Int32Array, to: Int32Array): void {
  for (let at = 0; at < pairs.length; at += 2) {
    const term = pairs[at] ?? 0;
    const digit = (term >>> shift) & DIGIT_MASK;
    const place = places[digit] ?? 0;
    to[place] = term;
    to[place + 1] = pairs[at + 1] ?? 0;
    places[digit] = place + 2;
  }
}

function sortByDigit(from: Int32Array[], shift: number, to: Int32Array): void {
  const places = new Int32Array(DIGIT_MASK + 2);
  for (const pairs of from) countDigits(pairs, shift, places);
  for (let digit = 1; digit <= DIGIT_MASK; digit++) places[digit] = (places[digit] ?? 0) + (places[digit - 1] ?? 0);
  for (const pairs of from) placePairs(pairs, shift, places, to);
}

/**
 * Joins lists of pairs of a term and a posting, ordered by the term without its sign and otherwise as given. A large
 * library has ten million pairs, hence a radix sort. `spare` is its working space, of the same length.
 */
export function sortByTerm(documents: Int32Array[]): { sorted: Int32Array; spare: Int32Array } {
  const length = documents.reduce((sum, pairs) => sum + pairs.length, 0);
  const [sorted, spare] = [new Int32Array(length), new Int32Array(length)];
  sortByDigit(documents, 0, sorted);
  sortByDigit([sorted], DIGIT_BITS, spare);
  sortByDigit([spare], 2 * DIGIT_BITS, sorted);
  return { sorted, spare };
}
