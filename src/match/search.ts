// The first pass: BM25F over every live document. In a hook, its loops run before the engine has compiled them, so
// they stay plain.
import { compareText } from "../base/text.js";
import { DOCUMENT_SHIFT, FULL_WEIGHT, STARTS_TRIGGER } from "./posting.js";
import type { QueryTerm } from "./query.js";
import type { Segment } from "./segment.js";

const PAIR_WORTH = 0.25;
/** Keeps a word that every skill of a small library has from counting for nothing. */
const LEAST_RARITY = 0.5;
const USUAL_WEIGHT = 0.3;
const TOPICALITY_CURVE = 0.4;

export interface Part {
  segment: Segment;
  /** One byte for each of the segment's documents: 1 if it may match, else 0. */
  live: Uint8Array;
}

/** One part, and what the search found in it. */
export interface Sheet extends Part {
  /** Its place among the parts. */
  part: number;
  /** For each of the query's terms. */
  postings: Int32Array[];
  /** For each document. A dead one scores 0. */
  scores: Float64Array;
  /** The documents with a trigger that the task may hold. */
  triggered: number[];
}

export interface Address {
  sheet: Sheet;
  document: number;
}

export interface FoundTerm extends QueryTerm {
  /** How many live documents have it. */
  documents: number;
  /** From near 0, if every document has it, to 1, if no more than one does. */
  rarity: number;
  /** What it adds to the score of a document in which it has full weight. */
  worth: number;
}

export interface Search {
  /** How many documents are live. */
  size: number;
  terms: FoundTerm[];
  sheets: Sheet[];
}

function inverseFrequency(documents: number, size: number): number {
  return LEAST_RARITY + Math.log((size + 1) / (documents + 0.5));
}

function countLive(live: Uint8Array): number {
  let dead = 0;
  for (let at = live.indexOf(0); at !== -1; at = live.indexOf(0, at + 1)) dead++;
  return live.length - dead;
}

function tally({ live, triggered }: Sheet, postings: Int32Array, totals: { documents: number; weight: number }): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] ?? 0;
    if (!live[posting >>> DOCUMENT_SHIFT]) continue;
    totals.documents++;
    totals.weight += posting & FULL_WEIGHT;
    if (posting & STARTS_TRIGGER) triggered.push(posting >>> DOCUMENT_SHIFT);
  }
}

function addScores({ live, scores }: Sheet, postings: Int32Array, unit: number): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] ?? 0;
    const document = posting >>> DOCUMENT_SHIFT;
    if (live[document]) scores[document] = (scores[document] ?? 0) + unit * (posting & FULL_WEIGHT);
  }
}

export function search(parts: Part[], query: QueryTerm[]): Search {
  const size = parts.reduce((sum, { live }) => sum + countLive(live), 0);
  const sheets = parts.map(({ segment, live }, part): Sheet => {
    return { segment, live, part, postings: [], scores: new Float64Array(segment.size), triggered: [] };
  });

  const terms = query.map((term): FoundTerm => {
    const lists = sheets.map((sheet) => ({ sheet, postings: sheet.segment.postings(term.term) }));
    const totals = { documents: 0, weight: 0 };
    for (const { sheet, postings } of lists) tally(sheet, postings, totals);
    const { documents } = totals;
    // A word that skills dwell on, where they use it at all, names a subject; one used in passing does not.
    const topicality = (totals.weight / FULL_WEIGHT / USUAL_WEIGHT + 2) / (documents + 2);
    const inverse = inverseFrequency(documents, size);
    const worth = term.weight * inverse * (term.kind === "word" ? topicality ** TOPICALITY_CURVE : PAIR_WORTH);
    for (const { sheet, postings } of lists) {
      addScores(sheet, postings, worth / FULL_WEIGHT);
      sheet.postings.push(postings);
    }
    return { ...term, documents, rarity: Math.min(inverse / inverseFrequency(1, size), 1), worth };
  });
  return { size, terms, sheets };
}

function documentsFrom(scores: Float64Array, least: number): number[] {
  const documents: number[] = [];
  for (let document = 0; document < scores.length; document++) {
    if ((scores[document] ?? 0) >= least) documents.push(document);
  }
  return documents;
}

/** The `count` documents that score most. Of those that tie for the last places, the first by id. */
export function leaders(sheets: Sheet[], count: number): Address[] {
  const best = sheets.flatMap(({ scores }) => [...scores.toSorted().subarray(-count)]).sort((a, b) => b - a);
  const cutoff = best[count - 1] || Number.MIN_VALUE;
  const room = count - best.filter((score) => score > cutoff).length;
  const above: Address[] = [];
  const tied: (Address & { id: string })[] = [];
  for (const sheet of sheets) {
    const { scores, segment } = sheet;
    const documents = documentsFrom(scores, cutoff);
    const isTied = (document: number): boolean => scores[document] === cutoff;
    for (const document of documents) if (!isTied(document)) above.push({ sheet, document });
    // Thousands may tie, and each id is a read.
    const level = (documents.length > count ? [...segment.inOrderOfId()] : documents).filter(isTied).slice(0, room);
    for (const document of level) tied.push({ sheet, document, id: segment.card(document).id });
  }
  return [...above, ...tied.sort((a, b) => compareText(a.id, b.id)).slice(0, room)];
}

export function keyOf({ sheet, document }: Address): string {
  return `${sheet.part} ${document}`;
}
