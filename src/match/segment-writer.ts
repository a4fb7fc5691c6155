import { compareText } from "../base/text.js";
import { jsonBlock, packBlocks, parseJsonBlock } from "./blocks.js";
import type { MatchDocument } from "./passages.js";
import { PLACE_SHIFT, totalWeight } from "./posting.js";
import { bucketOf, type Card, FIRST_CARD } from "./segment.js";
import type { Term } from "./terms.js";
import { createWeigher } from "./weigh.js";

export type { MatchDocument };

export interface SegmentWriter {
  /** Gives the document's number, counting from 0. Keeps none of its text. */
  add(document: MatchDocument): number;
  finish(): Uint8Array;
}

const POSTINGS_PER_BUCKET = 64;
const LONGEST_INLINE_LIST = 8;

/** Pairs of a term and a posting, grouped by bucket and otherwise in the order given. */
function sortIntoBuckets(documents: Int32Array[]): Int32Array[] {
  const total = documents.reduce((sum, entries) => sum + entries.length, 0);
  const count = Math.ceil(total / 2 / POSTINGS_PER_BUCKET) || 1;
  const places = new Int32Array(count + 1);
  for (const entries of documents) {
    for (let at = 0; at < entries.length; at += 2) {
      const next = bucketOf(entries[at] ?? 0, count) + 1;
      places[next] = (places[next] ?? 0) + 2;
    }
  }
  for (let bucket = 1; bucket <= count; bucket++) places[bucket] = (places[bucket] ?? 0) + (places[bucket - 1] ?? 0);
  const sorted = new Int32Array(total);
  const buckets = Array.from({ length: count }, (_, bucket) => sorted.subarray(places[bucket], places[bucket + 1]));
  for (const entries of documents) {
    for (let at = 0; at < entries.length; at += 2) {
      const bucket = bucketOf(entries[at] ?? 0, count);
      const place = places[bucket] ?? 0;
      sorted[place] = entries[at] ?? 0;
      sorted[place + 1] = entries[at + 1] ?? 0;
      places[bucket] = place + 2;
    }
  }
  return buckets;
}

/** Rewrites the bucket in place, with the block number that `store` gives for each long list. */
function moveLongLists(bucket: Int32Array, store: (postings: number[]) => number): Int32Array {
  const lists = new Map<Term, number[]>();
  for (let at = 0; at < bucket.length; at += 2) {
    const term = bucket[at] ?? 0;
    const list = lists.get(term);
    if (list) list.push(bucket[at + 1] ?? 0);
    else lists.set(term, [bucket[at + 1] ?? 0]);
  }
  let end = 0;
  for (const [term, list] of lists) {
    for (const posting of list.length > LONGEST_INLINE_LIST ? [store(list) << PLACE_SHIFT] : list) {
      bucket[end++] = term;
      bucket[end++] = posting;
    }
  }
  return bucket.subarray(0, end);
}

export function createSegmentWriter(): SegmentWriter {
  const cards: Int32Array[] = [];
  const documents: Int32Array[] = [];
  const weigh = createWeigher();

  return {
    add(document) {
      const { id, triggers, phases } = document;
      documents.push(weigh(document, cards.length));
      return cards.push(jsonBlock({ id, triggers, phases } satisfies Card)) - 1;
    },
    finish() {
      const ids = cards.map((card) => parseJsonBlock<Card>(card).id);
      const order = Int32Array.from(ids.keys()).sort((a, b) => compareText(ids[a] ?? "", ids[b] ?? ""));
      const sorted = sortIntoBuckets(documents);
      const firstList = FIRST_CARD + cards.length + sorted.length;
      const lists: Int32Array[] = [];
      const store = (postings: number[]): number =>
        firstList + lists.push(new Int32Array([totalWeight(postings), ...postings])) - 1;
      const buckets = sorted.map((bucket) => moveLongLists(bucket, store));
      return packBlocks([Int32Array.of(cards.length, buckets.length), order, ...cards, ...buckets, ...lists]);
    },
  };
}
