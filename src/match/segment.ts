// A segment's blocks: a header, the order of ids, a card for each document, a hash table's buckets, and long lists.
// A bucket holds pairs of a term and a posting. A posting of no weight stands for a long list, and numbers its block.
import type { Phase } from "../skill/manifest.js";
import { blockReader, parseJsonBlock, type ReadBytes } from "./blocks.js";
import { FULL_WEIGHT, PLACE_SHIFT } from "./posting.js";
import type { Term } from "./terms.js";

/** The header and the order of ids come before the cards. */
export const FIRST_CARD = 2;

/** What is read of a document only once it is a candidate. */
export interface Card {
  id: string;
  triggers: string[];
  phases: Phase[];
}

export interface Segment {
  /** How many documents it holds, dead or live. */
  readonly size: number;
  card(document: number): Card;
  inOrderOfId(): Int32Array;
  /** In order of document. */
  postings(term: Term): Int32Array;
}

export function bucketOf(term: Term, buckets: number): number {
  return (term >>> 0) % buckets;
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
    postings(term) {
      const bucket = block(FIRST_CARD + size + bucketOf(term, buckets));
      const found: number[] = [];
      for (let at = 0; at < bucket.length; at += 2) {
        if (bucket[at] !== term) continue;
        const posting = bucket[at + 1] ?? 0;
        if ((posting & FULL_WEIGHT) === 0) return block(posting >>> PLACE_SHIFT);
        found.push(posting);
      }
      return new Int32Array(found);
    },
  };
}

export function segmentOf(bytes: Uint8Array): Segment {
  return openSegment((offset, length) => bytes.subarray(offset, offset + length));
}
