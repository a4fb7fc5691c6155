import { compareText } from "../base/text.js";
import { jsonBlock, packBlocks, parseJsonBlock } from "./blocks.js";
import type { MatchDocument } from "./passages.js";
import { FULL_WEIGHT, PLACE_SHIFT } from "./posting.js";
import { bucketOf, type Card, FIRST_CARD } from "./segment.js";
import { sortByTerm } from "./term-sort.js";
import { createWeigher } from "./weigh.js";

export type { MatchDocument };

interface SegmentWriter {
  /** Gives the document's number, counting from 0. Keeps none of its text. */
  add(document: MatchDocument): number;
  finish(): Uint8Array;
}

const POSTINGS_PER_BUCKET = 64;
const LONGEST_INLINE_LIST = 8;

/** Rewrites the sorted pairs in place as buckets, and moves long lists to `spare`. The first list gets block `firstList`. */
function layOut(pairs: Int32Array, spare: Int32Array, count: number, firstList: number): Int32Array[] {
  const buckets: Int32Array[] = [];
  const lists: Int32Array[] = [];
  let [from, end, spareEnd] = [0, 0, 0];
  while (buckets.length < count) {
    const start = end;
    while (from < pairs.length && bucketOf(pairs[from] ?? 0, count) === buckets.length) {
      const term = pairs[from] ?? 0;
      let to = from + 2;
      while (to < pairs.length && pairs[to] === term) to += 2;
      if (to - from <= 2 * LONGEST_INLINE_LIST) {
        while (from < to) pairs[end++] = pairs[from++] ?? 0;
        continue;
      }
      const list = spare.subarray(spareEnd, spareEnd + 1 + (to - from) / 2);
      spareEnd += list.length;
      let weight = 0;
      for (let at = 1; from < to; from += 2) {
        const posting = pairs[from + 1] ?? 0;
        list[at++] = posting;
        weight += posting & FULL_WEIGHT;
      }
      list[0] = weight;
      pairs[end++] = term;
      pairs[end++] = (firstList + lists.push(list) - 1) << PLACE_SHIFT;
    }
    buckets.push(pairs.subarray(start, end));
  }
  return buckets.concat(lists);
}

export function createSegmentWriter(): SegmentWriter {
  const cards: Int32Array[] = [];
  const documents: Int32Array[] = [];
  const weigh = createWeigher();

  return {
    add(document) {
      const { id, otherIds, triggers, phases } = document;
      documents.push(weigh(document, cards.length));
      return cards.push(jsonBlock({ id, otherIds, triggers, phases } satisfies Card)) - 1;
    },
    finish() {
      const ids = cards.map((card) => parseJsonBlock<Card>(card).id);
      const order = Int32Array.from(ids.keys()).sort((a, b) => compareText(ids[a] ?? "", ids[b] ?? ""));
      const { sorted, spare } = sortByTerm(documents);
      const buckets = Math.ceil(sorted.length / 2 / POSTINGS_PER_BUCKET) || 1;
      const table = layOut(sorted, spare, buckets, FIRST_CARD + cards.length + buckets);
      return packBlocks([Int32Array.of(cards.length, buckets), order, ...cards, ...table]);
    },
  };
}
