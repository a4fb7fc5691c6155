// A segment's blocks: its header, a card for each document, the buckets of a hash table of terms, and long lists.
// A bucket holds pairs of a term and a posting. A posting of no weight stands for a long list, and numbers its block.
import type { Phase } from "../skill/manifest.js";
import { blockReader, parseJsonBlock, type ReadBytes } from "./blocks.js";
import type { Term } from "./terms.js";

export const FIELDS = ["name", "description", "body"] as const;

// A posting is one word: the document's number, the weightiest field that has the term, and the term's weight there.
export const DOCUMENT_SHIFT = 10;
export const FIELD_SHIFT = 8;
export const FULL_WEIGHT = 255;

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
    card: (document) => parseJsonBlock(block(1 + document)),
    postings(term) {
      const bucket = block(1 + size + bucketOf(term, buckets));
      const found: number[] = [];
      for (let at = 0; at < bucket.length; at += 2) {
        if (bucket[at] !== term) continue;
        const posting = bucket[at + 1] ?? 0;
        if ((posting & FULL_WEIGHT) === 0) return block(posting >>> DOCUMENT_SHIFT);
        found.push(posting);
      }
      return new Int32Array(found);
    },
  };
}

export function segmentOf(bytes: Uint8Array): Segment {
  return openSegment((offset, length) => bytes.subarray(offset, offset + length));
}
