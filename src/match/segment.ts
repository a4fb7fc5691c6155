// A segment's blocks: a header, the order of ids, a card for each document, a hash table's buckets, and long lists.
// A bucket holds pairs of a term and a posting. A posting of no weight stands for a long list, and numbers its block.
// A long list starts with the sum of its weights.
import type { Phase } from "../skill/manifest.js";
import { blockReader, parseJsonBlock, type ReadBytes } from "./blocks.js";
import { FULL_WEIGHT, PLACE_SHIFT, totalWeight } from "./posting.js";
import type { Term } from "./terms.js";

/** The header and the order of ids come before the cards. */
export const FIRST_CARD = 2;

/** What is read of a document only once it is a candidate. */
export interface Card {
  id: string;
  otherIds?: string[];
  triggers: string[];
  phases: Phase[];
}

interface PostingList {
  /** In order of document. */
  postings: Int32Array;
  /** The sum of their weights. */
  weight: number;
}

export interface Segment {
  /** How many documents it holds, dead or live. */
  readonly size: number;
  card(document: number): Card;
  inOrderOfId(): Int32Array;
  find(term: Term): PostingList;
}

/** Rises with the term, so that sorting by term fills the buckets one after another. */
export function bucketOf(term: Term, buckets: number): number {
  return Math.floor(((term >>> 0) / 2 ** 32) * buckets);
}

/** Reads only what is asked for. This and every later use may throw a `DamagedSegmentError`. */
export function openSegment(read: ReadBytes): Segment {
  const block = blockReader(read);
  const header = block(0);
  const size = header[0] ?? 0;
  const buckets = header[1] ?? 1;
  return {
    size,
    card: (document) => parseJsonBlock(block(FIRST_CARD + document)),
    inOrderOfId: () => block(1),
    find(term) {
      const bucket = block(FIRST_CARD + size + bucketOf(term, buckets));
      const found: number[] = [];
      for (let at = bucket.indexOf(term); at !== -1; at = bucket.indexOf(term, at + 1)) {
        if (at % 2 === 1) continue;
        const posting = bucket[at + 1] ?? 0;
        if ((posting & FULL_WEIGHT) !== 0) found.push(posting);
        else {
          const list = block(posting >>> PLACE_SHIFT);
          return { postings: list.subarray(1), weight: list[0] ?? 0 };
        }
      }
      return { postings: new Int32Array(found), weight: totalWeight(found) };
    },
  };
}

export function segmentOf(bytes: Uint8Array): Segment {
  return openSegment((offset, length) => bytes.subarray(offset, offset + length));
}
