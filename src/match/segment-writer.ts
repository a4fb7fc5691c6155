import type { Manifest } from "../skill/manifest.js";
import { jsonBlock, packBlocks } from "./blocks.js";
import { bucketOf, type Card, DOCUMENT_SHIFT, FIELD_SHIFT, FULL_WEIGHT } from "./segment.js";
import { idTerm, pairTerm, type Term, triggerTerm, wordTerm } from "./terms.js";
import { isStopWord, wordsOf } from "./words.js";

export type MatchDocument = Pick<
  Manifest,
  "id" | "name" | "description" | "instructions" | "triggers" | "phases" | "metadata"
>;

export interface SegmentWriter {
  /** Gives the document's number, counting from 0. Keeps none of its text. */
  add(document: MatchDocument): number;
  finish(): Uint8Array;
}

const FIELD_WEIGHTS = [12, 8, 1];
const USUAL_LENGTHS = [3, 32, 750];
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
    for (const posting of list.length > LONGEST_INLINE_LIST ? [store(list) << DOCUMENT_SHIFT] : list) {
      bucket[end++] = term;
      bucket[end++] = posting;
    }
  }
  return bucket.subarray(0, end);
}

export function createSegmentWriter(): SegmentWriter {
  const cards: Int32Array[] = [];
  const documents: Int32Array[] = [];
  const known = new Map<string, Term>();
  const termOf = (word: string): Term => {
    const term = known.get(word) ?? wordTerm(word);
    known.set(word, term);
    return term;
  };

  return {
    add({ id, name, description, instructions, triggers, phases }) {
      const found = new Map<Term, { field: number; frequency: number }>();
      const note = (term: Term, field: number, frequency: number): void => {
        const entry = found.get(term);
        if (entry) entry.frequency += frequency;
        else found.set(term, { field, frequency });
      };
      [name === id ? id : `${id} ${name}`, description, instructions].forEach((text, field) => {
        const terms = wordsOf(text)
          .filter((word) => !isStopWord(word))
          .map(termOf);
        const weight = (FIELD_WEIGHTS[field] ?? 1) / (0.25 + (0.75 * terms.length) / (USUAL_LENGTHS[field] ?? 1));
        terms.forEach((term, at) => {
          note(term, field, weight / 6);
          if (at > 0) note(pairTerm(terms[at - 1] ?? 0, term), field, weight / 3);
        });
      });
      note(idTerm(id), 0, 1);
      for (const trigger of triggers) note(triggerTerm(termOf(wordsOf(trigger)[0] ?? "")), 0, 1);

      const entries = new Int32Array(found.size * 2);
      let end = 0;
      for (const [term, { field, frequency }] of found) {
        const weight = Math.ceil((FULL_WEIGHT * frequency) / (frequency + 1));
        entries[end++] = term;
        entries[end++] = (cards.length << DOCUMENT_SHIFT) | (field << FIELD_SHIFT) | weight;
      }
      documents.push(entries);
      return cards.push(jsonBlock({ id, triggers, phases } satisfies Card)) - 1;
    },
    finish() {
      const sorted = sortIntoBuckets(documents);
      const lists: Int32Array[] = [];
      const store = (postings: number[]): number => cards.length + sorted.length + lists.push(new Int32Array(postings));
      const buckets = sorted.map((bucket) => moveLongLists(bucket, store));
      return packBlocks([Int32Array.of(cards.length, buckets.length), ...cards, ...buckets, ...lists]);
    },
  };
}
